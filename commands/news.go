package commands

import "time"

// news is all that waited for the runner when it woke. A select picks among
// ready channels at random. Taking them all lets the runner act in a fixed order,
// so that the same inputs at the same times always give the same log.
type news struct {
	first *submission
	doubt doubt
	usurp string
	tick  time.Time
}

// gather adds what else is ready to the news that woke the runner.
func (r *runner) gather(n *news) {
	poll(r.queue, &n.first)
	poll(r.doubt, &n.doubt)
	poll(r.usurp, &n.usurp)
	if poll(r.housekeeping.C, &n.tick); !n.tick.IsZero() {
		r.tail.age()
	}
}

// poll receives a value that is waiting, unless there is one already.
func poll[T comparable](channel <-chan T, into *T) {
	if *into == *new(T) {
		select {
		case *into = <-channel:
		default:
		}
	}
}

// turnAway sends the waiting submissions round again.
func (r *runner) turnAway(n news) {
	if n.first != nil {
		r.finish(n.first, errRetry)
		r.drain(errRetry)
	}
}
