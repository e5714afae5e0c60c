package commit

import (
	"reflect"
	"testing"

	"github.com/go-json-experiment/json"
)

func TestAHeaderIsEncodedAsItsTagsSay(t *testing.T) {
	full := Header{
		Format: 2, Position: 1 << 40, Previous: Hash{1, 0xab}, At: 1_800_000_000_120, Command: "grant", Sender: "key-1", Rules: 3,
		Key: "<a> & \\ \"ñ\" 🎁\u2028\t", Fingerprint: "f00d", MasterKey: "beef", Result: []byte(`{"stars":[1,"a"]}`),
		Sealed: []Box{{Keys: []BoxKey{{KeyName{"ann", "01"}, true}}, Data: []byte{0, 255}}},
	}
	headers := []Header{{}, full}
	for i := range reflect.TypeFor[Header]().NumField() {
		without := full
		field := reflect.ValueOf(&without).Elem().Field(i)
		if field.IsZero() {
			t.Errorf("this test has no value for the field %s", reflect.TypeFor[Header]().Field(i).Name)
		}
		field.SetZero()
		headers = append(headers, without)
	}
	for _, header := range headers {
		want, _ := json.Marshal(&header)
		if got, err := header.encode(); err != nil || string(got) != string(want) {
			t.Errorf("got  %s, %v\nwant %s", got, err, want)
		}
	}
}

func TestAHeaderThatWouldNotBeJSONIsRefused(t *testing.T) {
	for _, header := range []Header{{Key: "\xff"}, {Result: []byte(`{"stars":`)}, {Result: []byte{}}} {
		if text, err := header.encode(); err == nil {
			t.Errorf("it is encoded as %s", text)
		}
	}
}
