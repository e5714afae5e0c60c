package realm

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/aggregates/ruleset"
)

// PlayersOf returns the players whom some events name, each once.
func PlayersOf(events []commit.Event) (players []player.ID) {
	for _, event := range events {
		if refusal, ok := event.(*commit.Refusal); ok {
			for _, id := range refusal.Players {
				players = mention(players, player.ID(id))
			}
		} else {
			players = Mentioned(players, event)
		}
	}
	return players
}

// Mentioned adds the players in a value's exported fields, at any depth, to a
// list. Going by type means that no new event or command can leave one out.
func Mentioned(players []player.ID, value any) []player.ID {
	eachText(reflect.ValueOf(value), func(v reflect.Value) {
		isAccount := v.Type() == reflect.TypeFor[ledger.Account]() && !ledger.Account(v.String()).IsSystem()
		if isAccount || v.Type() == reflect.TypeFor[player.ID]() {
			players = mention(players, player.ID(v.String()))
		}
	})
	return players
}

// ServersOf returns the game servers that some events name, each once.
func ServersOf(events []commit.Event) (servers []presence.Server) {
	for _, event := range events {
		if refusal, ok := event.(*commit.Refusal); ok {
			servers = mention(servers, presence.Server(refusal.Server))
		}
		servers = MentionedServers(servers, event)
	}
	return servers
}

// MentionedServers is Mentioned for game servers.
func MentionedServers(servers []presence.Server, value any) []presence.Server {
	eachText(reflect.ValueOf(value), func(v reflect.Value) {
		if v.Type() == reflect.TypeFor[presence.Server]() {
			servers = mention(servers, presence.Server(v.String()))
		}
	})
	return servers
}

// Texts returns the strings in a value's exported fields that are short enough to be an id.
func Texts(value any) (texts []string) {
	const longestID = 128
	eachText(reflect.ValueOf(value), func(v reflect.Value) {
		if v.Len() > 0 && v.Len() <= longestID*utf8.UTFMax {
			texts = append(texts, v.String())
		}
	})
	return texts
}

// eachText visits the strings in a value's exported fields, at any depth.
func eachText(v reflect.Value, visit func(reflect.Value)) {
	switch v.Kind() {
	case reflect.String:
		visit(v)
	case reflect.Pointer, reflect.Interface:
		eachText(v.Elem(), visit)
	case reflect.Struct:
		for i := range v.NumField() {
			// The fields of an embedded struct may be exported although its type is not.
			if field := v.Field(i); field.CanInterface() || v.Type().Field(i).Anonymous {
				eachText(field, visit)
			}
		}
	case reflect.Map:
		if v.Type() == reflect.TypeFor[ruleset.Amounts]() {
			// Amounts are common, and name nobody.
			return
		}
		// What is found may be stored, so its order must not be left to chance.
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		for _, key := range keys {
			eachText(key, visit)
			eachText(v.MapIndex(key), visit)
		}
	case reflect.Slice, reflect.Array:
		// Lists of numbers, such as hashes and cards, can be long and hold no text.
		if v.Type().Elem().Kind() > reflect.Complex128 {
			for i := range v.Len() {
				eachText(v.Index(i), visit)
			}
		}
	}
}

func mention[T ~string](list []T, name T) []T {
	if name == "" || slices.Contains(list, name) {
		return list
	}
	return append(list, name)
}
