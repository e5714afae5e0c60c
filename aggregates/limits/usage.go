package limits

import (
	"slices"
	"time"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

const (
	// exactFor is how long rewards keep their own times. Eight days cover a week
	// in any zone, so a change of zone loses nothing.
	exactFor = calendar.Duration(8 * 24 * time.Hour)
	// mergeEvery spaces out the work of dropping and merging older rewards.
	mergeEvery = calendar.Duration(24 * time.Hour)
)

// History is one player's recent rewards, in order of time.
type History struct {
	Rewards []Reward
	// Merged is how many of the first rewards are sums that a live event needs.
	Merged int
}

// Usage is the state of all players' rewards.
type Usage struct {
	Players table.Table[player.ID, History]
	// Resets has each player's latest reset of each limit.
	Resets table.Table[player.ID, []Reset]
}

// Record folds a reward.
func (u *Usage) Record(id player.ID, reward Reward, events []LiveEvent) {
	history, _ := u.Players.Get(id)
	horizon := reward.At.Add(-exactFor)
	if exact := history.Rewards[history.Merged:]; len(exact) > 0 && exact[0].At < horizon.Add(-mergeEvery) {
		history = history.merge(horizon, events)
	}
	// A copy of the table sees a shorter slice, so appending in place is safe.
	history.Rewards = append(history.Rewards, reward)
	u.Players.Set(id, history)
}

// merge drops the rewards before horizon that no live event counts, and sums
// the others by card. So a history does not grow with the length of an event.
func (h History) merge(horizon calendar.Instant, events []LiveEvent) History {
	type group struct {
		// start is the latest start among the events that count the reward.
		start  calendar.Instant
		card   ruleset.CardID
		rarity ruleset.Rarity
		traded bool
	}
	recent := since(h.Rewards, horizon)
	var merged []Reward
	places := map[group]int{}
	for _, reward := range h.Rewards[:len(h.Rewards)-len(recent)] {
		g := group{start: -1, card: reward.Card, rarity: reward.Rarity, traded: reward.Traded}
		for _, event := range events {
			if event.CountsFrom <= reward.At && event.Until > horizon {
				g.start = max(g.start, event.CountsFrom)
			}
		}
		if i, found := places[g]; found {
			merged[i].Times += reward.Times
			merged[i].Stars += reward.Stars
		} else if g.start >= 0 {
			places[g] = len(merged)
			merged = append(merged, reward)
		}
	}
	return History{Rewards: slices.Concat(merged, recent), Merged: len(merged)}
}

// Undo folds the void of a reward, unless it is too old to count anywhere.
func (u *Usage) Undo(id player.ID, reward Reward) {
	history, _ := u.Players.Get(id)
	for i, kept := range slices.Backward(history.Rewards) {
		// A sum has the time of the first reward in it.
		inSum := i < history.Merged && kept.At <= reward.At &&
			kept.Card == reward.Card && kept.Rarity == reward.Rarity && kept.Traded == reward.Traded
		if inSum || i >= history.Merged && kept == reward {
			history.Rewards = slices.Clone(history.Rewards)
			history.Rewards[i].Times -= reward.Times
			history.Rewards[i].Stars -= reward.Stars
			u.Players.Set(id, history)
			return
		}
	}
}

// Counters returns a player's counters now.
func (u *Usage) Counters(id player.ID, rules *ruleset.RuleSet, events []LiveEvent, now calendar.Instant) []Counter {
	counters := u.Won(id, rules, events, now)
	resets, _ := u.Resets.Get(id)
	Forgive(counters, resets)
	return counters
}

// Won is Counters as if none had ever been reset.
func (u *Usage) Won(id player.ID, rules *ruleset.RuleSet, events []LiveEvent, now calendar.Instant) []Counter {
	history, _ := u.Players.Get(id)
	counters := Counters(rules, events, now)
	Count(counters, history.Rewards)
	return counters
}
