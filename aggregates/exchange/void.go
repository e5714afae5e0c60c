package exchange

import (
	"strings"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/limits"
	"starledger/aggregates/reward"
	"starledger/aggregates/void"
)

// Void decides to undo the exchange that has a receipt, or a RefSubject. Its ref stays
// used, so that a refunded purchase cannot be claimed again.
func (x *Exchanges) Void(m feature.Moment, subject string, order void.Order) (void.Result, error) {
	missing := commit.Refuse(UnknownReceipt, "no exchange has the receipt %q; the game's own id goes in ref", subject)
	if ref, isRef := strings.CutPrefix(subject, refPrefix); isRef {
		missing = commit.Refuse(UnknownReceipt, "no exchange was made with the ref %q", ref)
	}
	made, reversal, err := void.Begin[*Made](x.world, m, subject, order, missing)
	if err != nil {
		return void.Result{}, err
	}
	voided := &Voided{Deal: made.Deal, MadeAt: m.Past.Ended.At, Repriced: reward.WorthIn(m.Past.Repriced, made.Receipt)}
	made = made.at(voided.Repriced)
	system := ledger.OfExchange(made.Exchange)
	for _, q := range made.Gave.Goods() {
		if made.Bound && q.Asset.IsCard() {
			reversal.TakeBackBound(made.Player, system, q)
		} else {
			reversal.TakeBack(made.Player, system, 0, q)
		}
	}
	reversal.GiveBack(system, made.Player, ledger.Voiding, made.Took.Goods()...)
	voided.Usage = x.usageWithout(made)
	return reversal.Finish(voided, &voided.Void, made.Player)
}

// usageWithout returns the tallies that still count an exchange, with its use taken off.
func (x *Exchanges) usageWithout(made *Made) (usage Usage) {
	if made.Limit != nil {
		current := x.world.Quotas.Get(made.Player, quotaName(made.Exchange))
		if after, counted := current.Undo(*made.Limit, made.Times); counted {
			usage.Limit = &after
		}
	}
	usage.Budget = map[string]limits.Tally{}
	for key, recorded := range made.Budget {
		if after, counted := x.spent(made.Exchange, key).Undo(recorded, amountUnder(made.Gave, key)); counted {
			usage.Budget[key] = after
		}
	}
	return usage
}
