package exchange

import (
	"maps"
	"slices"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/reward"
)

// Recounted has the tallies of one exchange, as a player's repriced rewards leave them.
type Recounted struct {
	Player   player.ID `json:"player"`
	Exchange string    `json:"exchange" doc:"The id of the rule set's exchange."`
	Usage
}

// EventType implements commit.Event.
func (*Recounted) EventType() string { return "ExchangeRecounted.v1" }

// Format implements commit.Later.
func (*Recounted) Format() int { return commit.SecondFormat }

// Worth returns the currency that the deal moved.
func (d *Deal) Worth() reward.Worth {
	worth := reward.Giving(d.Gave.Amounts)
	worth.Price = d.Took.Amounts
	return worth
}

// Recount decides what some changes of worth do to the tallies that still count them.
func (x *Exchanges) Recount(id player.ID, changes []reward.Change) (events []commit.Event) {
	usages := map[string]*Usage{}
	for _, change := range changes {
		if change.Kind != reward.Exchange {
			continue
		}
		if usages[change.Exchange] == nil {
			usages[change.Exchange] = &Usage{Budget: map[string]limits.Tally{}}
		}
		x.recount(id, change, usages[change.Exchange])
	}
	for _, exchange := range slices.Sorted(maps.Keys(usages)) {
		if usage := usages[exchange]; usage.Limit != nil || len(usage.Budget) > 0 {
			events = append(events, &Recounted{Player: id, Exchange: exchange, Usage: *usage})
		}
	}
	return events
}

// recount applies a change to the tallies that earlier changes have left in usage, or else to the state's.
func (x *Exchanges) recount(id player.ID, change reward.Change, usage *Usage) {
	if change.Uses > 0 && change.Was.Blocked != change.Now.Blocked {
		tally, uses := x.world.Quotas.Get(id, quotaName(change.Exchange)), change.Uses
		if usage.Limit != nil {
			tally = *usage.Limit
		}
		if change.Now.Blocked {
			uses = -uses
		}
		if after, counted := tally.Shift(change.At, uses); counted {
			usage.Limit = &after
		}
	}
	for _, currency := range change.Budgeted {
		tally, changed := usage.Budget[string(currency)]
		if !changed {
			tally = x.spent(change.Exchange, string(currency))
		}
		if after, counted := tally.Shift(change.At, change.Now.Gives()[currency]-change.Was.Gives()[currency]); counted {
			usage.Budget[string(currency)] = after
		}
	}
}

// at returns the exchange as it stands at another worth, or as it was made for none.
func (e *Made) at(worth *reward.Worth) *Made {
	if worth == nil {
		return e
	}
	repriced := *e
	repriced.Gave.Amounts, repriced.Took.Amounts = worth.Gives(), worth.Price
	repriced.Budget = maps.Clone(e.Budget)
	maps.DeleteFunc(repriced.Budget, func(key string, _ limits.Tally) bool { return amountUnder(repriced.Gave, key) == 0 })
	if worth.Blocked {
		repriced.Limit = nil
	}
	return &repriced
}
