package limits

import (
	"slices"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

// Sums is all that is kept of a player who has had no reward for exactFor: what the
// live events still count of each card, packed.
type Sums struct {
	// Last is the time of the latest sum.
	Last   calendar.Instant
	Packed string
}

func pack(rewards []Reward) (sums Sums) {
	var to table.Writer
	var rarities []ruleset.Rarity
	for _, r := range rewards {
		to = to.Int(int64(r.At - sums.Last)).Int(int64(r.Times)).Bool(r.Traded).Int(int64(r.Card)).Int(r.Stars)
		// A rarity is spelt out once, and is a number after that.
		if i := slices.Index(rarities, r.Rarity); i >= 0 {
			to = to.Int(int64(i))
		} else {
			to = to.Int(int64(len(rarities))).Text(string(r.Rarity))
			rarities = append(rarities, r.Rarity)
		}
		sums.Last = r.At
	}
	sums.Packed = string(to)
	return sums
}

func (s Sums) unpack() (rewards []Reward) {
	var at calendar.Instant
	var rarities []ruleset.Rarity
	for from := table.Reader(s.Packed); from != ""; {
		at += calendar.Instant(from.Int())
		r := Reward{At: at, Times: int32(from.Int()), Traded: from.Bool(), Card: ruleset.CardID(from.Int()), Stars: from.Int()}
		i := int(from.Int())
		if i == len(rarities) {
			rarities = append(rarities, ruleset.Rarity(from.Text()))
		}
		r.Rarity = rarities[i]
		rewards = append(rewards, r)
	}
	return rewards
}

// history returns a player's rewards, whether or not they have lapsed.
func (u *Usage) history(id player.ID) (history History, lapsed bool) {
	if history, active := u.Players.Get(id); active {
		return history, false
	}
	sums, lapsed := u.Lapsed.Get(id)
	rewards := sums.unpack()
	return History{Rewards: rewards, Merged: len(rewards)}, lapsed
}

// take is history for a fold, which must then store it among the active players.
func (u *Usage) take(id player.ID) History {
	history, lapsed := u.history(id)
	if lapsed {
		u.Lapsed.Delete(id)
	}
	return history
}

// Tidy forgets, of some players, what no limit can count any more. events are those of every version in use.
func (u *Usage) Tidy(events []LiveEvent, now calendar.Instant) {
	horizon := Horizon(now)
	for id, history := range u.Players.Prune(func(_ player.ID, h History) bool { return len(since(h.Rewards, horizon)) == 0 }) {
		if sums := history.merge(horizon, events).Rewards; len(sums) > 0 {
			u.Lapsed.Set(id, pack(sums))
		}
	}
	counted := func(at calendar.Instant) bool {
		return slices.ContainsFunc(events, func(e LiveEvent) bool { return e.CountsFrom <= at && e.Until > horizon })
	}
	u.Lapsed.Prune(func(_ player.ID, sums Sums) bool { return !counted(sums.Last) })
	u.Resets.Prune(func(_ player.ID, resets []Reset) bool {
		return !slices.ContainsFunc(resets, func(r Reset) bool { return r.Since >= horizon || counted(r.Since) })
	})
}
