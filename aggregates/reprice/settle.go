package reprice

import (
	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/reward"
	"starledger/aggregates/ruleset"
)

// Step decides the next step of a correction: it corrects the first player who has a
// difference, or else finishes. The player is empty if it finishes.
func (c *Corrections) Step(m feature.Moment, correction *Started, left *Differences) (player.ID, []commit.Event) {
	for id, d := range left.players.All {
		return id, c.correct(m, correction, id, d, d.nextPart())
	}
	return "", []commit.Event{left.finish(correction)}
}

func (d *Differences) finish(correction *Started) *Finished {
	kept, _ := d.kept.Get(correction.Correction)
	return &Finished{Correction: correction.Correction, ExchangesKept: kept}
}

// correct reprices the first of a player's rewards. If those are all, it settles the player.
func (c *Corrections) correct(m feature.Moment, correction *Started, id player.ID, d difference, part []reward.Change) []commit.Event {
	var events []commit.Event
	total := reward.Sum(reward.Total(d.unsettled))
	if len(part) > 0 {
		events = append(events, &reward.Repriced{Correction: correction.Correction, Player: id, Rewards: part})
		events = append(events, c.uses.Exchanges.Recount(id, part)...)
	}
	if len(part) < len(d.rewards) {
		return events
	}
	for _, change := range part {
		total.AddAll(change.Difference())
	}
	for _, reset := range d.resets {
		reset.Correction, reset.Reason = correction.Correction, correction.Reason
		events = append(events, &reset)
	}
	if d.duel != nil {
		repriced := *d.duel
		repriced.Correction = correction.Correction
		events = append(events, &repriced)
	}
	return append(events, c.settle(m, correction, id, ruleset.Amounts(total))...)
}

// settle pays or takes a player's difference, as far as their ceiling and their balance allow.
func (c *Corrections) settle(m feature.Moment, correction *Started, id player.ID, difference ruleset.Amounts) []commit.Event {
	plan, terms := c.world.Books.Plan(correction.Correction, correction.Reason, m.Now), ledger.Terms{Kind: ledger.Correction}
	paid, withheld, taken, gone := reward.Sum{}, reward.Sum{}, reward.Sum{}, reward.Sum{}
	for currency, amount := range difference.All() {
		asset := ledger.Money(currency)
		switch {
		case amount < 0:
			left := min(-amount, plan.Book(id).Amount(asset))
			plan.Post(ledger.Of(id), ledger.Corrections, terms, asset.Times(left))
			taken.Add(currency, left)
			gone.Add(currency, -amount-left)
		case c.world.Books.CanIssue(asset.Times(amount)) != nil:
			withheld.Add(currency, amount)
		default:
			over := plan.Pay(c.world.Rules(), ledger.Corrections, ledger.Of(id), terms, asset.Times(amount))
			paid.Add(currency, amount-over)
			withheld.Add(currency, over)
		}
	}
	settled := &Settled{Correction: correction.Correction, Player: id}
	settled.Paid, settled.Withheld, settled.Taken = ruleset.Amounts(paid), ruleset.Amounts(withheld), ruleset.Amounts(taken)
	if !correction.Debt || len(gone) == 0 {
		settled.WrittenOff = ruleset.Amounts(gone)
		return plan.Events(settled)
	}
	settled.Owed = ruleset.Amounts(gone)
	return plan.Events(settled, c.uses.Debts.Incur(id, correction.Correction, settled.Owed))
}
