package features

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"starledger/aggregates/exchange"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/reward"
	"starledger/aggregates/ruleset"
	"starledger/projections/audit/replay"
)

// dueCount is a quota or a budget as it should have been counted. A nil one has counted nothing.
type dueCount struct {
	since calendar.Instant
	used  int64
}

// usedFrom returns what counts in the period that began at start.
func (c *dueCount) usedFrom(start calendar.Instant) int64 {
	if c == nil || c.since < start {
		return 0
	}
	return c.used
}

// plus returns the count after a use at an instant.
func (c *dueCount) plus(start, at calendar.Instant, amount int64) *dueCount {
	if c.usedFrom(start) == 0 {
		return &dueCount{since: at, used: amount}
	}
	return &dueCount{since: c.since, used: c.used + amount}
}

// undo takes off the use at an instant, unless the count has started again since.
func (c *dueCount) undo(at calendar.Instant, amount int64) {
	if c != nil && c.since <= at {
		c.used = max(0, c.used-amount)
	}
}

func dealWorth(d *exchange.Deal) reward.Worth {
	worth := worthOf(sumOf(d.Gave.Amounts))
	worth.Price = d.Took.Amounts
	return worth
}

func (l *secondLook) exchange(p *lookedAt, e *exchange.Made) {
	c := reward.Change{Reward: e.Receipt, Kind: reward.Exchange, At: l.at, Exchange: e.Exchange, Was: dealWorth(&e.Deal)}
	c.Now = c.Was
	l.meetCounts(p, e, &c)
	v := l.asIf[l.real.Number]
	if v == nil {
		l.count(p, l.real, e, c.Now)
		return
	}
	l.rulesFor(p)
	allowed := false
	if rule := v.Exchange(e.Exchange); rule != nil {
		gives, givesFit := dueSide(rule.Give, e.Gave.Amounts, e.Times)
		price, priceFits := dueSide(rule.Take, e.Took.Amounts, e.Times)
		if givesFit && priceFits {
			c.Now = worthOf(gives)
			c.Now.Price = ruleset.Amounts(price)
			allowed = l.allows(p, v, rule, e.Times, gives)
		}
	}
	switch {
	case allowed:
	case len(e.Gave.Cards) > 0 || len(e.Took.Cards) > 0:
		l.kept[l.real.Number]++
	default:
		c.Now = reward.Worth{Blocked: true}
	}
	if !c.Now.Blocked {
		l.count(p, v, e, c.Now)
	}
	p.earn(c)
}

// meetCounts notes which counts had an exchange, and starts those that are new from what the ledger had before it.
func (l *secondLook) meetCounts(p *lookedAt, e *exchange.Made, c *reward.Change) {
	if p.quotas == nil {
		p.quotas = map[string]*dueCount{}
	}
	if e.Limit != nil {
		c.Uses = e.Times
	}
	if e.Limit != nil && p.quotas[e.Exchange] == nil {
		p.quotas[e.Exchange] = &dueCount{since: e.Limit.Since, used: e.Limit.Used - e.Times}
	}
	for _, subject := range slices.Sorted(maps.Keys(e.Budget)) {
		currency, key := ruleset.CurrencyID(subject), [2]string{e.Exchange, subject}
		if subject == exchange.BudgetCards {
			continue
		}
		c.Budgeted = append(c.Budgeted, currency)
		if l.budgets[key] == nil {
			l.budgets[key] = &dueCount{since: e.Budget[subject].Since, used: e.Budget[subject].Used - e.Gave.Amounts[currency]}
		}
	}
}

// dueSide returns what a side should have moved, and false if that is more than an amount can be.
func dueSide(side ruleset.Side, recorded ruleset.Amounts, times int64) (signedSum, bool) {
	due := signedSum{}
	for currency, most := range side.UpTo {
		due.add(currency, times*min(most, recorded[currency]/times))
	}
	for currency, amount := range side.Amounts {
		if amount > ruleset.MaxBalance/times {
			return nil, false
		}
		due.add(currency, times*amount)
	}
	return due, true
}

func (l *secondLook) allows(p *lookedAt, v *replay.Version, rule *ruleset.Exchange, times int64, gives signedSum) bool {
	if l.at < rule.From || rule.Until != 0 && l.at >= rule.Until {
		return false
	}
	if rule.Limit != nil && times > rule.Limit.Times-p.quotas[rule.ID].usedFrom(v.Start(rule.Limit.Per, l.at)) {
		return false
	}
	for _, s := range spendings(rule.Budget, ruleset.Amounts(gives), 0) {
		if s.amount > s.most-l.budgets[[2]string{rule.ID, s.subject}].usedFrom(v.Start(rule.Budget.Per, l.at)) {
			return false
		}
	}
	return true
}

// count adds an exchange at some worth to the counts that a version keeps.
func (l *secondLook) count(p *lookedAt, v *replay.Version, e *exchange.Made, worth reward.Worth) {
	rule := v.Exchange(e.Exchange)
	if rule == nil {
		return
	}
	if rule.Limit != nil {
		p.quotas[rule.ID] = p.quotas[rule.ID].plus(v.Start(rule.Limit.Per, l.at), l.at, e.Times)
	}
	for _, s := range spendings(rule.Budget, worth.Amounts.WithStars(worth.Stars), 0) {
		key := [2]string{rule.ID, s.subject}
		l.budgets[key] = l.budgets[key].plus(v.Start(rule.Budget.Per, l.at), l.at, s.amount)
	}
}

func (l *secondLook) voidExchange(p *lookedAt, e *exchange.Voided) {
	worth := p.void(e.Receipt, voidedWorth(e))
	if worth.Blocked {
		return
	}
	p.quotas[e.Exchange].undo(e.MadeAt, e.Times)
	for currency, amount := range worth.Amounts.WithStars(worth.Stars) {
		l.budgets[[2]string{e.Exchange, string(currency)}].undo(e.MadeAt, amount)
	}
}

// voidedWorth returns the worth that an exchange had when it was voided.
func voidedWorth(e *exchange.Voided) reward.Worth {
	if e.Repriced != nil {
		return *e.Repriced
	}
	return dealWorth(&e.Deal)
}

// recount changes the real counts by some repricings, and returns the events that must record that.
func (c exchangeCaps) recount(id player.ID, changes []reward.Change) (events []*exchange.Recounted) {
	usages := map[string]exchange.Usage{}
	for _, change := range changes {
		usage := usages[change.Exchange]
		position, _ := strconv.ParseInt(strings.TrimPrefix(change.Reward, "exchange-"), 10, 64)
		if change.Uses > 0 {
			uses := map[bool]int64{false: change.Uses}
			shifted := c.limits.of(change.Exchange, string(id)).shift(change.At, position, uses[change.Now.Blocked]-uses[change.Was.Blocked])
			usage.Limit = cmp.Or(shifted, usage.Limit)
		}
		was, now := change.Was.Amounts.WithStars(change.Was.Stars), change.Now.Amounts.WithStars(change.Now.Stars)
		for _, currency := range change.Budgeted {
			count := c.budgets.of(change.Exchange, string(currency))
			noteBudget(&usage, string(currency), count.shift(change.At, position, now[currency]-was[currency]))
		}
		if usage.Limit != nil || usage.Budget != nil {
			usages[change.Exchange] = usage
		}
	}
	for _, name := range slices.Sorted(maps.Keys(usages)) {
		events = append(events, &exchange.Recounted{Player: id, Exchange: name, Usage: usages[name]})
	}
	return events
}

// shift adds an amount to the use at an instant and a position, and returns the tally
// that must be recorded. That is nil if nothing changes, as when the count has started again.
func (q *quotaCount) shift(at calendar.Instant, position, amount int64) *limits.Tally {
	if amount == 0 || q.since > at {
		return nil
	}
	q.used, q.position = max(0, q.used+amount), min(q.position, position)
	return &limits.Tally{Since: q.since, Used: q.used}
}
