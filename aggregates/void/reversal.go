package void

import (
	"fmt"
	"strings"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

// Reversal plans the postings of a void. Those of a merged id are made with its heir.
type Reversal struct {
	roster     *player.Roster
	plan       *ledger.Plan
	rules      *ruleset.RuleSet
	order      Order
	shortfalls []ledger.Goods
	withheld   []ledger.Goods
}

// TakeBack takes as much of some goods from a player as is left. hold is the end of
// the resale hold that a copy came with.
func (r *Reversal) TakeBack(from player.ID, to ledger.Account, hold calendar.Instant, goods ...ledger.Quantity) {
	from, to = r.roster.Heir(from), ledger.Of(r.roster.Heir(player.ID(to)))
	if ledger.Of(from) == to {
		return
	}
	for _, q := range goods {
		taken, terms := r.plan.Seizure(from, q, ledger.Voiding, hold)
		withheld := r.plan.PassOn(r.rules, ledger.Of(from), to, terms, taken)
		r.shortfalls = ledger.Note(r.shortfalls, from, q.Asset.Times(q.Amount-taken.Amount))
		r.withheld = ledger.Note(r.withheld, player.ID(to), q.Asset.Times(withheld))
	}
}

// TakeBackBound is TakeBack for copies of a card that were given bound.
func (r *Reversal) TakeBackBound(from player.ID, to ledger.Account, q ledger.Quantity) {
	from = r.roster.Heir(from)
	taken := min(q.Amount, r.plan.Book(from).Bound(q.Asset.Card))
	r.plan.Post(ledger.Of(from), to, ledger.Terms{Kind: ledger.Voiding, Bound: true}, q.Asset.Times(taken))
	r.shortfalls = ledger.Note(r.shortfalls, from, q.Asset.Times(q.Amount-taken))
}

// GiveBack pays a player from a system account.
func (r *Reversal) GiveBack(from ledger.Account, to player.ID, kind ledger.Kind, goods ...ledger.Quantity) {
	to = r.roster.Heir(to)
	for _, q := range goods {
		withheld := r.plan.Pay(r.rules, from, ledger.Of(to), ledger.Terms{Kind: kind}, q)
		r.withheld = ledger.Note(r.withheld, to, q.Asset.Times(withheld))
	}
}

// Result is a decided void.
type Result struct {
	ledger.Void
	Moves  []ledger.Movement
	Events []commit.Event
}

// Finish pays the refund to each of the players, or refuses the void. It fills in
// outcome, which is the event's own ledger.Void.
func (r *Reversal) Finish(event Undoing, outcome *ledger.Void, players ...player.ID) (Result, error) {
	if err := ledger.Known(r.rules, ledger.Stars); err != nil && r.order.Refund > 0 {
		return Result{}, err
	}
	if len(r.shortfalls) > 0 && !r.order.TakeWhatIsLeft {
		return Result{}, commit.Refuse(GoodsGone, "%s; send take_what_is_left to void it all the same", describe(r.shortfalls))
	}
	for _, id := range players {
		r.GiveBack(ledger.Corrections, id, ledger.Refund, ledger.Stars.Times(r.order.Refund))
	}
	*outcome = ledger.Void{Reason: r.order.Reason, Refund: r.order.Refund, Shortfalls: r.shortfalls, Withheld: r.withheld}
	return Result{Void: *outcome, Moves: r.plan.Moves, Events: r.plan.Events(event)}, nil
}

const maxNamed = 20

func describe(shortfalls []ledger.Goods) string {
	var lacks []string
	for _, goods := range shortfalls {
		// An exchange may have given thousands of copies, and a few of them say enough.
		cards := goods.Cards[:min(len(goods.Cards), maxNamed)]
		for _, q := range ledger.BundleOf(goods.Amounts.WithStars(goods.Stars), cards...) {
			if q.Asset.IsCard() {
				lacks = append(lacks, fmt.Sprintf("%s no longer has %s", goods.Player, q.Asset))
			} else if q.Amount > 0 {
				lacks = append(lacks, fmt.Sprintf("%s is %d %s short", goods.Player, q.Amount, q.Asset))
			}
		}
	}
	return strings.Join(lacks, ", and ")
}
