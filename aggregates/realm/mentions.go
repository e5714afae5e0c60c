package realm

import (
	"reflect"
	"slices"

	"starledger/aggregates/books"
	"starledger/aggregates/commit"
	"starledger/aggregates/player"
)

// PlayersOf returns the players whom some events name, each once.
func PlayersOf(events []commit.Event) (players []player.ID) {
	for _, event := range events {
		if refusal, ok := event.(*commit.Refusal); ok {
			for _, id := range refusal.Players {
				players = mention(players, player.ID(id))
			}
		} else {
			players = Mentioned(players, reflect.ValueOf(event))
		}
	}
	return players
}

// Mentioned adds the players in a value's exported fields, at any depth, to a
// list. Going by type means that no new event or command can leave one out.
func Mentioned(players []player.ID, v reflect.Value) []player.ID {
	switch v.Kind() {
	case reflect.String:
		if t := v.Type(); t == reflect.TypeFor[player.ID]() || t == reflect.TypeFor[books.Account]() && !books.Account(v.String()).IsSystem() {
			return mention(players, player.ID(v.String()))
		}
	case reflect.Pointer:
		return Mentioned(players, v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanInterface() {
				players = Mentioned(players, field)
			}
		}
	case reflect.Slice, reflect.Array:
		if kind := v.Type().Elem().Kind(); kind == reflect.String || kind == reflect.Struct || kind == reflect.Pointer {
			for i := range v.Len() {
				players = Mentioned(players, v.Index(i))
			}
		}
	}
	return players
}

func mention(players []player.ID, id player.ID) []player.ID {
	if id == "" || slices.Contains(players, id) {
		return players
	}
	return append(players, id)
}
