package catalogue

import (
	"reflect"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
)

// decideByStanding enforces closures, bans and freezes for every command: on the players
// whom the body names, and for play also on those whom the decision turns out to touch.
func (r *Request) decideByStanding(s *realm.State, m realm.Moment) (Outcome, error) {
	if s.AllMayPlay() || r.Command.WhileClosed {
		return r.Command.decide(s, m, r.body)
	}
	admit := s.NoneClosed
	if r.Command.stopsFrozen() {
		admit = s.MayPlay
	}
	if err := admit(r.players()...); err != nil {
		return Outcome{}, err
	}
	outcome, err := r.Command.decide(s, m, r.body)
	if err != nil || !r.Command.stopsFrozen() {
		return outcome, err
	}
	return outcome, s.MayPlay(realm.PlayersOf(outcome.Events)...)
}

// standingRefusals returns the codes that decideByStanding can give the command.
func (c *Command) standingRefusals() (codes []commit.Code) {
	if c.stopsFrozen() {
		codes = append(codes, player.Frozen, player.IsBanned)
	}
	if !c.WhileClosed && namesPlayers(c.Body) {
		codes = append(codes, player.IsMerged, player.IsErased)
	}
	return codes
}

// namesPlayers reports whether a body's type has a player's id in an exported field, at any depth.
func namesPlayers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return namesPlayers(t.Elem())
	case reflect.Map:
		return namesPlayers(t.Key()) || namesPlayers(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if (field.IsExported() || field.Anonymous) && namesPlayers(field.Type) {
				return true
			}
		}
	}
	return t == reflect.TypeFor[player.ID]()
}
