package feed

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ruleset"
	"starledger/api/admission"
)

const (
	// A page is all that a reader holds. It ends with the commit that passes pageBytes.
	pageCommits = 256
	pageBytes   = 128 << 10
	// restPerReader makes a reader that has caught up rest before it looks again,
	// for longer the more readers there are: 30 ms with 1,000. Commits then share
	// a write, and a node makes about 33,000 writes a second at most.
	restPerReader = 30 * time.Microsecond
	// restWhileAhead paces a reader whose node has loaded its realm again, and has
	// not yet come as far as the reader.
	restWhileAhead = 100 * time.Millisecond
)

// ending says why a feed ended. It is empty while the feed goes on.
type ending string

const (
	left        ending = "left"
	slow        ending = "slow"
	revoked     ending = "revoked"
	expired     ending = "expired"
	diverged    ending = "diverged"
	unavailable ending = "unavailable"
	stopping    ending = "stopping"
)

// reader is one feed.
type reader struct {
	Request
	hub  *Hub
	wire *wire
	// mark is the last commit that was sent or filtered out, and lastID the last id
	// that was sent.
	mark   commit.Mark
	lastID int64
	// silence fires when a keep-alive is due.
	silence *time.Timer
}

func (r *reader) run(ctx context.Context) ending {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// Whatever happens, the shutdown must not touch a response whose handler has returned.
	defer r.wire.shortenDeadline()
	defer context.AfterFunc(r.hub.running, func() {
		cancel()
		r.wire.shortenDeadline()
	})()
	r.silence = time.NewTimer(r.hub.limits.KeepAlive)
	defer r.silence.Stop()

	var first []byte
	if r.Announce {
		first = r.progress()
	}
	end := r.wire.open(first)
	for end == "" {
		end = r.step(ctx)
	}
	if r.hub.running.Err() != nil {
		end = stopping
	}
	r.wire.shortenDeadline()
	if end != left && end != slow {
		r.comment("end " + string(end))
	}
	return end
}

// step waits for one thing to do, and does it.
func (r *reader) step(ctx context.Context) ending {
	facts, changed := r.Source.Watch()
	switch {
	case ctx.Err() != nil:
		return left
	case !facts.Accepts(r.Sender):
		return revoked
	case r.Player != "" && r.Expired():
		return expired
	case facts.Mark == r.mark:
		return r.idle(ctx, changed)
	}
	// A filter may pass nothing for a long time.
	select {
	case <-r.silence.C:
		return r.keepAlive()
	default:
	}
	switch {
	case !r.Source.InMemory(r.mark.Position + 1):
		return r.catchUp(ctx, r.hub.storeTurns)
	case facts.Mark.Position-r.mark.Position > pageCommits:
		return r.catchUp(ctx, r.hub.memoryTurns)
	default:
		return r.deliver(ctx, r.fetch(ctx))
	}
}

// idle waits until the realm changes or ctx ends, or else sends a keep-alive.
func (r *reader) idle(ctx context.Context, changed <-chan struct{}) ending {
	select {
	case <-r.silence.C:
		return r.keepAlive()
	case <-changed:
	case <-ctx.Done():
	}
	return ""
}

// catchUp fetches the next page in the key's turn, and sends it once the turn is over.
func (r *reader) catchUp(ctx context.Context, turns *admission.Turns) ending {
	var next page
	end := r.keepAliveDuring(ctx, func(ctx context.Context) {
		if done, ok := turns.Take(ctx, admission.Tenant{Realm: r.Source.ID(), Key: r.Tenant()}); ok {
			defer done()
			next = r.fetch(ctx)
		}
	})
	if end != "" {
		return end
	}
	return r.deliver(ctx, next)
}

// keepAliveDuring runs work, which must not write to the reader, and cancels it if the
// feed ends. Another goroutine sends the keep-alives. So the work keeps its place in a
// queue, and never holds a turn while a write to a slow reader blocks.
func (r *reader) keepAliveDuring(ctx context.Context, work func(context.Context)) (end ending) {
	ctx, cancel := context.WithCancel(ctx)
	ended := make(chan ending)
	go func() {
		var end ending
		for end == "" && ctx.Err() == nil {
			end = r.idle(ctx, nil)
		}
		cancel()
		ended <- end
	}()
	defer func() {
		cancel()
		end = <-ended
	}()
	work(ctx)
	return ""
}

// keepAlive ends a feed whose node is cut off, since a keep-alive would tell the
// reader that nothing has happened.
func (r *reader) keepAlive() ending {
	if r.Unavailable() {
		return unavailable
	}
	return r.comment("keep-alive")
}

// comment sends a comment line, and moves the reader's id past what was filtered out.
func (r *reader) comment(text string) ending {
	line := []byte(": " + text + "\n")
	if r.mark.Position == r.lastID {
		return r.send(line, []byte("\n"))
	}
	r.lastID = r.mark.Position
	return r.send(line, r.progress())
}

// progress sets the id that a reader resumes from. Having no data, it is no event.
func (r *reader) progress() []byte {
	return fmt.Appendf(nil, ": hash %s\nid: %d\n\n", r.mark.Hash, r.mark.Position)
}

func (r *reader) send(texts ...[]byte) ending {
	end := r.wire.send(texts...)
	r.silence.Reset(r.hub.limits.KeepAlive)
	return end
}

// page is the next commits that pass a reader's filter.
type page struct {
	texts [][]byte
	// mark is the last commit that was looked at, and lastID the last that passed.
	mark   commit.Mark
	lastID int64
	err    error
}

// fetch reads the page after the reader's mark. It changes nothing in the reader.
func (r *reader) fetch(ctx context.Context) page {
	commits, err := r.Source.Since(ctx, r.mark, pageCommits)
	facts, _ := r.Source.Watch()
	next := page{mark: r.mark, err: err}
	for i, size := 0, 0; i < len(commits) && size < pageBytes; i++ {
		f, err := r.frameOf(commits[i], facts.Rulebook.Known)
		if err != nil {
			return page{err: err}
		}
		next.mark = commits[i].Mark()
		if f != nil && r.Filter.passes(f) {
			next.texts = append(next.texts, f.text)
			next.lastID = next.mark.Position
			size += len(f.text)
		}
	}
	return next
}

// frameOf returns a commit as the reader gets it, or nil if a player gets none of it.
func (r *reader) frameOf(c *commit.Commit, known ruleset.Known) (*frame, error) {
	shared, err := r.hub.frames.of(c, r.Staff, known)
	switch {
	case err != nil || r.Player == "":
		return shared, err
	case slices.Contains(shared.players, r.Player):
		return encodeForPlayer(c, r.Player, known)
	}
	return nil, nil
}

// deliver sends a page, and rests if there is no more to send.
func (r *reader) deliver(ctx context.Context, next page) ending {
	// These facts are at least as new as the page, so a key gets nothing that was
	// committed after its revocation.
	facts, _ := r.Source.Watch()
	switch {
	case ctx.Err() != nil:
		return left
	case errors.Is(next.err, commit.ErrDiverged):
		return diverged
	case next.err != nil:
		r.hub.logger.Warn("a feed ends, since its commits cannot be read",
			"realm", r.Source.ID(), "after", r.mark.Position, "error", next.err)
		return unavailable
	case !facts.Accepts(r.Sender):
		return revoked
	case r.Player != "" && r.Expired():
		return expired
	}
	stuck := next.mark == r.mark
	r.mark = next.mark
	if len(next.texts) > 0 {
		r.lastID = next.lastID
		if end := r.send(next.texts...); end != "" {
			return end
		}
	}
	switch {
	case stuck:
		time.Sleep(restWhileAhead)
	case r.mark == facts.Mark:
		time.Sleep(time.Duration(r.hub.readers.Load()) * restPerReader)
	}
	return ""
}
