package simulation

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"starledger/aggregates/kernel/commit"
)

// latency is the longest that a sound store takes each way.
const latency = 5 * time.Millisecond

func damaged(err error) bool { return errors.As(err, new(*commit.DamageError)) }

// faultyLog is the log as one process sees it. It does all that commands.Log allows.
type faultyLog struct{ *process }

// travel is a message's way to or from the log.
func (l faultyLog) travel(ctx context.Context, d *rand.Rand) error {
	err := l.pass(ctx, max(0, l.logAway.left())+upTo(d, latency))
	if err != nil && l.ctx.Err() == nil {
		// Calls that time out together go on one at a time.
		time.Sleep(upTo(d, latency))
	}
	return err
}

func (l faultyLog) Append(ctx context.Context, id string, after commit.Mark, records []commit.Record) error {
	h, d := l.w.history(id), l.dice(ctx, "append "+id, after.Position)
	if l.ctx.Err() == nil {
		h.locked(func() {
			h.checkTime(l.process, after, records[len(records)-1])
			h.checkWitness(l.process, after, records)
		})
		defer h.locked(func() { l.tenures[h.index].returned = time.Now() })
	}
	if err := l.travel(ctx, d); err != nil {
		return err
	}
	if err := errors.Join(l.mayCrash(d, crashInAppend), l.mayFail(d, appendFails)); err != nil {
		return err
	}
	if l.w.strikes(d, appendLate) {
		delay := upTo(d, oneOf(d, 10*time.Millisecond, 5*time.Second))
		l.w.tasks.Go(func() {
			time.Sleep(delay)
			// Only a log on the network can take an append from a process that is dead.
			if l.address != "" || l.ctx.Err() == nil {
				_ = h.store(after, records) // Nobody hears of it.
			}
		})
		return errInjected
	}
	outcome := h.store(after, records)
	if err := l.mayCrash(d, crashInAppend); err != nil {
		return err
	}
	if outcome == nil && l.w.strikes(d, appendUnknown) {
		outcome = errInjected
		if d.IntN(8) == 0 {
			_ = l.pass(ctx, time.Hour) // The caller's deadline ends it.
		}
	}
	if err := l.travel(ctx, d); err != nil {
		return err
	}
	return outcome
}

// after returns up to limit records, and a channel that is closed once there are more.
func (l faultyLog) after(id string, position int64, limit int) (records []commit.Record, grown chan struct{}) {
	h := l.w.history(id)
	if h == nil {
		return nil, nil
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	rest := h.log[min(int(position), len(h.log)):]
	records = make([]commit.Record, min(limit, len(rest)))
	for i := range records {
		records[i] = rest[i].Record
	}
	return records, h.grown
}

func (l faultyLog) Read(ctx context.Context, id string, after int64, limit int) ([]commit.Record, error) {
	defer l.w.locked(func() { l.readEnded = time.Now() })
	d := l.dice(ctx, "read "+id, after, int64(limit))
	if err := l.travel(ctx, d); err != nil {
		return nil, err
	}
	records, _ := l.after(id, after, min(limit, 1+d.IntN(1500)))
	if err := errors.Join(l.travel(ctx, d), l.mayFail(d, readFails)); err != nil {
		return nil, err
	}
	return records, nil
}

func (l faultyLog) Keys(ctx context.Context, id string, names []commit.KeyName) (keys []commit.PersonalKey, err error) {
	d := l.dice(ctx, "keys "+id+names[0].ID, int64(len(names)))
	if err := errors.Join(l.travel(ctx, d), l.mayFail(d, readFails)); err != nil {
		return nil, err
	}
	h := l.w.history(id)
	h.locked(func() {
		for _, name := range names {
			if secret := h.secrets[name]; secret != nil {
				keys = append(keys, commit.PersonalKey{KeyName: name, Secret: secret})
			}
		}
	})
	return keys, nil
}

func (l faultyLog) Forget(ctx context.Context, id string, players []string) error {
	h, d := l.w.history(id), l.dice(ctx, "forget "+id, int64(len(players)))
	if err := errors.Join(l.travel(ctx, d), l.mayCrash(d, crashInAppend), l.mayFail(d, appendFails)); err != nil {
		return err
	}
	h.locked(func() {
		maps.DeleteFunc(h.secrets, func(name commit.KeyName, _ []byte) bool { return slices.Contains(players, name.Player) })
	})
	return nil
}

// reach fails at once if the log is away.
func (l faultyLog) reach() error {
	if l.logAway.on() || l.ctx.Err() != nil {
		return errInjected
	}
	return nil
}

// Head takes no time: callers who arrive together share calls, in no fixed way.
func (l faultyLog) Head(_ context.Context, id string) (head commit.Mark, err error) {
	if err := l.reach(); err != nil {
		return head, err
	}
	if h := l.w.history(id); h != nil {
		h.locked(func() { head = h.head() })
	}
	return head, nil
}

func (l faultyLog) Realms(ctx context.Context) (ids []string, err error) {
	time.Sleep(upTo(l.dice(ctx, "realms"), latency))
	return append(ids, realmIDs[:len(l.w.realms)]...), l.reach()
}

func (l faultyLog) Follow(ctx context.Context, id string, after int64, deliver func([]commit.Record) error) error {
	for {
		if records, grown := l.after(id, after, 1); len(records) == 0 {
			select {
			case <-grown:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		d := l.dice(ctx, "follow "+id, after)
		err := l.travel(ctx, d)
		if err == nil && l.w.strikes(d, followLags) {
			err = l.pass(ctx, upTo(d, time.Second))
		}
		if err == nil {
			err = l.mayFail(d, readFails)
		}
		if err != nil {
			return err
		}
		records, _ := l.after(id, after, 1+d.IntN(50))
		if len(records) == 0 {
			continue
		}
		if err := deliver(records); err != nil {
			return err
		}
		after += int64(len(records))
	}
}

func (faultyLog) String() string { return "simulated log" }
func (faultyLog) Close() error   { return nil }
