package features

import (
	"sort"
	"strconv"
	"strings"

	"starledger/aggregates/exchange"
	"starledger/aggregates/limits"
	"starledger/aggregates/reward"
	"starledger/aggregates/ruleset"
	"starledger/projections/audit/replay"
)

// exchangeCaps counts exchanges against their players' limits and the realm's budgets.
type exchangeCaps struct {
	commit          *replay.Commit
	limits, budgets quotaCounts
	// rules has each version of an exchange that was used, oldest first. They say what a void must uncount.
	rules map[string][]usedRule
}

// quotaCounts has a count for each exchange and subject. That is a player for a
// limit, and for a budget a currency or "cards".
type quotaCounts map[[2]string]*quotaCount

func (c quotaCounts) of(exchange, subject string) *quotaCount {
	key := [2]string{exchange, subject}
	if c[key] == nil {
		c[key] = &quotaCount{}
	}
	return c[key]
}

// usedRule is a version of an exchange, with the position of its first use.
type usedRule struct {
	*ruleset.Exchange
	position int64
}

func newExchangeCaps(c *replay.Commit) exchangeCaps {
	return exchangeCaps{commit: c, limits: quotaCounts{}, budgets: quotaCounts{}, rules: map[string][]usedRule{}}
}

// spending is what a deal takes from one cap of a budget.
type spending struct {
	subject      string
	most, amount int64
}

func spendings(budget *ruleset.Budget, gave ruleset.Amounts, copies int) (list []spending) {
	if budget == nil {
		return nil
	}
	for currency, most := range budget.Amounts.All() {
		if amount := gave[currency]; amount > 0 {
			list = append(list, spending{subject: string(currency), most: most, amount: amount})
		}
	}
	if budget.Cards > 0 && copies > 0 {
		list = append(list, spending{subject: exchange.BudgetCards, most: budget.Cards, amount: int64(copies)})
	}
	return list
}

// use counts a deal, which must fit, and returns the tallies that its event must record.
func (c exchangeCaps) use(rule *ruleset.Exchange, deal *exchange.Deal) (usage exchange.Usage) {
	if used := c.rules[rule.ID]; len(used) == 0 || used[len(used)-1].Exchange != rule {
		c.rules[rule.ID] = append(used, usedRule{Exchange: rule, position: c.commit.Position})
	}
	if limit := rule.Limit; limit != nil {
		count := c.limits.of(rule.ID, string(deal.Player))
		usage.Limit = count.use(c.commit, limit.Per, limit.Times, deal.Times, "the player's limit")
	}
	for _, s := range spendings(rule.Budget, deal.Gave.Amounts, len(deal.Gave.Cards)) {
		count := c.budgets.of(rule.ID, s.subject)
		noteBudget(&usage, s.subject, count.use(c.commit, rule.Budget.Per, s.most, s.amount, "the budget of "+s.subject))
	}
	return usage
}

// undo uncounts a deal, which has come to have some worth, and returns the tallies that its void must record.
func (c exchangeCaps) undo(deal *exchange.Deal, worth reward.Worth) (usage exchange.Usage) {
	position, err := strconv.ParseInt(strings.TrimPrefix(deal.Receipt, "exchange-"), 10, 64)
	used := c.rules[deal.Exchange]
	later := sort.Search(len(used), func(i int) bool { return used[i].position > position })
	if err != nil || later == 0 {
		replay.Fail("it voids %.64q, which is no receipt of the exchange %.64q", deal.Receipt, deal.Exchange)
	}
	rule := used[later-1]
	if rule.Limit != nil && !worth.Blocked {
		usage.Limit = c.limits.of(rule.ID, string(deal.Player)).undo(position, deal.Times)
	}
	for _, s := range spendings(rule.Budget, deal.Gave.Amounts, len(deal.Gave.Cards)) {
		if s.subject != exchange.BudgetCards {
			s.amount = worth.Amounts.WithStars(worth.Stars)[ruleset.CurrencyID(s.subject)]
		}
		if s.amount > 0 {
			noteBudget(&usage, s.subject, c.budgets.of(rule.ID, s.subject).undo(position, s.amount))
		}
	}
	return usage
}

func noteBudget(usage *exchange.Usage, subject string, tally *limits.Tally) {
	if tally == nil {
		return
	}
	if usage.Budget == nil {
		usage.Budget = map[string]limits.Tally{}
	}
	usage.Budget[subject] = *tally
}
