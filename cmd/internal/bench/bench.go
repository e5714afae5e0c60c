// Package bench owns `starledger bench`: it fills a realm with players, drives
// load at it over HTTP, and reports rates and latencies.
package bench

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"slices"
	"strings"
	"time"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ruleset"
	"starledger/api/client"
)

// Realm is the default realm. Any other must start with it and a hyphen, so that a
// slip cannot put millions of commits into the permanent log of a real game.
const Realm = "bench"

// The defaults and limits of a run.
const (
	DefaultPlayers  = 10_000
	DefaultDuration = 10 * time.Second

	MaxPlayers  = 10_000_000
	MaxClients  = 4096
	MaxDuration = 24 * time.Hour
	MaxDays     = 36_500
)

// Options describe a run.
type Options struct {
	// Ledger needs the root key.
	Ledger client.Options
	TLS    *tls.Config
	// Rules is the rule set of a realm that is yet to be made. Nil is the sample game.
	Rules   []client.File
	Players int
	// Clients replaces each work's own number, unless it is 0.
	Clients int
	// A work ends after Duration, or after Count operations if that is not 0.
	Duration time.Duration
	Count    int64
	// Days also ends play, after so many simulated days, unless it is 0.
	Days int64
	// Rate is the transfers a second of a paced work. 0 is half of the top rate.
	Rate int
	// Progress is told how far the preparations are.
	Progress func(format string, args ...any)
}

// Result is what one work measured.
type Result struct {
	Work    string `json:"work"`
	Clients int    `json:"clients"`
	// Count is in transfers, exchanges, payments, won duels or reads, and for play in commands.
	Count int64 `json:"count"`
	// Seconds includes CatchUpSeconds, the wait for the views after the last answer.
	Seconds        float64 `json:"seconds"`
	CatchUpSeconds float64 `json:"catch_up_seconds"`
	PerSecond      float64 `json:"per_second"`
	// The latencies are those of a whole batch or duel, in milliseconds.
	P50 float64 `json:"p50_ms"`
	P99 float64 `json:"p99_ms"`
	Max float64 `json:"max_ms"`
	// Retries counts the requests that were sent again.
	Retries int64 `json:"retries"`
	// NoLoot counts the won duels that drew no card, since a limit was reached.
	NoLoot int64 `json:"no_loot"`
	// Played is set for play, whose latencies are those of its commands.
	Played Played `json:"played,omitzero"`
}

// Bench is a realm that is ready for load.
type Bench struct {
	Options
	root *client.Client
	// key is an admin's key of the realm, so that requests pass the usual check.
	key   client.APIKey
	rules ruleset.RuleSet
	// now is the realm's time when it was opened, or as play last set it.
	now       calendar.Instant
	testClock bool
	// top is the rate of the last transfers that were not paced.
	top float64
}

func (o Options) check() error {
	switch {
	case o.Ledger.Realm != Realm && !strings.HasPrefix(o.Ledger.Realm, Realm+"-"):
		return fmt.Errorf("the load stays in the realm's log for good, so --realm must be %s or start with %[1]s-, and not be %.64q",
			Realm, o.Ledger.Realm)
	case o.Players < 2 || o.Players > MaxPlayers:
		return fmt.Errorf("--players must be from 2 to %d", MaxPlayers)
	case o.Clients < 0 || o.Clients > MaxClients:
		return fmt.Errorf("--clients must be from 1 to %d", MaxClients)
	case o.Duration <= 0 || o.Duration > MaxDuration:
		return fmt.Errorf("--duration must be above 0 and at most %s", MaxDuration)
	case o.Count < 0:
		return fmt.Errorf("--count must not be negative, and is %d", o.Count)
	case o.Days < 0 || o.Days > MaxDays:
		return fmt.Errorf("--days must be from 1 to %d", MaxDays)
	case o.Rate < 0:
		return fmt.Errorf("--rate must not be negative, and is %d", o.Rate)
	}
	return nil
}

// Run prepares the realm, runs the named works in order, and reports each as it
// ends. Without names, it runs every work that the realm has the features for.
func Run(ctx context.Context, options Options, names []string, report func(Result) error) (err error) {
	chosen, err := find(names)
	if err = cmp.Or(options.check(), err); err != nil {
		return err
	}
	if options.Days > 0 && !slices.Equal(names, []string{playWork}) {
		return fmt.Errorf("--days is for the work %s alone", playWork)
	}
	b := &Bench{Options: options}
	if err := b.open(ctx, slices.Contains(names, playWork)); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, b.root.RevokeKey(context.WithoutCancel(ctx), b.key.ID)) }()
	if len(names) == 0 {
		chosen = slices.DeleteFunc(chosen, func(w Work) bool { return w.needs(b) != "" })
	}
	for _, work := range chosen {
		if lack := work.needs(b); lack != "" {
			return fmt.Errorf("%s needs %s, and realm %s has none", work.Name, lack, b.Ledger.Realm)
		}
	}
	// The players of play register as they come.
	if slices.ContainsFunc(chosen, func(w Work) bool { return w.Name != playWork }) {
		if err := b.populate(ctx); err != nil {
			return err
		}
	}
	for _, work := range chosen {
		result, err := work.run(ctx, b, cmp.Or(b.Clients, work.Clients))
		if err != nil {
			return fmt.Errorf("%s: %w", work.Name, cmp.Or(ctx.Err(), err))
		}
		result.Work = work.Name
		if err := report(result); err != nil {
			return err
		}
	}
	return nil
}
