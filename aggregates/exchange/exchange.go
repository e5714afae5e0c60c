// Package exchange owns the exchanges that a rule set defines: each takes some things
// from a player and gives others, within a limit for the player and a budget for the realm.
package exchange

import (
	"cmp"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/ledger"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/void"
)

// The refusals about exchanges and their receipts.
const (
	Unknown        commit.Code = "unknown_exchange"
	RefNeeded      commit.Code = "ref_needed"
	RefUsed        commit.Code = "ref_used"
	UnknownReceipt commit.Code = "unknown_receipt"
)

// Exchanges is the feature: what is spent of each budget. Players' limits are in the
// world's quotas, and used refs are found in history.
type Exchanges struct {
	world   *feature.World
	budgets table.Table[string, limits.Tally]
}

// Declare registers the feature.
func (x *Exchanges) Declare(world *feature.World) feature.Declaration {
	x.world = world
	return feature.Declaration{
		Events: []feature.Event{
			{Topic: "exchanges", ForServers: true, Fold: feature.On(func(e *Made) { x.foldUsage(e.Player, e.Exchange, e.Usage) })},
			{Topic: "exchanges", ForServers: true, Fold: feature.On(func(e *Voided) { x.foldUsage(e.Player, e.Exchange, e.Usage) })},
			{Topic: "exchanges", ForServers: true, Fold: feature.On(func(e *Recounted) { x.foldUsage(e.Player, e.Exchange, e.Usage) })},
		},
		Tables: []table.Saver{&x.budgets},
	}
}

func (x *Exchanges) foldUsage(id player.ID, exchange string, usage Usage) {
	x.world.Quotas.Set(id, quotaName(exchange), usage.Limit)
	for key, tally := range usage.Budget {
		x.budgets.Set(exchange+" "+key, tally)
	}
}

// spent returns the tally under one key of an exchange's budget.
func (x *Exchanges) spent(exchange, key string) limits.Tally {
	tally, _ := x.budgets.Get(exchange + " " + key)
	return tally
}

// Result is a decided exchange.
type Result struct {
	Deal
	// Balances are the player's afterwards.
	Balances ruleset.Amounts
	Events   []commit.Event
}

// Make decides an exchange. If the request has a ref, the moment has the past of its RefSubject.
func (x *Exchanges) Make(m feature.Moment, request Request) (Result, error) {
	w, rules := x.world, x.world.Rules()
	rule, err := x.find(m, request)
	if err != nil {
		return Result{}, err
	}
	deal, err := request.deal(w.Rulebook.Known, rules, rule)
	if err != nil {
		return Result{}, err
	}
	deal.Receipt = w.NextID(void.Exchange)

	limit, overLimit := w.Quotas.Use(rules, claim(rule, deal.Player, deal.Times), m.Now)
	budget, overBudget := spend(rules, rule, deal.Gave, func(key string) limits.Tally { return x.spent(rule.ID, key) }, m.Now)
	took, gave := deal.Took.Goods(), deal.Gave.Goods()
	if err := cmp.Or(overLimit, overBudget, w.Books.Book(deal.Player).CanSpend(deal.Player, m.Now, took...)); err != nil {
		return Result{}, err
	}

	own, system := ledger.Of(deal.Player), ledger.OfExchange(rule.ID)
	plan := w.Books.Plan(deal.Receipt, "", m.Now)
	plan.Post(own, system, ledger.Terms{Kind: ledger.Exchange}, took...)
	if err := cmp.Or(plan.Book(deal.Player).CanTake(rules, deal.Player, gave...), w.Books.CanIssue(gave...)); err != nil {
		return Result{}, err
	}
	plan.Post(system, own, ledger.Terms{Kind: ledger.Exchange, Bound: deal.Bound}, gave...)

	made := &Made{Deal: deal, Usage: Usage{Limit: limit, Budget: budget}}
	return Result{Deal: deal, Balances: plan.Book(deal.Player).Amounts(rules), Events: plan.Events(made)}, nil
}

// find returns the rule that a request may use now, or refuses. A used ref comes first,
// so that a game which asks again learns that it has paid, whatever has changed since.
func (x *Exchanges) find(m feature.Moment, request Request) (*ruleset.Exchange, error) {
	if err := x.world.Roster.AllExist(request.Player); err != nil {
		return nil, err
	}
	if first, used := void.Find[*Made](m.Past, RefSubject(request.Ref)); used {
		return nil, commit.Refuse(RefUsed, "this ref was used at %s for exchange %s, with the receipt %s",
			m.Past.Ended.At, first.Exchange, first.Receipt)
	}
	rule := x.world.Rules().Exchange(request.Exchange)
	if rule == nil {
		return nil, commit.Refuse(Unknown, "the rule set has no exchange %q", request.Exchange)
	}
	if err := open(rule, m.Now); err != nil {
		return nil, err
	}
	if rule.NeedsRef && request.Ref == "" {
		return nil, commit.Refuse(RefNeeded, "exchange %s needs a ref: send the game's id of the event that it pays for", rule.ID)
	}
	return rule, nil
}
