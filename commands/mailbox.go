package commands

import (
	"sync"
)

// messages are what other goroutines have told a runner since it last looked.
type messages struct {
	// head is the furthest position that the store has reported.
	head int64
	// recheck asks the runner to compare its state with the log.
	recheck bool
	// takeOverFrom names a writer that seems to be gone.
	takeOverFrom string
	// halt is why the realm must halt.
	halt error
}

// mailbox gathers messages without ever blocking their sender or losing one.
type mailbox struct {
	mu      sync.Mutex
	waiting messages
	// filled holds a token while there may be messages.
	filled chan struct{}
}

func (m *mailbox) post(add func(*messages)) {
	m.mu.Lock()
	add(&m.waiting)
	m.mu.Unlock()
	select {
	case m.filled <- struct{}{}:
	default:
	}
}

func (m *mailbox) take() messages {
	m.mu.Lock()
	defer m.mu.Unlock()
	taken := m.waiting
	m.waiting = messages{}
	return taken
}

// requestHalt halts the realm on this node, whether it is busy or idle.
func (r *Realm) requestHalt(cause error) {
	r.mailbox.post(func(m *messages) { m.halt = cause })
}

// inputs are all that waited for the runner when it woke. A select picks among
// ready channels at random. Taking them all lets the runner act in a fixed order,
// so that the same inputs at the same times always give the same log.
type inputs struct {
	messages
	first  *submission
	ticked bool
}

// gather adds what else is ready to the input that woke the runner.
func (r *runner) gather(in *inputs) {
	r.rest.Store(nil)
	if in.first == nil && len(r.queue) > 0 {
		in.first = <-r.queue
	}
	select {
	case <-r.mailbox.filled:
	default:
	}
	in.messages = r.mailbox.take()
	if in.halt != nil {
		r.haltCause = in.halt
	}
	select {
	case <-r.ticks:
		in.ticked = true
	default:
	}
	if in.ticked {
		r.tail.age()
		r.ageReadings()
		r.checkClock()
	}
}

// turnAway sends the waiting submissions round again.
func (r *runner) turnAway(in inputs) {
	if in.first != nil {
		r.finish(in.first, errRetry)
		r.drain(errRetry)
	}
}
