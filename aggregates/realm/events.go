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

// Events has an empty value of every event that a log can hold.
var Events = []commit.Event{
	&Created{},
	&WriterElected{},
	&ClockMoved{},
	&commit.Refusal{},
	&rulebook.Published{},
	&access.KeyCreated{},
	&access.KeyRevoked{},
	&player.Registered{},
	&player.Named{},
	&starter.Dealt{},
	&books.Moved{},
	&duel.Started{},
	&duel.Ended{},
}

var eventTypes = func() map[string]reflect.Type {
	types := make(map[string]reflect.Type, len(Events))
	for _, event := range Events {
		types[event.EventType()] = reflect.TypeOf(event).Elem()
	}
	return types
}()

// Open checks and decodes a stored commit.
func Open(record commit.Record) (*commit.Commit, error) {
	return commit.Open(record, func(eventType string) commit.Event {
		t, known := eventTypes[eventType]
		if !known {
			return nil
		}
		return reflect.New(t).Interface().(commit.Event)
	})
}
