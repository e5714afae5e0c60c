package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ruleset"
	"starledger/api/client"
	"starledger/projections/rules"
)

const (
	// maxFunds lasts a player through any run, and leaves room to receive as much.
	maxFunds = 100_000
	// MaxRanked is how many players are put on the ladder.
	MaxRanked = 100_000

	playersPerBatch = 250
	batchesAtOnce   = 4
	// catchUpFor is the longest wait for the views.
	catchUpFor = 5 * time.Minute
)

func playerID(n int) string { return "p" + strconv.Itoa(n) }

// open creates the realm unless it is there, and a key for the run. A realm cannot be
// deleted, so it makes none for a run that plays on a ledger without a test clock.
func (b *Bench) open(ctx context.Context, plays bool) (err error) {
	if b.root, err = client.New(b.Ledger); err != nil {
		return fmt.Errorf("--url: %w", err)
	}
	realms, err := b.root.Realms(ctx)
	if err != nil {
		return err
	}
	if plays && slices.ContainsFunc(realms, func(r client.Realm) bool { return !r.Test }) {
		return fmt.Errorf("%s needs the clock of serve --test-clock, and this ledger has none", playWork)
	}
	var realm client.Realm
	switch i := slices.IndexFunc(realms, func(r client.Realm) bool { return r.Realm == b.Ledger.Realm }); {
	case i < 0:
		realm, err = b.root.CreateRealm(ctx, b.Ledger.Realm, b.Rules)
	case b.Rules != nil:
		err = fmt.Errorf("realm %s has its rules already; leave out --rules, or name a new --realm such as %s-2", b.Ledger.Realm, Realm)
	default:
		realm = realms[i]
	}
	var published rules.PublishedRules
	if err == nil {
		err = b.root.Read(ctx, "rules", &published)
	}
	if err != nil {
		return err
	}
	b.rules = published.Rules
	b.now, b.testClock = calendar.At(realm.Now), realm.Test
	b.key, err = b.root.CreateKey(ctx, "bench", "admin")
	return err
}

func command(name, key, format string, args ...any) client.Command {
	return client.Command{Name: name, Key: key, Body: json.RawMessage(fmt.Sprintf(format, args...))}
}

func register(id string) client.Command {
	return command("register-player", "register-"+id, `{"player":%q}`, id)
}

// sendAll sends a batch, all of which must be accepted.
func (b *Bench) sendAll(ctx context.Context, commands ...client.Command) ([]client.Outcome, error) {
	outcomes, err := b.root.SendBatch(ctx, commands)
	for i, outcome := range outcomes {
		if outcome.Problem != nil {
			return nil, fmt.Errorf("%s: %w", commands[i].Name, outcome.Problem)
		}
	}
	return outcomes, err
}

// once does something for each of the first players, a batch at a time, unless an
// earlier run finished it. That run left an account with the task's name. The
// batches have fixed keys, so they can be sent again after an interruption.
func (b *Bench) once(ctx context.Context, task string, players int, batch func(ctx context.Context, first, end int) error) error {
	marker := fmt.Sprint(task, "-", players)
	if err := b.root.Read(ctx, "players/"+marker, nil); client.Code(err) != "unknown_player" {
		return err
	}
	batches, batchCtx := errgroup.WithContext(ctx)
	batches.SetLimit(batchesAtOnce)
	for first := 0; first < players && batchCtx.Err() == nil; first += playersPerBatch {
		if first > 0 {
			b.Progress("%s: %d of %d players so far", task, first, players)
		}
		batches.Go(func() error { return batch(batchCtx, first, min(first+playersPerBatch, players)) })
	}
	if err := batches.Wait(); err != nil {
		return err
	}
	if _, err := b.sendAll(ctx, register(marker)); err != nil {
		return err
	}
	return b.catchUp(ctx)
}

func (b *Bench) populate(ctx context.Context) error {
	return b.once(ctx, "registered", b.Players, func(ctx context.Context, first, end int) error {
		var commands []client.Command
		for n := first; n < end; n++ {
			id := playerID(n)
			commands = append(commands, register(id))
			if b.rules.Stars != nil {
				funds := min(maxFunds, (b.rules.Stars.MaxBalance+1)/2)
				commands = append(commands, command("grant", "fund-"+id, `{"player":%q,"stars":%d,"reason":"benchmark"}`, id, funds))
			}
		}
		_, err := b.sendAll(ctx, commands...)
		return err
	})
}

// ladderMode returns a mode whose matches a report can end and a ladder counts, or nil.
func (b *Bench) ladderMode() *ruleset.Mode {
	if b.rules.Matches == nil {
		return nil
	}
	return ruleset.Find(b.rules.Matches.Modes, func(m ruleset.Mode) bool {
		return m.Ladder != "" && m.Judge == ruleset.JudgeReported && !m.Arena
	})
}

func (b *Bench) ranked() int { return min(b.Players, MaxRanked) / 2 * 2 }

// rank has pairs of players play one match each.
func (b *Bench) rank(ctx context.Context) error {
	mode := b.ladderMode()
	ladder := b.rules.Ladder(mode.Ladder)
	task := "ranked-" + b.rules.SeasonAt(b.now)
	return b.once(ctx, task, b.ranked(), func(ctx context.Context, first, end int) error {
		var starts, ends []client.Command
		for n := first; n < end; n += 2 {
			starts = append(starts, command("start-match", fmt.Sprint(task, "-", n),
				`{"players":[%q,%q],"mode":%q}`, playerID(n), playerID(n+1), mode.ID))
		}
		started, err := b.sendAll(ctx, starts...)
		if err != nil {
			return err
		}
		for i, outcome := range started {
			match := stringField(outcome.Result, "match")
			ends = append(ends, command("finish-match", "end-"+string(match),
				`{"match":%q,"winner":%q,"ending":"played","turns":%d,"seconds":%d,"replay":"benchmark"}`,
				match, playerID(first+2*i), ladder.MinTurns, ladder.MinSeconds))
		}
		_, err = b.sendAll(ctx, ends...)
		return err
	})
}

// catchUp returns once the views have every commit that was answered, since any read waits for that.
func (b *Bench) catchUp(ctx context.Context) error {
	options := b.Ledger
	options.RetryFor = catchUpFor
	c, err := client.New(options)
	if err != nil {
		return err
	}
	return c.Read(ctx, "rules/versions?limit=1", nil)
}
