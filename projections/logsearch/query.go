package logsearch

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"starledger/aggregates/kernel/commit"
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
}

func newMatcher(q Query) (*matcher, error) {
	m := &matcher{
		Query:    q,
		inHeader: quoted(q.Command, q.Key, q.Sender),
		inEvents: quoted(string(q.Player), string(q.Server), string(q.Refusal), q.ID),
	}
	for _, value := range slices.Concat(m.inHeader, m.inEvents) {
		m.texts = append(m.texts, string(value))
	}
	if q.Type == "" {
		return m, nil
	}
	for _, event := range realm.Events {
		name, _, _ := strings.Cut(event.EventType(), ".")
		if strings.EqualFold(q.Type, name) || strings.EqualFold(q.Type, event.EventType()) {
			m.types = append(m.types, event.EventType())
			m.texts = append(m.texts, `"`+name+".")
		}
	}
	if len(m.types) == 0 {
		return nil, projections.Invalid("type: no event is called %q; there are %s", q.Type, strings.Join(EventNames(), ", "))
	}
	return m, nil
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
	for _, value := range m.inEvents {
		if !slices.ContainsFunc(record.Events, func(e commit.StoredEvent) bool { return bytes.Contains(e.Data, value) }) {
			return false
		}
	}
	return m.types == nil ||
		slices.ContainsFunc(record.Events, func(e commit.StoredEvent) bool { return slices.Contains(m.types, e.Type) })
}

// match returns a record's entry, or nil if it does not meet the query.
func (m *matcher) match(record commit.Record) (*LogEntry, error) {
	if !m.mayMatch(record) {
		return nil, nil
	}
	c, err := realm.Open(record)
	if err != nil {
		return nil, err
	}
	entry := entryOf(c, record)
	if is(m.Command, entry.Command) && is(m.Key, entry.Key) && is(m.Sender, entry.Sender) && is(m.Refusal, entry.Refusal) &&
		among(m.Player, entry.Players) && among(m.Server, entry.Servers) {
		return &entry, nil
	}
	return nil, nil
}

func is[T ~string](wanted, found T) bool { return wanted == "" || wanted == found }

func among[T ~string](wanted T, found []T) bool {
	return wanted == "" || slices.Contains(found, wanted)
}
