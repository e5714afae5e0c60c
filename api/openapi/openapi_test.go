package openapi_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"starledger/aggregates/realm"
	"starledger/api"
	"starledger/commands/catalogue"
	"starledger/docs"
)

func document(t *testing.T) gjson.Result {
	t.Helper()
	text, err := api.OpenAPI()
	if err != nil {
		t.Fatal(err)
	}
	return gjson.ParseBytes(text)
}

// undescribed returns the paths of the fields and parameters whose description is not a sentence.
func undescribed(at string, node gjson.Result) (paths []string) {
	check := func(name string, field gjson.Result) {
		// A remark that the builder adds to a missing description starts with a space.
		if text := field.Get("description").Str; !strings.HasSuffix(text, ".") || strings.HasPrefix(text, " ") {
			paths = append(paths, at+" "+name)
		}
	}
	if !node.IsObject() && !node.IsArray() {
		return nil
	}
	for name, field := range node.Get("properties").ForEach {
		check(name.Str, field)
	}
	for _, param := range node.Get("parameters").Array() {
		check(param.Get("name").Str, param)
	}
	for name, child := range node.ForEach {
		paths = append(paths, undescribed(at+" "+name.String(), child)...)
	}
	return paths
}

func TestEveryFieldIsDescribed(t *testing.T) {
	for _, path := range undescribed("", document(t)) {
		t.Errorf("%s needs a doc tag that ends with a full stop", path)
	}
}

func TestAFieldWithoutADescriptionIsNoticed(t *testing.T) {
	got := undescribed("", gjson.Parse(`{
		"get": {"parameters": [{"name": "limit"}, {"name": "cursor", "description": "Where to go on."}]},
		"Duel": {"properties": {"rank": {}, "loot": {"description": "What it gave.", "properties": {"key": {"description": " For staff."}}}}}
	}`))
	if want := []string{" get limit", " Duel rank", " Duel properties loot key"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEveryCommandHasAValidExampleAndExplainsItsRefusals(t *testing.T) {
	paths := document(t).Get("paths").Map()
	for _, command := range catalogue.Commands {
		operation := paths["/v1/realms/{realm}/commands/"+command.Name].Get("post")
		example := operation.Get("requestBody.content.application/json.example").Raw
		if _, err := command.Parse("key", []byte(example)); err != nil {
			t.Errorf("the example of %s: %v", command.Name, err)
		}
		refused := operation.Get("responses.409")
		for _, code := range command.Refusals {
			meaning := refused.Get(`x-refusals.#(code=="` + string(code) + `").meaning`).Str
			if meaning == "" || !strings.Contains(refused.Get("description").Str, meaning) {
				t.Errorf("%s does not explain %s; give it a row in docs/refusals.md", command.Name, code)
			}
		}
	}
}

func TestEveryEventIsTypedAndExplained(t *testing.T) {
	schemas := document(t).Get("components.schemas").Map()
	mapping := schemas["FeedEvent"].Get("discriminator.mapping").Map()
	var types []string
	for _, event := range realm.Events {
		types = append(types, event.EventType())
		schema := schemas[strings.TrimPrefix(mapping[event.EventType()].Str, catalogue.SchemaPrefix)]
		if schema.Get("properties.type.enum.0").Str != event.EventType() || schema.Get("properties.data.$ref").Str == "" {
			t.Errorf("%s has the schema %s", event.EventType(), schema.Raw)
		}
	}
	slices.Sort(types)
	if listed := slices.Sorted(maps.Keys(docs.Events())); !slices.Equal(listed, types) {
		t.Errorf("docs/events.md explains\n%v\nand the realm has\n%v", listed, types)
	}
}

func TestWhatServersAreNotSentIsOptional(t *testing.T) {
	refusal := document(t).Get("components.schemas.CommandRefused")
	if required := refusal.Get("required|@ugly").Raw; required != `["code"]` {
		t.Errorf("a refusal requires %s, but a game server gets no detail", required)
	}
	if text := refusal.Get("properties.detail.description").Str; !strings.HasSuffix(text, "For staff only.") {
		t.Errorf("detail is described as %q", text)
	}
}
