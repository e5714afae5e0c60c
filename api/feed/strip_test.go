package feed

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"starledger/aggregates/player"
	"starledger/aggregates/realm"
	"starledger/aggregates/ruleset"
)

// confidential matches the names of fields that only staff may see.
var confidential = regexp.MustCompile(`password|digest|packed|hash|address|^ips?$`)

func fieldNames(t reflect.Type, names []string) []string {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return fieldNames(t.Elem(), names)
	case reflect.Struct:
		for field := range t.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); field.IsExported() && name != "-" {
				names = fieldNames(field.Type, append(names, name))
			}
		}
	}
	return names
}

func TestNoEventShowsServersAConfidentialField(t *testing.T) {
	found := 0
	for _, event := range realm.Events {
		if slices.ContainsFunc(fieldNames(reflect.TypeOf(event), nil), confidential.MatchString) {
			found++
		}
		for _, name := range fieldNames(reflect.TypeOf(ForServers(event)), nil) {
			if confidential.MatchString(name) && realm.ShownToServers(event) {
				t.Errorf("servers see %s of %s; declare the event without ForServers, or give it a case in that function", name, event.EventType())
			}
		}
	}
	if found < 2 {
		t.Errorf("only %d events have such a field, but rule sets and keys do", found)
	}
}

func TestACommitIsEncodedOnceForEachRoleUntilItIsOld(t *testing.T) {
	h := &history{changed: make(chan struct{})}
	cache := frames{byKey: map[frameKey]*frame{}}
	of := func(position int, staff bool) *frame {
		f, err := cache.of(h.commits[position-1], staff, ruleset.Known{})
		if err != nil {
			t.Fatal(err)
		}
		return f
	}
	h.name("ann", "Ann")
	first := of(1, false)
	if of(1, false) != first || of(1, true) == first {
		t.Error("the frame is not shared within its role alone")
	}
	for range 9 {
		of(int(h.name(player.ID("bob"), strings.Repeat("x", 1<<20)).Position), false)
	}
	if of(1, false) == first || cache.bytes > maxFrameBytes || len(cache.byKey) != len(cache.order) {
		t.Errorf("the cache keeps %d bytes in %d frames", cache.bytes, len(cache.byKey))
	}
}
