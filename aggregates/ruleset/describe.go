package ruleset

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// What a change shows for a value that is not set, and for one that is secret.
const (
	none   = "(none)"
	hidden = "(hidden)"
)

// field is a member of a struct's JSON form.
type field struct {
	name  string
	index []int
	// optional fields are left out of the JSON form while they are empty.
	optional bool
	// secret fields, tagged diff:"secret", never have their value shown.
	secret bool
}

func (f field) of(owner reflect.Value) reflect.Value { return owner.FieldByIndex(f.index) }

// knownFields caches fieldsOf, which a diff calls for every row of every table.
var knownFields sync.Map

func fieldsOf(t reflect.Type) []field {
	if cached, ok := knownFields.Load(t); ok {
		return cached.([]field)
	}
	var fields []field
	for _, f := range reflect.VisibleFields(t) {
		if f.IsExported() && !f.Anonymous && f.Tag.Get("json") != "-" {
			name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
			fields = append(fields, field{name: name, index: f.Index, optional: options != "", secret: f.Tag.Get("diff") == "secret"})
		}
	}
	knownFields.Store(t, fields)
	return fields
}

// absent reports whether a value is a nil pointer or an empty list or map.
func absent(v reflect.Value) bool {
	collection := v.Kind() == reflect.Slice || v.Kind() == reflect.Map
	return (v.Kind() == reflect.Pointer && v.IsNil()) || (collection && v.Len() == 0)
}

// sortedKeys returns each key of some maps once. The keys are texts.
func sortedKeys(maps ...reflect.Value) []reflect.Value {
	var keys []reflect.Value
	for _, m := range maps {
		keys = append(keys, m.MapKeys()...)
	}
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	return slices.CompactFunc(keys, reflect.Value.Equal)
}

// describe writes a value much as rules.yaml does, but only counts the entries
// of a list that has keys. The result is never empty.
func describe(v reflect.Value) string {
	if absent(v) || (v.Kind() == reflect.String && v.IsZero()) {
		return none
	}
	if v.Kind() == reflect.Pointer {
		return describe(v.Elem())
	}
	if text, ok := v.Interface().(fmt.Stringer); ok {
		return text.String()
	}
	switch v.Kind() {
	case reflect.Struct:
		return describeStruct(v)
	case reflect.Slice:
		return describeList(v)
	case reflect.Map:
		return describeMap(v)
	default:
		return fmt.Sprint(v.Interface())
	}
}

func describeStruct(v reflect.Value) string {
	var parts []string
	for _, f := range fieldsOf(v.Type()) {
		switch member := f.of(v); {
		case f.optional && (member.IsZero() || absent(member)):
		case f.secret:
			parts = append(parts, f.name+": "+hidden)
		default:
			parts = append(parts, f.name+": "+describe(member))
		}
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func describeMap(v reflect.Value) string {
	var parts []string
	for _, key := range sortedKeys(v) {
		parts = append(parts, key.String()+": "+describe(v.MapIndex(key)))
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func describeList(v reflect.Value) string {
	if isKeyedList(v.Type()) {
		if v.Len() == 1 {
			return "1 entry"
		}
		return fmt.Sprintf("%d entries", v.Len())
	}
	items := make([]string, v.Len())
	for i := range items {
		items[i] = describe(v.Index(i))
	}
	return "[" + strings.Join(items, ", ") + "]"
}
