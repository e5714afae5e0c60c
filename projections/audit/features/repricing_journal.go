package features

import (
	"github.com/go-json-experiment/json"

	"starledger/aggregates/duel"
	"starledger/aggregates/exchange"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/prize"
	"starledger/aggregates/reprice"
	"starledger/aggregates/reward"
	"starledger/aggregates/ruleset"
	"starledger/projections/audit/replay"
)

// journalled has the other events that a correction looks at again, beside the start and the end of a duel.
var journalled = byType(
	func() commit.Event { return new(prize.Awarded) },
	func() commit.Event { return new(exchange.Made) },
	func() commit.Event { return new(duel.Voided) },
	func() commit.Event { return new(prize.Voided) },
	func() commit.Event { return new(exchange.Voided) },
	func() commit.Event { return new(duel.Repriced) },
	func() commit.Event { return new(reward.Repriced) },
	func() commit.Event { return new(reprice.Settled) },
	func() commit.Event { return new(player.Merge) },
	func() commit.Event { return new(limits.Reset) },
)

func byType(makers ...func() commit.Event) map[string]func() commit.Event {
	all := map[string]func() commit.Event{}
	for _, newEvent := range makers {
		all[newEvent().EventType()] = newEvent
	}
	return all
}

// The notes of duels are most of a journal, so they have only what a correction needs.
const (
	startNote = "s"
	endNote   = "e"
)

// appendEvent appends an event to a note, or returns false if no correction needs it.
func appendEvent(note table.Writer, event commit.Event) (table.Writer, bool) {
	switch e := event.(type) {
	case *duel.Started:
		return note.Text(startNote).Text(e.Duel).Text(string(e.Player)).Bool(len(e.Allowance.BlockedBy) > 0).Int(e.Allowance.MaxStars), true
	case *duel.Ended:
		note = note.Text(endNote).Text(e.Duel).Text(string(e.Player)).Text(string(e.Outcome)).Text(string(e.Rank)).Text(string(e.Axis))
		if loot := e.Loot; loot != nil {
			note = note.Int(int64(loot.Card)).Text(string(loot.Rarity)).Int(loot.Stars).Int(loot.OverCeiling)
		}
		return note, true
	}
	if journalled[event.EventType()] == nil {
		return note, false
	}
	return append(note.Text(event.EventType()), replay.AsJSON(event).Raw...), true
}

// readEvent reads what appendEvent wrote.
func readEvent(note table.Reader) commit.Event {
	switch eventType := note.Text(); eventType {
	case startNote:
		e := &duel.Started{Duel: note.Text(), Player: player.ID(note.Text())}
		if note.Bool() {
			e.Allowance.BlockedBy = []string{"a limit"}
		}
		e.Allowance.MaxStars = note.Int()
		return e
	case endNote:
		e := &duel.Ended{Duel: note.Text(), Player: player.ID(note.Text()), Outcome: duel.Outcome(note.Text())}
		e.Rank, e.Axis = ruleset.Rank(note.Text()), ruleset.Axis(note.Text())
		if note != "" {
			e.Loot = &duel.Loot{Card: ruleset.CardID(note.Int()), Rarity: ruleset.Rarity(note.Text()), Stars: note.Int(), OverCeiling: note.Int()}
		}
		return e
	default:
		event := journalled[eventType]()
		if err := json.Unmarshal([]byte(note), event); err != nil {
			replay.Fail("an earlier %s cannot be read again: %v", eventType, err)
		}
		return event
	}
}

// record writes an event into the journal, and shows it to the correction under way.
func (f *repricing) record(event commit.Event) {
	var needed bool
	f.note, needed = appendEvent(f.note[:0].Int(int64(f.At)).Int(int64(f.Version.Number)), event)
	if !needed {
		return
	}
	f.Journal.Add(f.note)
	if f.look != nil {
		f.look.follow(f.At, f.Version.Number, event)
	}
}

// lookAgain goes through the journal from an instant on, as if the corrected versions had been others.
func (f *repricing) lookAgain(since calendar.Instant) *secondLook {
	look := newSecondLook(f.corrected, f.version)
	for text := range f.Journal.All {
		note := table.Reader(text)
		if at, version := calendar.Instant(note.Int()), int(note.Int()); at >= since {
			look.follow(at, version, readEvent(note))
		}
	}
	return look
}
