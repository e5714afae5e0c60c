package ruleset

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Change is one difference between two rule sets. Before is empty for something
// added, and After for something removed.
type Change struct {
	// Path names list entries by their ids, as in limits[cards-per-day].max.
	Path   string `json:"path" doc:"The setting, with list entries by id, as in limits[cards-per-day].max."`
	Before string `json:"before" doc:"Its old value, for people. Empty if it was added."`
	After  string `json:"after" doc:"Its new value, for people. Empty if it was removed."`
}

// String gives "path: before -> after", "path: added …" or "path: removed …".
func (c Change) String() string {
	switch {
	case c.Before == "":
		return c.Path + ": added " + c.After
	case c.After == "":
		return c.Path + ": removed " + c.Before
	default:
		return c.Path + ": " + c.Before + " -> " + c.After
	}
}

// Diff lists what changed, in the order of the rule set's fields. If before is
// nil, each section of after is one addition. No change shows a password. The
// list has no cap: rewriting a table gives a change for each of its rows.
//
// It walks the types by reflection, so that a new field is covered by itself.
func Diff(before, after *RuleSet) []Change {
	var d differ
	if before != nil {
		d.compare("", reflect.ValueOf(*before), reflect.ValueOf(*after))
		return d.changes
	}
	for _, f := range fieldsOf(reflect.TypeFor[RuleSet]()) {
		if section := f.of(reflect.ValueOf(*after)); !absent(section) {
			d.add(f.name, "", describe(section))
		}
	}
	return d.changes
}

// keyed is a list entry that is matched between versions by its key. Other lists
// are compared whole.
type keyed interface{ key() string }

func (c Card) key() string         { return c.Label() }
func (c Currency) key() string     { return string(c.ID) }
func (e Exchange) key() string     { return e.ID }
func (o Opponent) key() string     { return fmt.Sprint(o.ID) }
func (p Pool) key() string         { return string(p.Tier) + " " + string(p.Name) }
func (w WeightedCard) key() string { return fmt.Sprint(w.Card) }
func (g StarterGroup) key() string { return fmt.Sprint(g.ID) }
func (s Style) key() string        { return s.ID }
func (l Limit) key() string        { return l.ID }
func (e LiveEvent) key() string    { return e.ID }
func (p Prize) key() string        { return p.ID }
func (p ShopPack) key() string     { return p.ID }
func (m Mode) key() string         { return m.ID }
func (l Ladder) key() string       { return l.ID }

// firstIsDefault are the lists in which a new first entry changes the default.
var firstIsDefault = []reflect.Type{reflect.TypeFor[[]Style](), reflect.TypeFor[[]Mode]()}

func isKeyedList(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Implements(reflect.TypeFor[keyed]())
}

type differ struct {
	changes []Change
	// nested also lists the entries within what is added or removed.
	nested bool
}

func (d *differ) add(path, before, after string) {
	d.changes = append(d.changes, Change{Path: path, Before: before, After: after})
}

func (d *differ) compare(path string, before, after reflect.Value) {
	t := before.Type()
	switch {
	case t.Kind() == reflect.Struct:
		for _, f := range fieldsOf(t) {
			d.compareField(strings.TrimPrefix(path+"."+f.name, "."), f, before, after)
		}
	case isKeyedList(t):
		d.compareEntries(path, before, after)
	case t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct:
		d.compareSections(path, before, after)
	case t.Kind() == reflect.Map:
		d.compareMaps(path, before, after)
	case absent(before) && absent(after):
	case !reflect.DeepEqual(before.Interface(), after.Interface()):
		d.add(path, describe(before), describe(after))
	}
}

func (d *differ) compareField(path string, f field, before, after reflect.Value) {
	was, is := f.of(before), f.of(after)
	switch {
	case !f.secret:
		d.compare(path, was, is)
	case was.Equal(is):
	case was.IsZero():
		d.add(path, none, hidden)
	case is.IsZero():
		d.add(path, hidden, none)
	default:
		d.add(path, hidden, "(changed)")
	}
}

// compareMaps gives a change for each currency or rarity whose number differs.
func (d *differ) compareMaps(path string, before, after reflect.Value) {
	for _, key := range sortedKeys(before, after) {
		was, is := before.MapIndex(key), after.MapIndex(key)
		switch at := path + "." + key.String(); {
		case !was.IsValid():
			d.add(at, "", describe(is))
		case !is.IsValid():
			d.add(at, describe(was), "")
		default:
			d.compare(at, was, is)
		}
	}
}

func (d *differ) compareSections(path string, before, after reflect.Value) {
	switch {
	case before.IsNil() && after.IsNil():
	case before.IsNil():
		d.add(path, "", describe(after))
		d.compareNested(path, after, true)
	case after.IsNil():
		d.add(path, describe(before), "")
		d.compareNested(path, before, false)
	default:
		d.compare(path, before.Elem(), after.Elem())
	}
}

func (d *differ) compareEntries(path string, before, after reflect.Value) {
	oldKeys, oldEntries := entriesOf(before)
	newKeys, newEntries := entriesOf(after)
	var oldOrder, newOrder []string
	for _, key := range oldKeys {
		if _, kept := newEntries[key]; kept {
			oldOrder = append(oldOrder, key)
		} else {
			d.add(path+"["+key+"]", describe(oldEntries[key]), "")
			d.compareNested(path+"["+key+"]", oldEntries[key], false)
		}
	}
	for _, key := range newKeys {
		if old, kept := oldEntries[key]; kept {
			newOrder = append(newOrder, key)
			d.compare(path+"["+key+"]", old, newEntries[key])
		} else {
			d.add(path+"["+key+"]", "", describe(newEntries[key]))
			d.compareNested(path+"["+key+"]", newEntries[key], true)
		}
	}
	newDefault := slices.Contains(firstIsDefault, before.Type()) && len(oldKeys) > 0 && len(newKeys) > 0 && oldKeys[0] != newKeys[0]
	if newDefault || !slices.Equal(oldOrder, newOrder) {
		d.add(path+" (order)", "["+strings.Join(oldKeys, ", ")+"]", "["+strings.Join(newKeys, ", ")+"]")
	}
}

func entriesOf(list reflect.Value) ([]string, map[string]reflect.Value) {
	keys, entries := make([]string, list.Len()), make(map[string]reflect.Value, list.Len())
	for i := range keys {
		keys[i] = list.Index(i).Interface().(keyed).key()
		entries[keys[i]] = list.Index(i)
	}
	return keys, entries
}
