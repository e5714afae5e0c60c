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
	// A player is in one of these at most.
	Players table.Table[player.ID, History]
	Lapsed  table.Table[player.ID, Sums]
	// Resets has each player's latest reset of each limit.
	Resets table.Table[player.ID, []Reset]
}

// Record folds a reward.
func (u *Usage) Record(id player.ID, reward Reward, events []LiveEvent) {
	history := u.take(id)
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

// Undo folds the void of a reward.
func (u *Usage) Undo(id player.ID, reward Reward) { u.Replace(id, Replacement{Was: reward}) }

// Replacement counts a past reward otherwise. A side whose Times is 0 counts for nothing.
type Replacement struct {
	Was, Now Reward
}

// Replace folds changes to a player's past rewards.
func (u *Usage) Replace(id player.ID, replacements ...Replacement) {
	history := u.take(id)
	history.Rewards = slices.Clone(history.Rewards)
	for _, replacement := range replacements {
		if replacement.Was.Times > 0 {
			history.subtract(replacement.Was)
		}
		if replacement.Now.Times > 0 {
			history.insert(replacement.Now)
		}
	}
	if len(history.Rewards) > 0 {
		u.Players.Set(id, history)
	}
}

// subtract takes a reward out, unless it is too old to count anywhere.
func (h *History) subtract(reward Reward) {
	for i := len(h.Rewards) - len(since(h.Rewards, reward.At+1)) - 1; i >= 0; i-- {
		kept := &h.Rewards[i]
		// A sum has the time of the first reward in it.
		inSum := i < h.Merged && kept.Card == reward.Card && kept.Rarity == reward.Rarity && kept.Traded == reward.Traded
		if inSum || *kept == reward {
			kept.Times -= reward.Times
			kept.Stars -= reward.Stars
			return
		}
	}
}

// insert puts a reward in its place by time.
func (h *History) insert(reward Reward) {
	i := len(h.Rewards) - len(since(h.Rewards, reward.At+1))
	h.Rewards = slices.Insert(h.Rewards, i, reward)
	if i < h.Merged {
		h.Merged++
	}
}

// Horizon returns the time from which rewards are still known one by one.
func Horizon(now calendar.Instant) calendar.Instant { return now.Add(-exactFor) }

// Counters returns a player's counters now.
func (u *Usage) Counters(id player.ID, rules *ruleset.RuleSet, events []LiveEvent, now calendar.Instant) []Counter {
	counters := u.Won(id, rules, events, now)
	resets, _ := u.Resets.Get(id)
	Forgive(counters, resets)
	return counters
}

// Won is Counters as if none had ever been reset.
func (u *Usage) Won(id player.ID, rules *ruleset.RuleSet, events []LiveEvent, now calendar.Instant) []Counter {
	history, _ := u.history(id)
	counters := Counters(rules, events, now)
	Count(counters, history.Rewards)
	return counters
}
