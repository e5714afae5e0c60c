package playerdata

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"starledger/aggregates/player"
)

// Another stands in the place of another player's id. No id can be spelled so.
const Another = "(another player)"

// mask takes other players out of JSON.
type mask struct {
	own    []player.ID
	others map[string]bool
}

// newMask hides all the named players but those whose data it is.
func newMask(own, named []player.ID) mask {
	m := mask{own: own, others: map[string]bool{}}
	for _, id := range named {
		if !slices.Contains(own, id) {
			m.others[string(id)] = true
		}
	}
	return m
}

// concerns reports whether some JSON has one of the player's own ids as a value.
func (m mask) concerns(value jsontext.Value) bool {
	return slices.ContainsFunc(m.own, func(id player.ID) bool { return bytes.Contains(value, []byte(`"`+id+`"`)) })
}

// apply returns the value without the others. It is nil if nothing of the player's is left.
func (m mask) apply(value jsontext.Value) (jsontext.Value, error) {
	if len(m.others) == 0 {
		return value, nil
	}
	switch value.Kind() {
	case '"':
		var text string
		if err := json.Unmarshal(value, &text); err != nil {
			return nil, err
		}
		return json.Marshal(m.text(text))
	case '[':
		return m.list(value)
	case '{':
		return m.object(value)
	}
	return value, nil
}

// shortNumber is an id that cannot be told from an amount or a part of a date.
var shortNumber = regexp.MustCompile(`^\d{1,5}$`)

// text also finds an id as a word of a longer text, such as a reason or a replay's name.
func (m mask) text(text string) string {
	if m.others[text] {
		return Another
	}
	if slices.Contains(m.own, player.ID(text)) {
		return text
	}
	var found []string
	for id := range m.others {
		if strings.Contains(text, id) && !shortNumber.MatchString(id) {
			found = append(found, asWord(id))
		}
	}
	if found == nil {
		return text
	}
	words := regexp.MustCompile(strings.Join(found, "|"))
	words.Longest()
	return words.ReplaceAllLiteralString(text, Another)
}

var wordEdge = regexp.MustCompile(`^\b|\b$`)

// asWord returns a pattern for an id where it is no part of a longer word.
func asWord(id string) string { return wordEdge.ReplaceAllLiteralString(regexp.QuoteMeta(id), `\b`) }

func (m mask) list(value jsontext.Value) (_ jsontext.Value, err error) {
	var items []jsontext.Value
	if err := json.Unmarshal(value, &items); err != nil {
		return nil, err
	}
	for i := range items {
		items[i], err = m.apply(items[i])
		if err != nil {
			return nil, err
		}
	}
	return json.Marshal(slices.DeleteFunc(items, func(item jsontext.Value) bool { return item == nil }))
}

// object keeps of an object about another player only the members that name this one.
func (m mask) object(value jsontext.Value) (jsontext.Value, error) {
	var members map[string]jsontext.Value
	if err := json.Unmarshal(value, &members); err != nil {
		return nil, err
	}
	if m.others[strings.Trim(string(members["player"]), `"`)] {
		maps.DeleteFunc(members, func(_ string, member jsontext.Value) bool { return !m.concerns(member) })
		if len(members) == 0 {
			return nil, nil
		}
		members["player"] = jsontext.Value(`"` + Another + `"`)
	}
	masked := make(map[string]jsontext.Value, len(members))
	for name, member := range members {
		left, err := m.apply(member)
		if err != nil {
			return nil, err
		}
		if left != nil {
			masked[name] = left
		}
	}
	return json.Marshal(masked, json.Deterministic(true))
}
