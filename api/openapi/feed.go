package openapi

import (
	"net/http"
	"reflect"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
	"starledger/api/feed"
	"starledger/commands/catalogue"
	"starledger/docs"
)

const staffOnly = " For staff only."

func (d document) addFeed() {
	op := d.add(Route{
		ID: "follow-feed", Method: http.MethodGet, Path: RealmPath + "/feed", Tag: "reads", Access: KeyOrToken,
		Summary: "Follow the commits as server-sent events",
		Description: "Each event's id is a commit's position, and its data is the commit. " +
			"Without a position, the feed starts after the last commit.",
		AnswerDescription: "A stream that stays open. The schema is that of each event's data.",
	})
	op.Parameters = append(op.Parameters, d.feedParams()...)
	op.Responses["200"].Content[feed.ContentType] = &huma.MediaType{Schema: d.schema(reflect.TypeFor[feed.FeedCommit]())}

	union := d.named(reflect.TypeFor[feed.FeedEvent]())
	union.Description = "One event of a commit. A later release may add types, so skip an event whose type you do not know."
	union.Discriminator = &huma.Discriminator{PropertyName: "type", Mapping: map[string]string{}}
	meanings := docs.Events()
	for _, event := range realm.Events {
		ref := d.addEvent(event, meanings[event.EventType()])
		union.OneOf = append(union.OneOf, &huma.Schema{Ref: ref})
		union.Discriminator.Mapping[event.EventType()] = ref
	}
}

func (d document) feedParams() []*huma.Param {
	position := &huma.Schema{Type: huma.TypeInteger, Format: "int64", Minimum: new(0.0)}
	topic := &huma.Schema{Type: huma.TypeString}
	for _, known := range realm.Topics {
		topic.Enum = append(topic.Enum, known.Name)
	}
	return []*huma.Param{
		{Name: feed.LastEventIDHeader, In: "header", Schema: position, Description: "Resume after this position. It wins over after."},
		{Name: "after", In: "query", Schema: position, Description: "Start after this position; 0 gives the whole log."},
		{
			Name: "hash", In: "query", Description: "Refuse to start unless the commit at after has this hash.",
			Schema: d.schema(reflect.TypeFor[commit.Hash]()),
		},
		{
			Name: "topic", In: "query", Description: "Only commits with an event of one of these topics.",
			Schema: &huma.Schema{Type: huma.TypeArray, Items: topic},
		},
		{
			Name: "player", In: "query", Description: "Only commits that name one of these players.",
			Schema: &huma.Schema{Type: huma.TypeArray, Items: d.schema(reflect.TypeFor[player.ID]()), MaxItems: new(feed.MaxFilterPlayers)},
		},
	}
}

// addEvent adds the schemas of one type of event, such as DuelStartedEvent and its
// data DuelStarted, and returns the reference to the first.
func (d document) addEvent(event commit.Event, meaning string) string {
	if !realm.ShownToServers(event) {
		meaning += staffOnly
	}
	d.markStaffFields(event)
	only := func(value, description string) *huma.Schema {
		return &huma.Schema{Type: huma.TypeString, Enum: []any{value}, Description: description}
	}
	name := eventName(event) + "Event"
	d.Components.Schemas.Map()[name] = &huma.Schema{
		Type: huma.TypeObject, Description: meaning, Required: []string{"type", "topic", "data"},
		Properties: map[string]*huma.Schema{
			"type":  only(event.EventType(), "The event's name and version."),
			"topic": only(realm.TopicOf(event).Name, "The topic that a filter finds the event under."),
			"data":  d.field(reflect.TypeOf(event), "What happened."),
		},
	}
	return catalogue.SchemaPrefix + name
}

// markStaffFields makes optional the fields of an event that game servers are not sent.
func (d document) markStaffFields(event commit.Event) {
	whole := d.named(reflect.TypeOf(event))
	shown := huma.SchemaFromType(d.Components.Schemas, reflect.TypeOf(feed.ForServers(event)))
	for name, property := range whole.Properties {
		if shown.Properties[name] == nil {
			property.Description += staffOnly
			whole.Required = slices.DeleteFunc(whole.Required, func(required string) bool { return required == name })
		}
	}
}
