package reprice

import (
	"starledger/aggregates/exchange"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/reward"
	"starledger/aggregates/ruleset"
)

type quotaKey struct {
	player   player.ID
	exchange string
}

type budgetKey struct {
	exchange string
	currency ruleset.CurrencyID
}

// exchange prices an exchange. One that the other rules would have refused is undone,
// unless it moved cards: those stay, so it must stay paid for.
func (p *pricer) exchange(e *exchange.Made, at calendar.Instant) priced {
	paid := e.Worth()
	r := priced{Player: e.Player, Change: reward.Change{
		Reward: e.Receipt, Kind: reward.Exchange, At: at, Was: paid, Now: paid, Exchange: e.Exchange,
	}}
	p.noteTallies(e, &r.Change)
	version := p.asIf(p.real.Version)
	if version == nil {
		p.count(r, e.Times, p.real.Rules)
		return r
	}
	p.gap(e.Player)
	rule, allowed := version.Rules.Exchange(e.Exchange), false
	if rule != nil && fitsAnAmount(rule, e.Times) {
		r.Now = reward.Giving(total(rule.Give, e.Gave.Amounts, e.Times))
		r.Now.Price = total(rule.Take, e.Took.Amounts, e.Times)
		r.stoppedBy = p.lacksRoom(r, e.Times, version.Rules, rule)
		allowed = rule.OpenAt(at) && r.stoppedBy == ""
	}
	r.kept = !allowed && len(e.Gave.Cards)+len(e.Took.Cards) > 0
	if allowed || r.kept {
		p.count(r, e.Times, version.Rules)
	} else {
		r.Now = reward.Worth{Blocked: true}
	}
	return r
}

// noteTallies notes which tallies counted an exchange. One that the pricer meets for
// the first time starts from what the ledger had counted before.
func (p *pricer) noteTallies(e *exchange.Made, change *reward.Change) {
	if e.Limit != nil {
		change.Uses = e.Times
		begin(p.quotas, quotaKey{e.Player, e.Exchange}, *e.Limit, e.Times)
	}
	for currency, amount := range e.Gave.Amounts.All() {
		if after, counted := e.Budget[string(currency)]; counted {
			change.Budgeted = append(change.Budgeted, currency)
			begin(p.budgets, budgetKey{e.Exchange, currency}, after, amount)
		}
	}
}

func begin[K comparable](tallies map[K]limits.Tally, key K, after limits.Tally, amount int64) {
	if _, known := tallies[key]; !known {
		tallies[key] = limits.Tally{Since: after.Since, Used: after.Used - amount}
	}
}

func fitsAnAmount(rule *ruleset.Exchange, times int64) bool {
	for _, amounts := range [...]ruleset.Amounts{rule.Take.Amounts, rule.Give.Amounts} {
		for _, amount := range amounts {
			if amount > ruleset.MaxBalance/times {
				return false
			}
		}
	}
	return true
}

// total returns the currency that one side moves over all the times. An open amount is
// the recorded one, cut to the most that the side allows.
func total(side ruleset.Side, recorded ruleset.Amounts, times int64) ruleset.Amounts {
	sum := reward.Sum{}
	for currency, amount := range side.Amounts {
		sum.Add(currency, amount*times)
	}
	for currency, most := range side.UpTo {
		sum.Add(currency, min(recorded[currency]/times, most)*times)
	}
	return ruleset.Amounts(sum)
}

// lacksRoom names the limit or the budget that has no room for an exchange, if one has none.
func (p *pricer) lacksRoom(r priced, times int64, rules *ruleset.RuleSet, rule *ruleset.Exchange) string {
	if limit := rule.Limit; limit != nil && p.quotas[quotaKey{r.Player, rule.ID}].In(rules.Period(limit.Per, r.At))+times > limit.Times {
		return r.Source()
	}
	if rule.Budget == nil {
		return ""
	}
	period, gives := rules.Period(rule.Budget.Per, r.At), r.Now.Gives()
	for currency, most := range rule.Budget.Amounts {
		if gives[currency] > max(0, most-p.budgets[budgetKey{rule.ID, currency}].In(period)) {
			return r.Source() + " budget"
		}
	}
	return ""
}

// count adds an exchange to the tallies that a rule set keeps of it.
func (p *pricer) count(r priced, times int64, rules *ruleset.RuleSet) {
	rule := rules.Exchange(r.Exchange)
	if rule != nil && rule.Limit != nil {
		key := quotaKey{r.Player, rule.ID}
		p.quotas[key] = p.quotas[key].Add(rules.Period(rule.Limit.Per, r.At), r.At, times)
	}
	if rule == nil || rule.Budget == nil {
		return
	}
	for currency, amount := range r.Now.Gives() {
		if _, capped := rule.Budget.Amounts[currency]; capped {
			key := budgetKey{rule.ID, currency}
			p.budgets[key] = p.budgets[key].Add(rules.Period(rule.Budget.Per, r.At), r.At, amount)
		}
	}
}

// uncount takes a voided exchange, which would have had some worth, off the tallies.
func (p *pricer) uncount(id player.ID, e *exchange.Voided, worth reward.Worth) {
	if worth.Blocked {
		return
	}
	shift(p.quotas, quotaKey{id, e.Exchange}, e.MadeAt, -e.Times)
	for currency, amount := range worth.Gives() {
		shift(p.budgets, budgetKey{e.Exchange, currency}, e.MadeAt, -amount)
	}
}

func shift[K comparable](tallies map[K]limits.Tally, key K, at calendar.Instant, amount int64) {
	tally, known := tallies[key]
	if after, counted := tally.Shift(at, amount); known && counted {
		tallies[key] = after
	}
}
