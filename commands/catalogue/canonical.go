package catalogue

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// encodedField is a field of a body. Its name needs no escapes, and its value is JSON.
type encodedField struct{ name, value string }

// sortedFields encodes a body. Its fields, and those of each object in them, are in order of name.
func sortedFields(body any) ([]encodedField, error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	fields := make([]encodedField, 0, 6)
	for name, value := range gjson.ParseBytes(encoded).ForEach {
		if value.Type == gjson.JSON {
			sorted, err := jsontext.AppendFormat(nil, value.Raw, jsontext.ReorderRawObjects(true))
			if err != nil {
				return nil, err
			}
			value.Raw = string(sorted)
		}
		fields = append(fields, encodedField{name.Str, value.Raw})
	}
	slices.SortFunc(fields, func(a, b encodedField) int { return strings.Compare(a.name, b.name) })
	return fields, nil
}

// canonical returns the command's name, a line feed and the fields as a JSON object.
func (c *Command) canonical(fields []encodedField) []byte {
	text := append(append(make([]byte, 0, 128), c.Name...), "\n{"...)
	for i, field := range fields {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(append(append(text, '"'), field.name...), `":`...)
		text = append(text, field.value...)
	}
	return append(text, '}')
}

// masked returns the fields without the values of the personal ones, or nil if there are none of those.
func (c *Command) masked(fields []encodedField) []byte {
	isPersonal := func(field encodedField) bool { return slices.Contains(c.Personal, field.name) }
	if !slices.ContainsFunc(fields, isPersonal) {
		return nil
	}
	text := append(append(make([]byte, 0, 128), c.Name...), " masked"...)
	for _, field := range fields {
		text = append(append(append(text, "\n\""...), field.name...), '"')
		if !isPersonal(field) {
			text = append(text, field.value...)
		}
	}
	return text
}
