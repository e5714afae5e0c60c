package economy

import (
	"hash/maphash"
	"maps"
	"time"

	"starledger/aggregates/duel"
	"starledger/aggregates/exchange"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/match"
	"starledger/aggregates/pack"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/aggregates/shop"
	"starledger/aggregates/trade"
)

// Windows are the lengths of time over which active players are counted, in minutes.
var Windows = map[string]minute{"5m": 5, "1h": 60, "24h": longestWindow}

const (
	longestWindow = 24 * 60
	// MaxActive is the most players that are counted. They take about 35 MB.
	MaxActive = 1_000_000
)

type minute int64

func minuteOf(at calendar.Instant) minute { return minute(int64(at) / time.Minute.Milliseconds()) }

// activity knows when each player last played. It keeps hashes, which are smaller than
// ids and give the garbage collector nothing to follow.
type activity struct {
	seed maphash.Seed
	last map[uint64]minute
	// players counts the entries of last that have each value.
	players map[minute]int
	sweptAt minute
}

func newActivity() activity {
	return activity{seed: maphash.MakeSeed(), last: map[uint64]minute{}, players: map[minute]int{}}
}

// note takes only what players do themselves: a grant to all of them makes nobody active.
func (a *activity) note(event commit.Event, at calendar.Instant) {
	switch e := event.(type) {
	case *presence.Joined:
		a.saw(at, e.Player)
	case *duel.Started:
		a.saw(at, e.Player)
	case *exchange.Made:
		a.saw(at, e.Player)
	case *pack.Opened:
		a.saw(at, e.Player)
	case *shop.CardBought:
		a.saw(at, e.Player)
	case *match.Started:
		a.saw(at, e.Players[:]...)
	case *trade.Opened:
		a.saw(at, e.Players[:]...)
	}
}

func (a *activity) saw(at calendar.Instant, players ...player.ID) {
	now := minuteOf(at)
	if now-a.sweptAt >= 60 {
		a.sweep(now)
	}
	for _, id := range players {
		key := maphash.String(a.seed, string(id))
		before, known := a.last[key]
		if known {
			a.players[before]--
		} else if len(a.last) >= MaxActive {
			continue
		}
		a.last[key] = now
		a.players[now]++
	}
}

// sweep forgets those whom no window counts.
func (a *activity) sweep(now minute) {
	a.sweptAt = now
	maps.DeleteFunc(a.last, func(_ uint64, at minute) bool { return now-at >= longestWindow })
	maps.DeleteFunc(a.players, func(at minute, _ int) bool { return now-at >= longestWindow })
}

func (a *activity) count(now calendar.Instant) map[string]int {
	counts := map[string]int{}
	for name, length := range Windows {
		total := 0
		for at, players := range a.players {
			if minuteOf(now)-at < length {
				total += players
			}
		}
		counts[name] = total
	}
	return counts
}
