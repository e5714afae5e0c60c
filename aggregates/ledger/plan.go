package ledger

import (
	"slices"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

// Plan gathers the postings of one decision. Each step sees the books as the
// earlier steps leave them, while the state stays as it is.
type Plan struct {
	// Moves are the postings so far, as they will be stored.
	Moves []Movement

	draft  draft
	cause  string
	reason string
}

// Plan starts postings that share a cause and, if an admin gave one, a reason.
func (b *Books) Plan(cause, reason string, now calendar.Instant) *Plan {
	return &Plan{draft: draft{books: b, now: now}, cause: cause, reason: reason}
}

// After makes the plan see the books as the movements among some earlier events leave them.
func (p *Plan) After(events []commit.Event) {
	cause := ""
	for _, event := range events {
		for posting := range PostingsOf(event) {
			// A draft holds the escrow of one cause at a time.
			if posting.Cause != cause {
				cause, p.draft.escrow = posting.Cause, nil
			}
			if err := p.draft.post(&posting); err != nil {
				panic(err)
			}
		}
	}
	p.draft.escrow = nil
}

// Book returns a player's book as the plan leaves it. It is good until the next posting.
func (p *Plan) Book(id player.ID) Book { return p.draft.edit(Of(id)).book() }

// Events returns some events, followed by the movements.
func (p *Plan) Events(first ...commit.Event) []commit.Event { return withMoves(first, p.Moves) }

// Post adds a posting for each of some goods, with the plan's cause and reason. The
// decision has checked that the giver has them, so anything else is a bug, which
// fails the command.
func (p *Plan) Post(from, to Account, terms Terms, goods ...Quantity) {
	terms.Cause, terms.Reason = p.cause, p.reason
	for _, q := range goods {
		if q.Amount == 0 {
			continue
		}
		posting := Posting{From: from, To: to, Asset: q.Asset, Amount: q.Amount, Terms: terms}
		if err := p.draft.post(&posting); err != nil {
			panic(err)
		}
		p.Moves = Store(p.Moves, posting)
	}
}

// Pay posts as much of a quantity as fits under the receiver's ceiling, and returns
// how much did not. Cards always fit, even retired ones, and so does whatever a
// system account gets.
func (p *Plan) Pay(rules *ruleset.RuleSet, from, to Account, terms Terms, q Quantity) (withheld int64) {
	if !to.IsSystem() && !q.Asset.IsCard() {
		withheld = max(0, q.Amount-p.Book(player.ID(to)).Room(rules, q.Asset))
	}
	p.Post(from, to, terms, q.Asset.Times(q.Amount-withheld))
	return withheld
}

// PassOn pays a quantity that must leave an account even if it does not fit.
func (p *Plan) PassOn(rules *ruleset.RuleSet, from, to Account, terms Terms, q Quantity) (withheld int64) {
	withheld = p.Pay(rules, from, to, terms, q)
	p.Post(from, Withheld, terms, q.Asset.Times(withheld))
	return withheld
}

// Seizure returns how much of a quantity can be taken from a player against their
// will, in the vault or not, and the terms on which it leaves. Bound copies cannot.
// A card is taken a copy at a time: the one under the hold that ends at hold, or
// else one that is under none, or else the one that is held longest.
func (p *Plan) Seizure(from player.ID, q Quantity, kind Kind, hold calendar.Instant) (Quantity, Terms) {
	book, terms := p.Book(from), Terms{Kind: kind}
	unbound, held := book.Unbound(q.Asset), book.Held(q.Asset.Card, p.draft.now)
	if slices.Contains(held, hold) {
		terms.EndsHold = hold
	} else if len(held) > 0 && int64(len(held)) >= unbound {
		terms.EndsHold = slices.Max(held)
	}
	return q.Asset.Times(min(q.Amount, unbound)), terms
}
