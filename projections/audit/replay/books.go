package replay

import (
	"fmt"
	"math"
	"slices"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

// Books makes the postings that the rules call for. Only these ever reach a
// player's book; the recorded movements are compared with them.
type Books struct {
	commit  *Commit
	players *Roster
	// due are the commit's postings so far, as they would be stored.
	due []ledger.Movement
	// escrows has, for each thing staked, the postings into escrow, less what has left.
	escrows  map[string][]ledger.Posting
	recorded recordedBalances
	// issued has how much of each of the game's own currencies was ever created.
	issued balances
}

func newBooks(c *Commit, players *Roster) *Books {
	return &Books{
		commit:   c,
		players:  players,
		escrows:  map[string][]ledger.Posting{},
		recorded: recordedBalances{system: balances{}, escrow: balances{}},
		issued:   balances{},
	}
}

// Post makes a posting that the commit must have, unless its amount is 0.
func (b *Books) Post(from, to ledger.Account, asset ledger.Asset, amount int64, terms ledger.Terms) {
	if amount == 0 {
		return
	}
	if amount < 0 || amount > ruleset.MaxBalance || from == to {
		Fail("%d of %s cannot move from %s to %s", amount, asset, from, to)
	}
	posting := ledger.Posting{From: from, To: to, Asset: asset, Amount: amount, Terms: terms}
	b.change(from, &posting, -1)
	b.change(to, &posting, +1)
	b.countIssue(&posting)
	b.due = ledger.Store(b.due, posting)
}

// PostCards posts a copy for each entry of a list.
func (b *Books) PostCards(from, to ledger.Account, cards []ruleset.CardID, terms ledger.Terms) {
	for _, card := range cards {
		b.Post(from, to, ledger.Card(card), 1, terms)
	}
}

// change applies one side of a posting. No rule depends on what the other system accounts hold.
func (b *Books) change(account ledger.Account, posting *ledger.Posting, sign int64) {
	switch {
	case !account.IsSystem():
		p := b.players.Get(player.ID(account))
		p.LastMoved = b.commit.Position
		p.post(posting, sign)
	case account == ledger.Escrow && sign > 0:
		b.stake(posting)
	case account == ledger.Escrow:
		b.release(posting)
	}
}

// Room returns how much more of an asset fits in an account, under a version's ceiling.
func (b *Books) Room(v *Version, account ledger.Account, asset ledger.Asset) int64 {
	if account.IsSystem() || asset.IsCard() {
		return math.MaxInt64
	}
	// A currency that the version lacks has a ceiling of 0.
	currency, _ := v.Currency(asset.Currency)
	return max(0, currency.MaxBalance-b.players.Get(player.ID(account)).Holding(asset).Owned())
}

// Pay posts as much of an amount as fits under the receiver's ceiling, and returns the rest.
func (b *Books) Pay(v *Version, from, to ledger.Account, asset ledger.Asset, amount int64, terms ledger.Terms) (withheld int64) {
	paid := min(amount, b.Room(v, to, asset))
	b.Post(from, to, asset, paid, terms)
	return amount - paid
}

// PassOn is Pay for an amount that leaves its account even if it does not fit.
func (b *Books) PassOn(v *Version, from, to ledger.Account, asset ledger.Asset, amount int64, terms ledger.Terms) (withheld int64) {
	withheld = b.Pay(v, from, to, asset, amount, terms)
	b.Post(from, ledger.Withheld, asset, withheld, terms)
	return withheld
}

// Seize passes on as much of an amount as a player has that is not bound, and
// returns what they lacked. Of copies, it takes the one under the hold that the
// terms end, or else one under none, or else the one that is held longest.
func (b *Books) Seize(from *Player, to ledger.Account, asset ledger.Asset, amount int64, terms ledger.Terms) (lacking, withheld int64) {
	for h := from.Holding(asset); amount > 0 && h.Amount > h.Bound; {
		held, free := h.Held(b.commit.At), h.Amount-h.Bound
		part, partTerms := int64(1), terms
		switch {
		case slices.Contains(held, terms.EndsHold):
		case int64(len(held)) >= free:
			partTerms.EndsHold = slices.Max(held)
		default:
			part, partTerms.EndsHold = min(amount, free-int64(len(held))), 0
		}
		withheld += b.PassOn(b.commit.Version, from.Account(), to, asset, part, partTerms)
		amount -= part
	}
	return amount, withheld
}

// HoldEnd returns when a copy that comes from another player now enters the
// vault, or 0 if it is not held.
func (b *Books) HoldEnd(v *Version) calendar.Instant {
	if v.Trades == nil || v.Trades.ResaleHold == 0 {
		return 0
	}
	return b.commit.At.Add(v.Trades.ResaleHold)
}

// matchMovements fails unless the commit recorded just the postings that were made.
func (b *Books) matchMovements() {
	recorded := b.commit.Movements
	for i := range max(len(b.due), len(recorded)) {
		switch {
		case i == len(b.due):
			Fail("nothing in this %s explains the movement of %s", b.commit.Command, describe(recorded[i]))
		case i == len(recorded):
			Fail("this %s lacks the movement of %s", b.commit.Command, describe(b.due[i]))
		case recorded[i].EventType() != b.due[i].EventType():
			Fail("it has the movement of %s, but the replay gives that of %s", describe(recorded[i]), describe(b.due[i]))
		case !sameMovement(recorded[i], b.due[i]):
			Expect("the movement of "+describe(recorded[i]), recorded[i], b.due[i])
		}
		b.recorded.add(recorded[i])
	}
	b.due = b.due[:0]
}

// sameMovement compares two of one type. It spares the usual case the cost of Expect.
func sameMovement(recorded, due ledger.Movement) bool {
	if a, ok := recorded.(*ledger.CurrencyMoved); ok {
		return *a == *due.(*ledger.CurrencyMoved)
	}
	a, b := recorded.(*ledger.Moved), due.(*ledger.Moved)
	return a.From == b.From && a.To == b.To && a.Terms() == b.Terms() && a.Stars == b.Stars && slices.Equal(a.Cards, b.Cards)
}

func describe(movement ledger.Movement) string {
	if m, ok := movement.(*ledger.CurrencyMoved); ok {
		return fmt.Sprintf("%d %.64s from %.64s to %.64s", m.Amount, m.Currency, m.From, m.To)
	}
	m := movement.(*ledger.Moved)
	return fmt.Sprintf("%d stars and the cards %.100s from %.64s to %.64s", m.Stars, fmt.Sprint(m.Cards), m.From, m.To)
}
