package realm

import (
	"reflect"

	"starledger/aggregates/access"
	"starledger/aggregates/books"
	"starledger/aggregates/commit"
	"starledger/aggregates/duel"
	"starledger/aggregates/player"
	"starledger/aggregates/rulebook"
	"starledger/aggregates/starter"
)

// Topic is a family of events.
type Topic struct {
	Name string
	// Events has an empty value of each.
	Events []commit.Event
	// StaffOnly events hold hashes of keys or addresses, which only admins and
	// auditors may see.
	StaffOnly bool
}

// Topics sorts every event that a log can hold.
var Topics = []Topic{
	{Name: "realm", Events: []commit.Event{&Created{}, &WriterElected{}, &ClockMoved{}}},
	{Name: "refusals", Events: []commit.Event{&commit.Refusal{}}},
	{Name: "rules", Events: []commit.Event{&rulebook.Published{}}},
	{Name: "keys", StaffOnly: true, Events: []commit.Event{&access.KeyCreated{}, &access.KeyRevoked{}}},
	{Name: "players", Events: []commit.Event{&player.Registered{}, &player.Named{}, &starter.Dealt{}}},
	{Name: "books", Events: []commit.Event{&books.Moved{}}},
	{Name: "duels", Events: []commit.Event{&duel.Started{}, &duel.Ended{}}},
}

// Events has an empty value of every event.
var Events []commit.Event

type eventKind struct {
	topic *Topic
	shape reflect.Type
}

var eventKinds = map[string]eventKind{}

func init() {
	for i, topic := range Topics {
		for _, event := range topic.Events {
			Events = append(Events, event)
			eventKinds[event.EventType()] = eventKind{topic: &Topics[i], shape: reflect.TypeOf(event).Elem()}
		}
	}
}

// TopicOf returns an event's topic.
func TopicOf(event commit.Event) *Topic { return eventKinds[event.EventType()].topic }

// Open checks and decodes a stored commit.
func Open(record commit.Record) (*commit.Commit, error) {
	return commit.Open(record, func(eventType string) commit.Event {
		kind, known := eventKinds[eventType]
		if !known {
			return nil
		}
		return reflect.New(kind.shape).Interface().(commit.Event)
	})
}
