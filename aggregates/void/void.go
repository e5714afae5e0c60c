// Package void owns what the voids of all features share: finding a finished thing
// in history, undoing it only once, and taking back what it gave.
package void

import (
	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/commit"
)

// The refusals about voids.
const (
	AlreadyVoided commit.Code = "already_voided"
	GoodsGone     commit.Code = "goods_gone"
)

// Order is what an admin asks of a void.
type Order struct {
	Reason         string
	TakeWhatIsLeft bool
	// Refund is the stars that compensate each player.
	Refund int64
}

// Begin returns the event of type E that ended a thing, and an empty reversal under
// the current rules. It refuses with missing if there is no such event.
func Begin[E Ending](w *feature.World, m feature.Moment, id string, order Order, missing error) (none E, _ *Reversal, _ error) {
	ended, found := Find[E](m.Past, id)
	if !found {
		return none, nil, missing
	}
	if earlier := m.Past.Voided; earlier != nil {
		return none, nil, commit.Refuse(AlreadyVoided, "%s was voided at %s, in commit %d", ended.Ends(), earlier.At, earlier.Position)
	}
	plan := w.Books.Plan(ended.Ends(), order.Reason, m.Now)
	return ended, &Reversal{roster: &w.Roster, plan: plan, rules: w.Rules(), order: order}, nil
}
