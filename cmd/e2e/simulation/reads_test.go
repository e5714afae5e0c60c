package simulation

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/player"
	"starledger/commands"
	"starledger/projections"
	"starledger/projections/balances"
	"starledger/projections/cards"
	"starledger/projections/overview"
	"starledger/projections/profiles"
)

// view is what the reads say of a player. The zero view is of one who is unknown.
type view struct {
	Stars, Staked    int64
	Balances         string
	Level            int
	Activity, Freeze string
	Ban              string
	Merged           bool
	Debts            string
	// Cards lists the free copies, and then the bound ones.
	Cards       string
	AwaitsStyle bool
	record
}

type record struct{ Matches, Wins, Losses int64 }

// reading is a view that the model must have had at some position in a range:
// from the last that anyone had been told of, to the end of the log afterwards.
type reading struct {
	view
	player      string
	era         int
	from, until int64
	now         calendar.Instant
	// past is true for a read as of a position, which has no record.
	past bool
}

// pausingSource lets the readers that a projector has just woken run before it goes on.
type pausingSource struct{ *commands.Realm }

func (s pausingSource) Position() int64 {
	time.Sleep(time.Nanosecond)
	return s.Realm.Position()
}

func anyPlayer(d *rand.Rand) string { return fmt.Sprint("p", d.IntN(8)) }

// startRead soon reads a player on any node, and again for as long as that node should answer.
func (h *history) startRead(d *rand.Rand, id string, past bool, within time.Duration) {
	if id == "" {
		return
	}
	own := h.dice("read", d.Int64())
	on := []*machine{oneOf(d, h.machines...)}
	h.reads.Go(func() {
		time.Sleep(upTo(own, within))
		h.persist(own, on, "a read of "+id, func() error {
			err := h.read(on[0].up.Load(), own, id, past)
			if h.healthyFor(on) == 0 {
				return nil
			}
			return err
		})
	})
}

// keepReading reads the present and the past, whether or not commands get through.
func (w *world) keepReading() {
	d := w.dice("reader")
	for w.stormy.Load() {
		h := oneOf(d, w.realms...)
		var exists bool
		w.locked(func() { exists = h.answered > 0 })
		if exists {
			h.startRead(d, anyPlayer(d), d.IntN(2) == 0, time.Millisecond)
		}
		time.Sleep(upTo(d, time.Second))
	}
}

// readEveryone reads each player on each node.
func (h *history) readEveryone() {
	named := map[string]bool{}
	for _, s := range h.sent {
		if s.publication == nil {
			named[gjson.Get(s.body, "player").Str] = true
		}
	}
	delete(named, "")
	d := h.dice("everyone")
	for _, m := range h.machines {
		for _, id := range slices.Sorted(maps.Keys(named)) {
			h.persist(d, []*machine{m}, "a read of "+id, func() error { return h.read(m.up.Load(), d, id, false) })
		}
	}
}

// read does what the API does for a read, and keeps the outcome for the model.
func (h *history) read(p *process, d *rand.Rand, id string, past bool) error {
	if p == nil || p.realm(h) == nil {
		return errDown
	}
	r := reading{player: id, past: past}
	cut := projections.Present
	var hadLost bool
	h.locked(func() {
		hadLost = h.hasLostCommits(p)
		r.era, r.from = h.era(), max(1, h.answered)
		if past {
			r.from = 1 + d.Int64N(r.from)
			cut = projections.Cut{At: h.log[r.from-1].at, Position: r.from}
		}
	})
	ctx, cancel := context.WithTimeout(context.WithValue(p.ctx, caller{}, d.Int64()), projections.MaxWait)
	defer cancel()
	facts, err := p.realm(h).Sync(ctx)
	// Readers who waited for the same commit now go on one at a time.
	time.Sleep(upTo(d, time.Millisecond))
	if err == nil {
		err = p.projected.Realm(h.id).Read(ctx, facts.Mark.Position, func(reader *projections.Reader) (err error) {
			r.now = min(p.realm(h).Now(), cut.At)
			r.view, err = viewOf(reader, player.ID(id), r.now, cut)
			return err
		})
	}
	if p.ctx.Err() != nil {
		return errDown
	}
	h.locked(func() {
		switch {
		case err == nil && (r.era != h.era() || !hadLost && h.hasLostCommits(p)):
			// It may be from either side of a rewind: that came during the read, or lost
			// commits that were still on their way to the node when it asked for the head.
		case err == nil:
			r.until = min(h.head().Position, cut.Position)
			h.readings = append(h.readings, r)
		case errors.Is(err, errInconsistent) || !h.excuses(err):
			h.failf("a read of %s in realm %s: %v", id, h.id, err)
		}
	})
	return err
}

var errInconsistent = errors.New("the movements do not add up to the balance")

func viewOf(reader *projections.Reader, id player.ID, now calendar.Instant, cut projections.Cut) (v view, err error) {
	account, err := overview.PlayerAt(reader, id, now, cut)
	if errors.As(err, new(*projections.NotFoundError)) {
		return view{}, nil
	} else if err != nil {
		return v, err
	}
	v = view{Stars: account.Stars, Staked: account.Staked, Balances: fmt.Sprint(account.Balances), Level: account.Level}
	v.AwaitsStyle = account.AwaitingStyle
	if account.Activity != nil {
		v.Activity = account.Activity.ID
	}
	v.Debts = fmt.Sprint(account.Debts)
	v.Merged = account.Standing == player.Merged
	if account.Ban != nil {
		v.Ban = account.Ban.Ban
	}
	if account.Freeze != nil {
		v.Freeze = account.Freeze.Freeze
	}
	collection, err := cards.CollectionOf(reader, id, now, cut)
	free, bound := copies{}, copies{}
	for _, owned := range collection.Items {
		free.add(int64(owned.Card), owned.Copies-owned.Bound)
		bound.add(int64(owned.Card), owned.Bound)
	}
	v.Cards = fmt.Sprint(free, bound)
	if err != nil || cut != projections.Present {
		return v, err
	}
	profile, profileErr := profiles.At(reader, id, profiles.Scope{}, cut)
	v.record = record{profile.Matches, profile.Wins, profile.Losses}
	movements, err := balances.Movements(reader, id, projections.Paging{Limit: 10})
	for _, movement := range movements.Items {
		currency := balances.ParseAsset(movement.Asset).Currency
		if currency == "" {
			continue
		}
		if movement.Balance != account.Balances[currency] {
			return v, fmt.Errorf("%w at position %d", errInconsistent, movement.Position)
		}
		account.Balances[currency] -= movement.Amount
	}
	return v, errors.Join(profileErr, err)
}
