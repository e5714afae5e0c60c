// Package feature is what every feature of a realm is built from: the Declaration
// that registers it, the World that it shares with the others, and the Moment that
// its decisions are given.
//
// A feature is a struct with its tables, which are not exported. Its folds alone
// change them. Its decisions read them and return events, or a *commit.Refusal.
package feature

import (
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/table"
)

// Declaration is all that a realm needs to know of a feature.
type Declaration struct {
	// Events are those that the feature owns.
	Events []Event
	// Follows folds events that other features own.
	Follows []Fold
	// Tables are the feature's whole state. They are what a snapshot saves.
	Tables []table.Saver
	// Ends has an entry for each kind of deadline or wait that the feature sets.
	Ends Ends
	// Tidy, if set, prunes the tables of what no decision needs any more. It is called every
	// table.PruneEvery commits, so that nothing waits for its player to come back.
	Tidy func()
	// AfterRestore, if set, folds a restore of the log, whose lost tail may have
	// revealed the secrets of open draws.
	AfterRestore func()
	// AfterRaise, if set, is called when the log leaves the first format, before
	// the events of the commit that raises it are folded.
	AfterRaise func()
}

// Ends decide what happens at a deadline of each kind. A thing that is cut short
// ends in the same way, with another cause.
type Ends map[Kind]func(Moment, Deadline) []commit.Event

// Event declares a type of event.
type Event struct {
	// Topic is the family that a feed's reader asks for.
	Topic string
	// ForServers lets the keys of game servers see the event. Without it, only
	// staff do.
	ForServers bool
	Fold       Fold
}

// Fold applies one type of event to the state. It needs no rules or secrets.
type Fold struct {
	// New returns an empty event of that type.
	New func() commit.Event
	// Apply returns an error for an event that no honest history has.
	Apply func(commit.Event) error
}

// eventPointer is a pointer to the event E.
type eventPointer[E any] interface {
	*E
	commit.Event
}

// Checked returns a fold that may find an invariant broken.
func Checked[E any, P eventPointer[E]](apply func(P) error) Fold {
	return Fold{
		New:   func() commit.Event { return P(new(E)) },
		Apply: func(event commit.Event) error { return apply(event.(P)) },
	}
}

// On returns a fold that cannot fail.
func On[E any, P eventPointer[E]](apply func(P)) Fold {
	return Checked(func(event P) error {
		apply(event)
		return nil
	})
}

// Ignored returns the fold of an event that no decision depends on.
func Ignored[E any, P eventPointer[E]]() Fold { return On(func(P) {}) }
