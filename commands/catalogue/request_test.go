package catalogue

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// oddValues are put in the place of each field. The empty one leaves the field out.
var oddValues = []string{
	``, `null`, `true`, `0`, `-1`, `7`, `1.5`, `1e999`, `9007199254740992`, `""`, `"ann"`, `"\u0041\/ \"<ñ>\" \ud83c\udf81"`,
	`[]`, `[0]`, `["ann", "bob"]`, `[1e999]`, `{}`, `{"stars": 1, "gold": 2}`, `{"z": {"b": 1.0, "a": "\u0041"}, "\uff5e": [{"y": 1, "x": 2}], "🎁": 0}`,
}

// variants returns a command's example, and the same with each odd value in each field.
func variants(t *testing.T, c *Command) [][]byte {
	bodies := [][]byte{[]byte(c.Example), []byte(`null`), []byte(`[]`), []byte(` {} `), []byte(`{"unknown": 1}`)}
	for name := range validatorFor(c.Body).schema.Properties {
		for _, value := range oddValues {
			var fields map[string]jsontext.Value
			if err := json.Unmarshal([]byte(c.Example), &fields); err != nil {
				t.Fatal(err)
			}
			fields[name] = jsontext.Value(value)
			if value == "" {
				delete(fields, name)
			}
			body, err := json.Marshal(fields, json.Deterministic(true), jsontext.PreserveRawStrings(true), jsontext.Multiline(true))
			if err != nil {
				t.Fatal(err)
			}
			bodies = append(bodies, body)
		}
	}
	return bodies
}

func TestCheckingFieldByFieldAcceptsOnlyWhatTheSchemaDoes(t *testing.T) {
	for _, c := range Commands {
		schema := validatorFor(c.Body)
		if !schema.acceptsFields([]byte(c.Example)) {
			t.Errorf("the example of %s is decoded twice", c.Name)
		}
		for _, body := range variants(t, c) {
			if Decode(body, reflect.New(c.Body).Interface()) != nil {
				continue
			}
			var loose any
			err := json.Unmarshal(body, &loose)
			if err == nil {
				err = schema.validate(loose)
			}
			if err != nil {
				t.Errorf("%s accepts %s, though %v", c.Name, body, err)
			}
		}
	}
}

// Fingerprints are stored for ever. The first release made them of the whole body, reordered.
func TestARequestIsCanonicalAsInTheFirstRelease(t *testing.T) {
	for _, c := range Commands {
		for i, body := range variants(t, c) {
			request, err := c.Parse("key", body)
			if err != nil && i == 0 {
				t.Errorf("the example of %s: %v", c.Name, err)
			}
			if err != nil {
				continue
			}
			want, _ := json.Marshal(request.body)
			if err := (*jsontext.Value)(&want).Format(jsontext.ReorderRawObjects(true)); err != nil {
				t.Fatal(err)
			}
			if string(request.Canonical) != fmt.Sprintf("%s\n%s", c.Name, want) {
				t.Errorf("got  %s\nwant %s", request.Canonical, want)
			}
		}
	}
}

func TestAMaskedRequestKeepsOnlyTheNamesOfItsPersonalFields(t *testing.T) {
	for body, want := range map[string]string{
		`{"server": "hub", "name": "Ann", "player": "ann"}`: "player-joined masked\n\"name\"\n\"player\"\"ann\"\n\"server\"\"hub\"",
		`{"server": "hub", "player": "ann"}`:                "",
	} {
		request, err := playerJoined.Parse("key", []byte(body))
		if err != nil {
			t.Fatal(err)
		}
		if string(request.Masked) != want {
			t.Errorf("%s is masked as %q", body, request.Masked)
		}
	}
}
