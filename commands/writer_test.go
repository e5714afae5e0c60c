package commands_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"starledger/aggregates/kernel/commit"
	"starledger/commands"
	"starledger/commands/catalogue"
)

func TestWhatQueuesDuringAWriteGoesIntoTheNextAndNothingShowsBefore(t *testing.T) {
	f := start(t, t.TempDir(), "")
	sizes, release := f.holdAppends()
	var answered atomic.Int64
	var senders sync.WaitGroup
	send := func(key string) {
		senders.Go(func() {
			must(f.send(grant(key)))
			answered.Add(1)
		})
	}
	send("first")
	<-sizes
	send("first")
	for i := range 20 {
		send(fmt.Sprint(i))
	}
	f.until("all are queued", func() bool { return f.Queued() == 22 })
	if seen := must(f.Since(t.Context(), f.Facts().Mark, 10)); answered.Load() > 0 || f.Position() != 2 || len(seen) > 0 {
		t.Errorf("before the write: %d answers, position %d, %d commits shown", answered.Load(), f.Position(), len(seen))
	}
	release()
	senders.Wait()
	// The last sender may have been counted just before it entered the queue.
	if size := <-sizes; size < 19 || f.Position() != 23 {
		t.Errorf("the second append had %d commits, and the position is %d", size, f.Position())
	}
}

func TestMoreSendersThanTheChannelHoldsWaitOrGiveUp(t *testing.T) {
	// The next group takes half of them.
	const patient = 2500
	inVirtualTime(t, func(t *testing.T) {
		f := start(t, t.TempDir(), "")
		_, release := f.holdAppends()
		var senders sync.WaitGroup
		for i := range patient {
			senders.Go(func() { must(f.send(grant(fmt.Sprint(i)))) })
			if i == 0 {
				synctest.Wait() // Its append holds up the rest.
			}
		}
		synctest.Wait()
		hasty, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := f.Submit(hasty, commit.SenderRoot, []*catalogue.Request{grant("hasty")})
		if !errors.As(err, new(*commands.UnavailableError)) || f.Queued() != patient {
			t.Errorf("one who gave up got %v, and %d are queued", err, f.Queued())
		}
		release()
		senders.Wait()
		f.balance("hasty", patient+1)
	})
}

// sendDuringAnAppend has one grant wait in its append, and another decided meanwhile. Each
// append ends as the test says: with nil it is made.
func (f *fixture) sendDuringAnAppend() (ends chan error, first, second chan error) {
	ends = make(chan error)
	f.log.wrap(func(_ []commit.Record, appendThem func() error) error {
		if err := <-ends; err != nil {
			return err
		}
		return appendThem()
	})
	send := func(key string) chan error {
		outcome := make(chan error, 1)
		go func() {
			_, err := f.send(grant(key))
			outcome <- err
		}()
		synctest.Wait()
		return outcome
	}
	return ends, send("first"), send("second")
}

func TestACommandThatIsDecidedDuringAnAppendShowsOnlyAfterItsOwn(t *testing.T) {
	inVirtualTime(t, func(t *testing.T) {
		f := start(t, t.TempDir(), "")
		ends, first, second := f.sendDuringAnAppend()
		decidedAt := f.Now()
		time.Sleep(100 * time.Millisecond)
		ends <- nil
		must(0, <-first)
		synctest.Wait()
		if shown := must(f.Since(t.Context(), f.Facts().Mark, 10)); len(second) > 0 || f.Position() != 3 || len(shown) > 0 {
			t.Errorf("after the first append: %d answers to the second, position %d, %d commits beyond", len(second), f.Position(), len(shown))
		}
		close(ends)
		must(0, <-second)
		if answer := f.balance("second", 2); answer.At != decidedAt {
			t.Errorf("the second was decided at %s, and not during the first's append at %s", answer.At, decidedAt)
		}
	})
}

func TestWhenAnAppendFailsSoDoesWhatWasDecidedDuringIt(t *testing.T) {
	inVirtualTime(t, func(t *testing.T) {
		f := start(t, t.TempDir(), "")
		ends, first, second := f.sendDuringAnAppend()
		ends <- context.DeadlineExceeded
		ends <- context.DeadlineExceeded
		for _, err := range []error{<-first, <-second} {
			if !errors.As(err, new(*commands.UnavailableError)) {
				t.Errorf("while the log is away, a command gives %v", err)
			}
		}
		close(ends)
		f.until("both are stored", func() bool { return f.Position() == 4 })
		if !f.balance("first", 1).Replayed || !f.balance("second", 2).Replayed {
			t.Error("a command was decided twice")
		}
	})
}

func TestAfterAConflictWhatWasDecidedDuringTheAppendIsDecidedAgain(t *testing.T) {
	inVirtualTime(t, func(t *testing.T) {
		f := start(t, t.TempDir(), "")
		ends, first, second := f.sendDuringAnAppend()
		ends <- commands.ErrConflict
		close(ends)
		must(0, errors.Join(<-first, <-second))
		f.balance("third", 3)
	})
}

func TestAPanicInAnAppendHaltsOnlyItsRealm(t *testing.T) {
	f := start(t, t.TempDir(), "")
	f.log.wrap(func([]commit.Record, func() error) error { panic("in the log") })
	if _, err := f.send(grant("k")); !errors.As(err, new(*commands.UnavailableError)) {
		t.Errorf("the command gives %v", err)
	}
	f.until("the realm halts", f.Halted)
}

func TestAnAppendWithAnUnknownOutcomeIsStoredOnce(t *testing.T) {
	for _, lands := range []bool{true, false} {
		f := start(t, t.TempDir(), "")
		fail := func(_ []commit.Record, appendThem func() error) error {
			if lands {
				must(0, appendThem())
			}
			return context.DeadlineExceeded
		}
		f.log.wrap(func(records []commit.Record, appendThem func() error) error {
			f.log.around.Store(nil)
			return fail(records, appendThem)
		})
		f.balance("once", 1)

		f.log.wrap(fail)
		for _, key := range []string{"unknown", "never decided"} {
			if _, err := f.send(grant(key)); !errors.As(err, new(*commands.UnavailableError)) {
				t.Fatalf("while the log is away, %s gives %v", key, err)
			}
		}
		f.log.around.Store(nil)
		f.until("the realm recovers", func() bool { return f.Fault() == nil })
		if !f.balance("unknown", 2).Replayed || f.balance("never decided", 3).Replayed {
			t.Error("only the first of the two was recorded")
		}
	}
}

func TestAWriterThatLostTheFenceForgetsWhatItDecided(t *testing.T) {
	shared := t.TempDir()
	old := start(t, shared, "http://old")
	next := start(t, shared, "http://next")
	if _, err := next.send(grant("k")); !errors.As(err, new(*commands.NotWriterError)) {
		t.Fatalf("a follower answers with %v", err)
	}

	sizes, release := old.holdAppends()
	outcome := make(chan error)
	go func() {
		_, err := old.send(grant("lost"), grant("k"))
		outcome <- err
	}()
	<-sizes
	must(0, next.TakeOver(t.Context(), old.node.Self()))
	next.balance("k", 1)
	release()
	if moved, ok := errors.AsType[*commands.NotWriterError](<-outcome); !ok || moved.Writer != next.node.Self() {
		t.Fatalf("the deposed writer answers with %v", moved)
	}

	must(0, next.HandOver(t.Context(), old.node.Self()))
	old.until("it writes again", old.Writing)
	if !old.balance("k", 1).Replayed || old.balance("lost", 2).Replayed {
		t.Error("the keys are not as the log has them")
	}
}

func TestAnIdleWriterThatWasDeposedReadsNothingStale(t *testing.T) {
	shared := t.TempDir()
	old, next := start(t, shared, "http://old"), start(t, shared, "http://next")
	must(0, next.TakeOver(t.Context(), old.node.Self()))
	answer := next.balance("k", 1)
	if facts := must(old.Sync(t.Context())); facts.Mark.Position < answer.Position || old.Writing() {
		t.Errorf("the old writer is at %d of %d, writing: %t", facts.Mark.Position, answer.Position, old.Writing())
	}
}

func TestAPanicInADecisionFailsOnlyThatCommand(t *testing.T) {
	f := start(t, t.TempDir(), "")
	duel := request("start-duel", "duel", `{"player":"ann","opponent":1,"kind":"free"}`)
	f.secrets.armed.Store(true)
	answers := must(f.send(grant("a"), duel, grant("b")))
	if answers[1].Err == nil || answers[0].Position != 3 || answers[2].Position != 4 {
		t.Fatalf("the answers are %+v", answers)
	}
	f.secrets.armed.Store(false)
	if again := must(f.send(duel))[0]; again.Err != nil || again.Replayed || again.Refusal != nil {
		t.Errorf("the same key then gives %+v", again)
	}
}

func TestAFullQueueRefusesAndThenRecovers(t *testing.T) {
	f := start(t, t.TempDir(), "")
	same := make([]*catalogue.Request, commands.MaxQueued)
	same[0] = grant("k")
	for i := range same {
		same[i] = same[0]
	}
	sizes, release := f.holdAppends()
	var sender sync.WaitGroup
	sender.Go(func() { must(f.send(same...)) })
	<-sizes
	if _, err := f.send(grant("more")); !errors.Is(err, commands.ErrOverloaded) {
		t.Errorf("one command more gives %v", err)
	}
	release()
	sender.Wait()
	f.balance("more", 2)
}
