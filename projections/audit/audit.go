// Package audit owns the auditor's replay: it checks an export with no server
// and no secrets.
//
// From a commit it takes only what the sender was free to choose. It works out
// from its own state which events and movements must follow, and compares. It
// shares with the writer the stored forms of events, postings and rule sets, the
// calendar, the draw and the Glicko-2 formula, but no decision or fold, so a fault
// in one of those shows here.
//
// This package reads the export, and holds it to checkpoints and a server's views.
// Package replay is the engine, package features has the rules, and package claims
// makes the checks that need all of history.
package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"starledger/aggregates/kernel/checkpoint"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/export"
	"starledger/aggregates/realm"
	"starledger/projections/audit/features"
	"starledger/projections/audit/replay"
)

// Options say what a log is held to, beyond itself.
type Options struct {
	Checkpoints []checkpoint.Signed
	// PublicKey, if set, is the key that the realm must have.
	PublicKey string
	// Progress, if set, is told from time to time which position was reached.
	Progress func(position int64)
}

// Fault is the first thing that is wrong with a log. Nothing was found before
// its position.
type Fault struct {
	Position int64
	Cause    string
}

func (f *Fault) Error() string { return fmt.Sprintf("position %d: %s", f.Position, f.Cause) }

// Summary describes a log that is sound.
type Summary = replay.Summary

// Audit replays one log. After an error it can only be closed.
type Audit struct {
	options Options
	engine  *replay.Engine
	records features.Records
	// open is realm.Open, unless a test needs more events.
	open func(commit.Record) (*commit.Commit, error)
	// awaited are the checkpoints that the replay has not reached, in order.
	awaited []checkpoint.Signed
}

// New returns an audit that has read nothing yet.
func New(options Options) *Audit {
	awaited := slices.SortedFunc(slices.Values(options.Checkpoints), func(a, b checkpoint.Signed) int {
		return cmp.Compare(a.Mark.Position, b.Mark.Position)
	})
	engine := replay.New()
	return &Audit{options: options, engine: engine, records: features.Register(engine), open: realm.Open, awaited: awaited}
}

// Close removes the audit's temporary files.
func (a *Audit) Close() error { return errors.Join(a.engine.Claims.Close(), a.engine.Journal.Close()) }

// Verify checks a whole export. An error is a *Fault if the log is at fault.
func (a *Audit) Verify(ctx context.Context, file io.Reader) (Summary, error) {
	err := a.read(ctx, file)
	if end := a.engine.Summary.Mark.Position; err == nil && len(a.awaited) > 0 {
		err = commit.Damaged(end+1, "the log was cut: it ends at commit %d, but a checkpoint was signed at commit %d; "+
			"if the checkpoint is newer than the export, export again", end, a.awaited[len(a.awaited)-1].Mark.Position)
	}
	if err := a.settle(ctx, err); err != nil {
		return Summary{}, err
	}
	return a.engine.Finish(), nil
}

// settle makes the checks over the whole log, and returns the earlier of their first fault and err.
func (a *Audit) settle(ctx context.Context, err error) error {
	damage, found := errors.AsType[*commit.DamageError](err)
	if err != nil && !found {
		return err
	}
	earlier, claimsErr := a.engine.Claims.FirstFault(ctx)
	switch {
	case claimsErr != nil:
		return errors.Join(asFault(err), claimsErr)
	case earlier != nil && (!found || earlier.Position < damage.Position):
		return asFault(earlier)
	case !found:
		return asFault(a.engine.Books.CheckSums())
	}
	return asFault(err)
}

func asFault(err error) error {
	if damage, ok := errors.AsType[*commit.DamageError](err); ok {
		return &Fault{Position: damage.Position, Cause: damage.Cause}
	}
	return err
}

// take checks the next commit.
func (a *Audit) take(line export.Line, c *commit.Commit) error {
	summary := &a.engine.Summary
	if err := line.Follows(&c.Header, summary.Mark); err != nil {
		return err
	}
	if err := a.engine.Apply(c); err != nil || a.engine.Journal.Err != nil {
		// A journal that failed makes sound commits look wrong.
		return cmp.Or(a.engine.Journal.Err, err)
	}
	if c.Position == 1 {
		if err := a.checkKey(summary.Created); err != nil {
			return err
		}
	}
	for len(a.awaited) > 0 && a.awaited[0].Mark.Position == c.Position {
		if signed := a.awaited[0].Mark.Hash; signed != c.Hash {
			return commit.Damaged(summary.Signed+1, "the log was rewritten somewhere from here to commit %d, "+
				"whose hash is %s; a checkpoint was signed for %s", c.Position, c.Hash, signed)
		}
		summary.Signed = c.Position
		a.awaited = a.awaited[1:]
	}
	return a.engine.Claims.Err
}

// checkKey holds the pinned key and the checkpoints to the realm's first event.
func (a *Audit) checkKey(created realm.Created) error {
	if pinned := a.options.PublicKey; pinned != "" && pinned != created.PublicKey {
		return commit.Damaged(1, "the realm's public key is %q, not the pinned %q", created.PublicKey, pinned)
	}
	for _, signed := range a.awaited {
		err := signed.Check(created.PublicKey)
		if signed.Realm != created.Realm || signed.UUID != created.UUID {
			err = fmt.Errorf("it is from realm %.40q (%.40q), and the log from %q (%.40q)",
				signed.Realm, signed.UUID, created.Realm, created.UUID)
		}
		if err != nil {
			return commit.Damaged(1, "the checkpoint of commit %d does not vouch for this log: %v", signed.Mark.Position, err)
		}
	}
	return nil
}
