package commands_test

import (
	"testing"
	"time"

	"starledger/commands"
)

// untilRest is longer than the keys of the last commit wait for the index.
const untilRest = time.Minute

func TestAnIdleRealmIsWokenOnlyForItsDeadline(t *testing.T) {
	inVirtualTime(t, func(t *testing.T) {
		f := start(t, t.TempDir(), "")
		time.Sleep(300 * time.Millisecond) // The deadline falls between two ticks.
		frozen := must(f.send(request("freeze", "k", `{"player":"ann","server":"hub","duration":"10m"}`)))[0]
		time.Sleep(untilRest)
		if indexed := must(f.index.Reached(t.Context())); indexed.Position != frozen.Position {
			t.Errorf("the realm rests with the index at %d", indexed.Position)
		}
		f.rounds.Store(0)
		time.Sleep(10*time.Minute - untilRest - time.Millisecond)
		early, rounds := f.Position(), f.rounds.Load()
		time.Sleep(2 * time.Millisecond)
		if early != frozen.Position || f.Position() != early+1 || rounds != 1 {
			t.Errorf("after %d rounds, the position went from %d to %d at the end of the freeze", rounds, early, f.Position())
		}
	})
}

func TestAnIdleRealmFollowsAJumpOfTheClockThatLasts(t *testing.T) {
	inVirtualTime(t, func(t *testing.T) {
		f := start(t, t.TempDir(), "")
		frozen := must(f.send(request("freeze", "k", `{"player":"ann","server":"hub","duration":"30m"}`)))[0]
		time.Sleep(untilRest)
		f.clockError.Store(int64(time.Hour))
		time.Sleep(commands.ClockSettle + 2500*time.Millisecond)
		if f.Position() != frozen.Position+1 {
			t.Errorf("the freeze has not ended at %s", f.Now())
		}
		time.Sleep(untilRest)
		f.clockError.Store(0)
		time.Sleep(commands.ClockSettle + 2*time.Second)
		if f.ClockAhead() == 0 {
			t.Error("the realm does not know that it is ahead")
		}
	})
}
