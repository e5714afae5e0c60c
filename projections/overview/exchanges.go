package overview

import (
	"cmp"

	"starledger/aggregates/exchange"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/cards"
	"starledger/projections/exchanges"
	"starledger/projections/rules"
)

// PlayerExchanges are the rule set's exchanges, as they stand for one player.
type PlayerExchanges struct {
	Items []PlayerExchange `json:"items" doc:"In the order of the rule set."`
	Rules int              `json:"rules" doc:"The rule-set version."`
}

// PlayerExchange says whether a player can make an exchange now.
type PlayerExchange struct {
	Exchange  string       `json:"exchange" doc:"The id of the rule set's exchange."`
	Available bool         `json:"available" doc:"True if the smallest use of it would be accepted now."`
	Lacks     []Lack       `json:"lacks" doc:"Everything that stands in the way, as the refusals would put it, and in their order."`
	Take      ruleset.Side `json:"take" doc:"What the player pays each time."`
	Give      ruleset.Side `json:"give" doc:"What the player gets each time."`
	Bound     bool         `json:"bound,omitzero" doc:"True if the copies that it gives can never be traded."`
	NeedsRef  bool         `json:"needs_ref,omitzero" doc:"True if each request must name the real event in ref."`
	ruleset.Availability
	Limit  *limits.QuotaLeft `json:"limit,omitzero" doc:"What is left of the player's own limit, if it has one."`
	Budget *BudgetLeft       `json:"budget,omitzero" doc:"What is left of the budget that all players share, if it has one."`
}

// BudgetLeft is what an exchange can still give.
type BudgetLeft struct {
	Remaining map[string]int64 `json:"remaining" doc:"By each currency that is capped, and under cards for copies."`
	ResetsAt  calendar.Instant `json:"resets_at,omitzero" doc:"Left out if it never starts again."`
}

// ExchangesOf judges each exchange for a player as the writer would.
func ExchangesOf(r *projections.Reader, id player.ID, now calendar.Instant) (PlayerExchanges, error) {
	p, err := PlayerAt(r, id, now, projections.Present)
	if err != nil {
		return PlayerExchanges{}, err
	}
	current, rulesErr := rules.Current(r)
	collection, cardsErr := cards.CollectionOf(r, id, now, projections.Present)
	usage, usageErr := exchanges.UsageOf(r, id)
	if err := cmp.Or(rulesErr, cardsErr, usageErr); err != nil {
		return PlayerExchanges{}, err
	}
	set := current.Rules
	book := bookOf(p, collection)
	list := PlayerExchanges{Rules: current.Number}
	for _, rule := range set.Exchanges {
		applicant := exchange.Applicant{Player: id, Book: book, Limit: usage.Limits[rule.ID], Budget: usage.Budgets[rule.ID]}
		item := PlayerExchange{
			Exchange: rule.ID, Take: rule.Take, Give: rule.Give, Bound: rule.Bound, NeedsRef: rule.NeedsRef,
			Availability: rule.Availability,
			Lacks:        lacksOf(append([]error{p.mayPlay()}, applicant.Lacks(set, &rule, now)...)),
		}
		item.Available = len(item.Lacks) == 0
		if rule.Limit != nil {
			item.Limit = new(applicant.Limit.Standing(set, *rule.Limit, now))
		}
		if rule.Budget != nil {
			item.Budget = budgetLeft(rule.Budget, applicant.Budget, set.Period(rule.Budget.Per, now))
		}
		list.Items = append(list.Items, item)
	}
	return list, nil
}

func budgetLeft(budget *ruleset.Budget, spent map[string]limits.Tally, period calendar.Period) *BudgetLeft {
	left := &BudgetLeft{Remaining: map[string]int64{}}
	for key, most := range exchange.Caps(budget) {
		left.Remaining[key] = max(0, most-spent[key].In(period))
	}
	if period != ruleset.Forever {
		left.ResetsAt = period.Until
	}
	return left
}
