package replay

import (
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/projections/audit/claims"
)

// Commit is the commit under replay. A feature reads the sender's choices from
// it, and ticks off each event that it can account for.
type Commit struct {
	*commit.Header
	// Version is the rule set in force. Before the first, it is empty.
	Version *Version
	// Movements are those that the log recorded.
	Movements []ledger.Movement
	Claims    *claims.Set
	// rest are the other events, as far as nothing has called for them yet.
	rest []commit.Event
	// began is the version of the thing under way that the commit continues, if any.
	began int
}

func (c *Commit) load(next *commit.Commit) {
	*c = Commit{Header: &next.Header, Version: c.Version, Movements: c.Movements[:0], Claims: c.Claims, rest: c.rest[:0]}
	for _, event := range next.Events {
		if moved, ok := event.(ledger.Movement); ok {
			c.Movements = append(c.Movements, moved)
		} else {
			c.rest = append(c.rest, event)
		}
	}
}

// Untaken returns the events, other than movements, that nothing has called for yet. The caller must not change them.
func (c *Commit) Untaken() []commit.Event { return c.rest }

func typeOf[P commit.Event]() string { return (*new(P)).EventType() }

func indexOf[P commit.Event](c *Commit) int {
	for i, event := range c.rest {
		if _, is := event.(P); is {
			return i
		}
	}
	return -1
}

// Has reports whether the commit has an event of a type left.
func Has[P commit.Event](c *Commit) bool { return indexOf[P](c) >= 0 }

// Peek returns the commit's next event of a type, for the choices that it records.
func Peek[P commit.Event](c *Commit) P {
	i := indexOf[P](c)
	if i < 0 {
		Fail("this %s lacks the event %s", c.Command, typeOf[P]())
	}
	return c.rest[i].(P)
}

// Take is Peek, and ticks the event off. It is for an event whose fields the
// caller checks, or that are all free choices.
func Take[P commit.Event](c *Commit) P {
	event, i := Peek[P](c), indexOf[P](c)
	c.rest = slices.Delete(c.rest, i, i+1)
	return event
}

// Emit ticks off the commit's next event of a type, which must be the one that is due.
func Emit[P commit.Event](c *Commit, due P) { Expect(due.EventType(), Take[P](c), due) }

// Answered fails unless a field of the caller's answer is the JSON that is due.
func (c *Commit) Answered(field, due string) {
	if got := gjson.GetBytes(c.Result, field); got.Raw != due {
		Fail("the caller was answered %.200s as %s, but the events say %.200s", shown(got), field, due)
	}
}

// NeedsSecondFormat fails unless the commit has a format at which the first release stops.
func (c *Commit) NeedsSecondFormat(subject string) {
	if c.Format == commit.FirstFormat {
		Fail("it has format %d, but %s needs format 2", c.Format, subject)
	}
}

// DecidedUnder lets the header name a version that the commit itself replaces.
func (c *Commit) DecidedUnder(v *Version) { c.began = v.Number }

// UsesID notes an id that nothing else may ever have.
func (c *Commit) UsesID(id string) {
	if id == "" {
		Fail("this %s has an empty id", c.Command)
	}
	c.Claims.Add(claims.UsesID, id, c.Position, 0)
}

// Numbered returns the id of something that is named after its commit.
func (c *Commit) Numbered(kind string) string { return kind + "-" + strconv.FormatInt(c.Position, 10) }
