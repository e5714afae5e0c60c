package limits

import (
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

// Tally is how much of a quota or a budget is used. It counts in any period that
// holds all of its uses, so publishing another number or a longer period resets nothing.
type Tally struct {
	// Since is the time of its first use.
	Since calendar.Instant `json:"since" doc:"The time of the first use that is counted."`
	Used  int64            `json:"used" doc:"How much has been used since then."`
}

// In returns how much is used in the current period.
func (t Tally) In(period calendar.Period) int64 {
	if t.Since < period.From {
		return 0
	}
	return t.Used
}

// Add returns the tally after one more use in the current period.
func (t Tally) Add(period calendar.Period, now calendar.Instant, amount int64) Tally {
	if t.In(period) == 0 {
		return Tally{Since: now, Used: amount}
	}
	return Tally{Since: t.Since, Used: t.Used + amount}
}

// Undo returns the tally without an earlier use, or false if it has started again or
// was reset since then. recorded is the tally as that use left it.
func (t Tally) Undo(recorded Tally, amount int64) (Tally, bool) {
	return Tally{Since: t.Since, Used: t.Used - amount}, t.Since == recorded.Since && t.Used >= amount
}

// Shift returns the tally with an amount added to an earlier use, or false if that
// changes nothing, as when the tally has started again since.
func (t Tally) Shift(usedAt calendar.Instant, amount int64) (Tally, bool) {
	return Tally{Since: t.Since, Used: max(0, t.Used+amount)}, amount != 0 && t.Since <= usedAt
}

// Pack implements table.Row.
func (t Tally) Pack(to table.Writer) table.Writer { return to.Int(int64(t.Since)).Int(t.Used) }

// Unpack implements table.Row.
func (Tally) Unpack(from table.Reader) Tally {
	return Tally{Since: calendar.Instant(from.Int()), Used: from.Int()}
}

// QuotaLeft is a quota as a player is shown it.
type QuotaLeft struct {
	Times     int64            `json:"times" doc:"How many uses the limit allows in a period."`
	Used      int64            `json:"used" doc:"How many the player has had in this period."`
	Remaining int64            `json:"remaining" doc:"How many are left. It is never negative."`
	ResetsAt  calendar.Instant `json:"resets_at,omitzero" doc:"When the count starts again. Absent if it never does."`
}

// Standing returns what the tally leaves of a quota.
func (t Tally) Standing(rules *ruleset.RuleSet, quota ruleset.Quota, now calendar.Instant) QuotaLeft {
	period := rules.Period(quota.Per, now)
	standing := QuotaLeft{Times: quota.Times, Used: t.In(period)}
	standing.Remaining = max(0, standing.Times-standing.Used)
	if period != ruleset.Forever {
		standing.ResetsAt = period.Until
	}
	return standing
}

// Resets says in words when a period's count starts again.
func Resets(period calendar.Period) string {
	if period == ruleset.Forever {
		return "it never starts again"
	}
	return "it starts again at " + period.Until.String()
}

// Claim is a player's wish to use a quota.
type Claim struct {
	Player player.ID
	// What names the thing that is counted, as in "exchange quest".
	What string
	// Quota is nil if there is none.
	Quota *ruleset.Quota
	Times int64
	// Refusal is the code to refuse with.
	Refusal commit.Code
}

// Use returns a tally as the claim leaves it, or refuses. Without a quota, nothing
// is counted, and it returns nil.
func (c Claim) Use(rules *ruleset.RuleSet, tally Tally, now calendar.Instant) (after *Tally, err error) {
	if c.Quota == nil {
		return after, nil
	}
	period := rules.Period(c.Quota.Per, now)
	if left := max(0, c.Quota.Times-tally.In(period)); c.Times > left {
		return nil, commit.Refuse(c.Refusal, "%s has %d of the %d uses of %s left, not %d; %s",
			c.Player, left, c.Quota.Times, c.What, c.Times, Resets(period))
	}
	return new(tally.Add(period, now, c.Times)), nil
}

// Quotas is the state of all players' quotas. It has one row for each player and
// thing, however often that is used.
type Quotas struct {
	Tallies table.Packed[string, Tally]
}

// ExchangeQuota names the limit of an exchange.
func ExchangeQuota(id string) string { return "exchange " + id }

// PackQuota names the limit of a shop pack.
func PackQuota(id string) string { return "pack " + id }

// Get returns a player's tally of a thing.
func (q *Quotas) Get(id player.ID, what string) Tally {
	tally, _ := q.Tallies.Get(string(id) + " " + what)
	return tally
}

// Use is Claim.Use with the player's own tally.
func (q *Quotas) Use(rules *ruleset.RuleSet, claim Claim, now calendar.Instant) (*Tally, error) {
	var tally Tally
	if claim.Quota != nil {
		tally = q.Get(claim.Player, claim.What)
	}
	return claim.Use(rules, tally, now)
}

// Set folds the tally that an event recorded, if it has one.
func (q *Quotas) Set(id player.ID, what string, tally *Tally) {
	if tally != nil {
		q.Tallies.Set(string(id)+" "+what, *tally)
	}
}
