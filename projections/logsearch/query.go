package logsearch

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/personal"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/aggregates/realm"
	"starledger/projections"
)

// Query says which commits a search wants. A commit must meet every field that is set.
type Query struct {
	Player player.ID
	Server presence.Server
	// Type is an event type, with or without its version.
	Type    string
	Command string
	Key     string
	Sender  string
	Refusal commit.Code
	// ID is any text that an event has as a whole value.
	ID string
	projections.Period
	OldestFirst bool
}

// matcher tells the commits that meet a query, apart from its times and positions.
type matcher struct {
	Query
	types []string
	// The JSON that the stored header, and some event, must hold. Looking for it
	// spares most commits from being decoded.
	inHeader, inEvents [][]byte
	// texts are all of those, and the start of the type.
	texts []string
	// id is the JSON of the query's ID, if it has one. A stored line lacks it if it is personal
	// data, so every candidate must then be opened.
	id            [][]byte
	idMayBeSealed bool
}

var addressHash = regexp.MustCompile(`^[0-9a-f]{32}$`)

func newMatcher(q Query) (*matcher, error) {
	m := &matcher{
		Query:         q,
		inHeader:      quoted(q.Command, q.Key, q.Sender),
		inEvents:      quoted(string(q.Player), string(q.Server), string(q.Refusal)),
		id:            quoted(q.ID),
		idMayBeSealed: addressHash.MatchString(q.ID),
	}
	if err := m.findTypes(); err != nil {
		return nil, err
	}
	if !m.idMayBeSealed {
		m.inEvents = append(m.inEvents, m.id...)
	}
	for _, value := range slices.Concat(m.inHeader, m.inEvents) {
		m.texts = append(m.texts, string(value))
	}
	return m, nil
}

// findTypes looks the query's type of event up, if it has one.
func (m *matcher) findTypes() error {
	if m.Type == "" {
		return nil
	}
	for _, event := range realm.Events {
		name, _, _ := strings.Cut(event.EventType(), ".")
		if strings.EqualFold(m.Type, name) || strings.EqualFold(m.Type, event.EventType()) {
			_, isPersonal := event.(personal.Event)
			m.idMayBeSealed = m.idMayBeSealed || isPersonal
			m.types = append(m.types, event.EventType())
			m.texts = append(m.texts, `"`+name+".")
		}
	}
	if len(m.types) == 0 {
		return projections.Invalid("type: no event is called %q; there are %s", m.Type, strings.Join(EventNames(), ", "))
	}
	return nil
}

// EventNames returns every event type without its version, in order.
func EventNames() (names []string) {
	for _, event := range realm.Events {
		name, _, _ := strings.Cut(event.EventType(), ".")
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func quoted(texts ...string) (values [][]byte) {
	for _, text := range texts {
		if text != "" {
			value, _ := jsontext.AppendQuote(nil, text) // Broken UTF-8 is mended, and then matches nothing.
			values = append(values, value)
		}
	}
	return values
}

// mayMatch is false for most records that do not match, and for none that does.
func (m *matcher) mayMatch(record commit.Record) bool {
	for _, value := range m.inHeader {
		if !bytes.Contains(record.Header, value) {
			return false
		}
	}
	isWanted := func(e commit.StoredEvent) bool { return slices.Contains(m.types, e.Type) }
	return haveAll(record.Events, m.inEvents) &&
		(m.types == nil || slices.ContainsFunc(record.Events, isWanted))
}

// haveAll reports whether each of some values is in one of the events.
func haveAll(events []commit.StoredEvent, values [][]byte) bool {
	for _, value := range values {
		if !slices.ContainsFunc(events, func(e commit.StoredEvent) bool { return bytes.Contains(e.Data, value) }) {
			return false
		}
	}
	return true
}

// matches reports whether the entry of a record that may match meets the query.
func (m *matcher) matches(entry LogEntry) bool {
	return is(m.Command, entry.Command) && is(m.Key, entry.Key) && is(m.Sender, entry.Sender) && is(m.Refusal, entry.Refusal) &&
		among(m.Player, entry.Players) && among(m.Server, entry.Servers) && haveAll(entry.Events, m.id)
}

func is[T ~string](wanted, found T) bool { return wanted == "" || wanted == found }

func among[T ~string](wanted T, found []T) bool {
	return wanted == "" || slices.Contains(found, wanted)
}
