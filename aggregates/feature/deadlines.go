package feature

import (
	"encoding/binary"
	"iter"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/player"
)

// Deadline is something that the ledger must do by itself. Before it decides a command,
// the writer does all that is due of what the command touches. So no decision ever meets
// an overdue thing, however late the timer is.
type Deadline struct {
	At   calendar.Instant
	Kind Kind
	ID   string
	// Cause is player.ByExpiry, unless the thing is cut short.
	Cause player.Cause
	// By is the player on whose account it is cut short, if any.
	By player.ID
	// Rules is the rule-set version that the thing began with, or NoRules.
	Rules int
}

// Kind says what a deadline ends: a player.ActivityKind, or a feature's own word.
type Kind = player.ActivityKind

// NoRules is the version of a thing whose end needs no rule set.
const NoRules = 0

// Deadlines orders the things under way by when they end. Each of them has one, so
// these also say which rule-set versions are in use.
type Deadlines struct {
	queue table.Table[string, Deadline]
	// keys has each thing's key in the queue, by its id and then its kind.
	keys table.Table[string, string]
}

func idKey(kind Kind, id string) string { return id + " " + string(kind) }

func queueKey(d Deadline) string {
	return string(binary.BigEndian.AppendUint64(make([]byte, 0, 8), uint64(d.At))) + string(d.Kind) + " " + d.ID
}

// Set gives a thing its expiry, in place of any deadline that it had. The rule-set
// version that it began with is kept until the deadline is removed.
func (d *Deadlines) Set(kind Kind, id string, at calendar.Instant, rules int) {
	d.put(Deadline{At: at, Kind: kind, ID: id, Cause: player.ByExpiry, Rules: rules})
}

// Hasten moves a thing's deadline forward, for a cause.
func (d *Deadlines) Hasten(kind Kind, id string, to calendar.Instant, cause player.Cause) {
	d.put(Deadline{At: to, Kind: kind, ID: id, Cause: cause, Rules: d.get(kind, id).Rules})
}

func (d *Deadlines) get(kind Kind, id string) Deadline {
	key, _ := d.keys.Get(idKey(kind, id))
	deadline, _ := d.queue.Get(key)
	return deadline
}

func (d *Deadlines) put(deadline Deadline) {
	name, key := idKey(deadline.Kind, deadline.ID), queueKey(deadline)
	d.remove(name)
	d.keys.Set(name, key)
	d.queue.Set(key, deadline)
}

// Remove takes a thing's deadline away, if it has one.
func (d *Deadlines) Remove(kind Kind, id string) { d.remove(idKey(kind, id)) }

func (d *Deadlines) remove(name string) {
	if key, found := d.keys.Get(name); found {
		d.keys.Delete(name)
		d.queue.Delete(key)
	}
}

// FirstOf returns the earliest deadline of any kind that has an id.
func (d *Deadlines) FirstOf(id string) (Deadline, bool) {
	var first Earliest
	for _, key := range d.keys.Under(id + " ") {
		first.Consider(d.queue.Get(key))
	}
	return first.Deadline, first.Found
}

// Until yields the deadlines that are due at some time, in order.
func (d *Deadlines) Until(now calendar.Instant) iter.Seq[Deadline] {
	return func(yield func(Deadline) bool) {
		d.queue.All(func(_ string, deadline Deadline) bool { return deadline.At <= now && yield(deadline) })
	}
}

// First returns the earliest deadline, if there is any.
func (d *Deadlines) First() (Deadline, bool) {
	for _, first := range d.queue.All {
		return first, true
	}
	return Deadline{}, false
}

// RulesInUse returns the rule-set versions that things under way began with.
func (d *Deadlines) RulesInUse() map[int]bool {
	inUse := map[int]bool{}
	for _, deadline := range d.queue.All {
		inUse[deadline.Rules] = true
	}
	return inUse
}

// Earliest finds the first of some deadlines. Those of one instant go in the order of their kinds.
type Earliest struct {
	Deadline
	Found bool
}

// Consider takes in a deadline, if it exists.
func (e *Earliest) Consider(d Deadline, exists bool) {
	if exists && (!e.Found || d.At < e.At || d.At == e.At && d.Kind < e.Kind) {
		*e = Earliest{Deadline: d, Found: true}
	}
}
