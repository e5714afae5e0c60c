// Package erasure owns which players have been erased, and the count of what the log holds
// of each player in clear. Package personal says how the data is kept out of the log.
package erasure

import (
	"slices"
	"strings"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/personal"
	"starledger/aggregates/player"
)

// Erasures is the feature.
type Erasures struct {
	world *feature.World
	// erased has the position of each player's erasure, and last the highest of those.
	erased table.Table[player.ID, int64]
	last   table.Cell[int64]
	// inClear counts commits of the first format. A key is a player, a space, and any others
	// whose data the same commits hold.
	inClear table.Packed[string, count]
}

type count int

// Pack implements table.Row.
func (c count) Pack(to table.Writer) table.Writer { return to.Int(int64(c)) }

// Unpack implements table.Row.
func (count) Unpack(from table.Reader) count { return count(from.Int()) }

// Declare registers the feature.
func (e *Erasures) Declare(world *feature.World) feature.Declaration {
	e.world = world
	return feature.Declaration{
		Events: []feature.Event{{Topic: "players", ForServers: true, Fold: feature.Checked(e.foldErasure)}},
		Tables: []table.Saver{&e.erased, &e.last, &e.inClear},
	}
}

func (e *Erasures) foldErasure(erasure *player.Erasure) error {
	e.last.Value = e.world.Position
	for _, id := range erasure.IDs() {
		e.erased.Set(id, e.world.Position)
		if err := e.world.Roster.Change(id, func(p *player.Player) { p.Name = "" }); err != nil {
			return err
		}
	}
	return nil
}

// Count folds a whole commit, which in the first format has its personal data in clear.
func (e *Erasures) Count(c *commit.Commit) {
	if c.Format != commit.FirstFormat {
		return
	}
	owners := personal.Owners(c)
	for i, id := range owners {
		key := string(id) + " "
		for _, earlier := range owners[:i] {
			key += string(earlier) + " "
		}
		before, _ := e.inClear.Get(key)
		e.inClear.Set(key, before+1)
	}
}

// Erase decides the erasure of a player and of the ids that were merged into them.
func (e *Erasures) Erase(id player.ID, merged []player.ID) *player.Erasure {
	erasure := &player.Erasure{Player: id, Merged: merged}
	ids := erasure.IDs()
	isErased := func(other string) bool { return slices.Contains(ids, player.ID(other)) }
	for _, id := range ids {
		for key, commits := range e.inClear.From(string(id) + " ") {
			owners := strings.Fields(key)
			if owners[0] != string(id) {
				break
			}
			// A commit about two of the ids counts under the first.
			if !slices.ContainsFunc(owners[1:], isErased) {
				erasure.InClear += int(commits)
			}
		}
	}
	return erasure
}

// Erasable implements personal.Accounts.
func (e *Erasures) Erasable(id player.ID) bool {
	_, exists := e.world.Roster.Players.Get(id)
	_, erased := e.erased.Get(id)
	return exists && !erased
}

// Last returns the position of the latest erasure, or 0.
func (e *Erasures) Last() int64 { return e.last.Value }

// After returns the players who were erased after a position.
func (e *Erasures) After(position int64) (ids []player.ID) {
	for id, erasedAt := range e.erased.All {
		if erasedAt > position {
			ids = append(ids, id)
		}
	}
	return ids
}
