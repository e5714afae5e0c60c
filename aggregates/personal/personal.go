// Package personal keeps display names, inventories and address hashes out of the
// permanent log. Seal moves them from a commit into boxes in its header, encrypted under
// random keys of their players, and Reveal puts them back for as long as those keys exist.
// So decisions, folds and views see plain commits, and destroying a key leaves a blank.
package personal

import (
	"reflect"
	"slices"

	"github.com/tidwall/gjson"

	"starledger/aggregates/freeze"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
)

// Event is an event with a field of personal data.
type Event interface {
	commit.Event
	// Personal returns a pointer to that field, and the players whom it is about.
	Personal() (field any, about []player.ID)
}

// A stored result has personal data in two places.
const (
	// commandsPath has the quit commands of a player who left while frozen, with their name.
	commandsPath = "commands"
	// inventoriesPath repeats inventories in the first format. Later ones only refer to them.
	inventoriesPath = "snapshots"
)

// fieldOf returns an event's personal field, unless it has none or that is blank.
func fieldOf(event commit.Event) (field reflect.Value, about []player.ID, found bool) {
	holder, ok := event.(Event)
	if !ok {
		return field, nil, false
	}
	pointer, about := holder.Personal()
	field = reflect.ValueOf(pointer).Elem()
	isNull := field.Kind() == reflect.Slice && field.Type().Elem().Kind() == reflect.Uint8 && string(field.Bytes()) == "null"
	return field, about, field.Len() > 0 && !isNull
}

// blanked returns a copy of an event without its personal field.
func blanked(event commit.Event) commit.Event {
	copied := reflect.New(reflect.TypeOf(event).Elem())
	copied.Elem().Set(reflect.ValueOf(event).Elem())
	blank := copied.Interface().(Event)
	pointer, _ := blank.Personal()
	reflect.ValueOf(pointer).Elem().SetZero()
	return blank
}

// resultPart is a value of personal data in a stored result.
type resultPart struct {
	value gjson.Result
	about player.ID
	blank string
}

// commandsOf finds the quit commands in the result of a leave.
func commandsOf(header *commit.Header, events []commit.Event) (part resultPart, found bool) {
	if header.Command != "player-left" {
		return part, false
	}
	part = resultPart{value: gjson.GetBytes(header.Result, commandsPath), blank: "[]"}
	if !part.value.Get("0").Exists() {
		return part, false
	}
	for _, event := range events {
		if quit, ok := event.(*freeze.Quit); ok {
			part.about = quit.Player
		}
	}
	return part, true
}

// partsOfResult returns the personal data in a commit's result, in order.
func partsOfResult(c *commit.Commit) (parts []resultPart) {
	if part, found := commandsOf(&c.Header, c.Events); found {
		return []resultPart{part}
	}
	for _, inventory := range gjson.GetBytes(c.Result, inventoriesPath).ForEach {
		if data := inventory.Get("data"); data.Type != gjson.Null {
			parts = append(parts, resultPart{value: data, about: player.ID(inventory.Get("player").Str), blank: "null"})
		}
	}
	return parts
}

// spliced returns a result with other JSON in the place of a value that was found in it.
func spliced(result []byte, old gjson.Result, json []byte) []byte {
	return slices.Concat(result[:old.Index], json, result[old.Index+len(old.Raw):])
}

// Owners returns the players whose personal data is to be seen in a commit, each once and in
// order. Of a commit that was not revealed, those are the ones whose data is stored in clear.
func Owners(c *commit.Commit) (owners []player.ID) {
	for _, event := range c.Events {
		if _, about, found := fieldOf(event); found {
			owners = append(owners, about...)
		}
	}
	for _, part := range partsOfResult(c) {
		owners = append(owners, part.about)
	}
	slices.Sort(owners)
	return slices.Compact(owners)
}

// Hide blanks all that is about an erased player, in a commit that nobody else has yet.
func Hide(c *commit.Commit, erased func(player.ID) bool) {
	for _, event := range c.Events {
		if field, about, found := fieldOf(event); found && slices.ContainsFunc(about, erased) {
			field.SetZero()
			c.Blanks++
		}
	}
	for _, part := range slices.Backward(partsOfResult(c)) {
		if erased(part.about) {
			c.Result = spliced(c.Result, part.value, []byte(part.blank))
			c.Blanks++
		}
	}
}
