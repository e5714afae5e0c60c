package feature

import (
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/player"
)

// Wait is a limit on how long the ledger waits for word from a game server. It ends
// as a Deadline does, but has no fixed time: only the writer knows since when it has
// been listening, and what it has heard that is in no commit.
type Wait struct {
	Kind Kind
	ID   string
	// From is the earliest time that the silence can count from.
	From calendar.Instant
	For  calendar.Duration
}

// Deadline returns the wait's end, if nothing has been heard since some time.
func (w Wait) Deadline(since calendar.Instant) Deadline {
	return Deadline{At: max(w.From, since).Add(w.For), Kind: w.Kind, ID: w.ID, Cause: player.ByExpiry}
}

// Waits holds all that the ledger is waiting to hear.
type Waits struct {
	all table.Table[string, Wait]
}

func nameOf(kind Kind, id string) string { return string(kind) + " " + id }

// Set starts a wait, in place of any with the same kind and id.
func (w *Waits) Set(wait Wait) { w.all.Set(nameOf(wait.Kind, wait.ID), wait) }

// Remove ends a wait, if there is one.
func (w *Waits) Remove(kind Kind, id string) { w.all.Delete(nameOf(kind, id)) }

// All yields the waits, in order of kind and id.
func (w *Waits) All(yield func(Wait) bool) {
	w.all.All(func(_ string, wait Wait) bool { return yield(wait) })
}
