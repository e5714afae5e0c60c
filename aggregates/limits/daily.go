package limits

import (
	"slices"
	"time"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/player"
)

// actionsKeptFor covers today in any zone.
const actionsKeptFor = calendar.Duration(48 * time.Hour)

// Action is something that a player may do only so often in a day.
type Action struct {
	At   calendar.Instant
	What string
}

// Daily is the state of what all players have done lately, for the caps on a day.
type Daily struct {
	Players table.Table[player.ID, []Action]
}

// Record folds an action.
func (d *Daily) Record(id player.ID, action Action) {
	actions, _ := d.Players.Get(id)
	recent := slices.DeleteFunc(slices.Clone(actions), func(old Action) bool {
		return old.At.Add(actionsKeptFor) < action.At
	})
	d.Players.Set(id, append(recent, action))
}

// Tidy forgets some players who have done nothing lately.
func (d *Daily) Tidy(now calendar.Instant) {
	d.Players.Prune(func(_ player.ID, actions []Action) bool {
		return !slices.ContainsFunc(actions, func(action Action) bool { return action.At.Add(actionsKeptFor) >= now })
	})
}

// Undo folds the void of an action.
func (d *Daily) Undo(id player.ID, action Action) {
	actions, _ := d.Players.Get(id)
	if i := slices.Index(actions, action); i >= 0 {
		d.Players.Set(id, slices.Delete(slices.Clone(actions), i, i+1))
	}
}

// Count returns how often a player has done something in a day.
func (d *Daily) Count(id player.ID, what string, day calendar.Period) (count int) {
	actions, _ := d.Players.Get(id)
	for _, action := range actions {
		if action.What == what && day.Contains(action.At) {
			count++
		}
	}
	return count
}
