package scenarios

import (
	"flag"
	"slices"
	"strings"
	"testing"
	"time"

	"starledger/cmd/e2e/ledgertest"
)

var historyRounds = flag.Int("history", 200, "the rounds of play in the shorter history of the benchmark of reads")

// historyReads are the reads that depend on what was played. Each takes any veteran as {player}, and
// their partner as {partner}. {first} is the end of the first day, and {then} any time in the history,
// with {eve} a day before it. The lists ask for so few rows that both histories fill the page.
var historyReads = [][2]string{
	{"player", "players/{player}"},
	{"player-first-day", "players/{player}?as_of={first}"},
	{"player-then", "players/{player}?as_of={then}"},
	{"cards", "players/{player}/cards"},
	{"cards-first-day", "players/{player}/cards?as_of={first}"},
	{"cards-then", "players/{player}/cards?as_of={then}"},
	{"deck", "players/{player}/deck"},
	{"statement-first-day", "players/{player}/statement?to={first}"},
	{"statement-then", "players/{player}/statement?from={eve}&to={then}"},
	{"stars", "players/{player}/stars?days=7"},
	{"stars-then", "players/{player}/stars?days=7&as_of={then}"},
	{"movements", "players/{player}/movements?limit=20"},
	{"movements-then", "players/{player}/movements?limit=20&until={then}"},
	{"limits", "players/{player}/limits"},
	{"limits-then", "players/{player}/limits?as_of={then}"},
	{"odds", "players/{player}/odds?opponent=1&rank=B&axis=POW"},
	{"trading", "players/{player}/trading"},
	{"exchanges", "players/{player}/exchanges"},
	{"receipts", "players/{player}/receipts"},
	{"packs", "players/{player}/packs"},
	{"purchases", "players/{player}/purchases"},
	{"duels", "players/{player}/duels?limit=20"},
	{"duels-then", "players/{player}/duels?limit=20&until={then}"},
	{"trades", "players/{player}/trades?limit=20"},
	{"results", "players/{player}/matches?limit=20"},
	{"results-against-stranger", "players/{player}/matches?opponent=warden"},
	{"matches-started", "matches?player={player}&limit=20"},
	{"profile", "players/{player}/profile"},
	{"profile-then", "players/{player}/profile?as_of={then}"},
	{"profile-of-mode", "players/{player}/profile?mode=ranked"},
	{"profile-of-modes", "players/{player}/profile?mode=ranked,casual"},
	{"profiles", "players/{player}/profiles"},
	{"head-to-head", "players/{player}/head-to-head/{partner}"},
	{"void-plan", "players/{player}/void-plan?from={eve}&to={then}"},
	{"challenges", "players/v0/challenges"},
	{"opponents", "players/{player}/opponents"},
	{"may-run", "players/{player}/may-run?command=spawn"},
	{"hears", "players/suspect/hears/warden"},
	{"audience", "players/warden/audience"},
	{"freezes", "players/suspect/freezes?limit=20"},
	{"staff-freezes", "staff/warden/freezes?limit=20"},
	{"ladder", "ladders/rated?limit=20"},
	{"ladder-first-day", "ladders/rated?limit=20&as_of={first}"},
	{"ladder-then", "ladders/rated?limit=20&as_of={then}"},
	{"ladder-of-veterans-then", "ladders/plain?as_of={then}"},
	{"place", "ladders/rated/players/{player}"},
	{"ladders", "ladders"},
	{"trace", "trace?player={player}&from={eve}&to={then}"},
	{"one-way-pairs", "one-way-pairs?from={eve}&to={then}"},
	{"commits-then", "commits?player={player}&limit=20&to={then}"},
	{"days", "days?days=7"},
	{"flows", "flows?limit=20"},
	{"players", "players?limit=20"},
	{"holders", "cards/3/holders?limit=20"},
	{"all-matches", "matches?limit=20"},
	{"all-trades", "trades?limit=20"},
	{"all-freezes", "freezes"},
	{"arenas", "arenas"},
	{"servers", "servers"},
}

// BenchmarkHistory times each read on a history, and on one of ten times the rounds, in turns.
// It reports the medians, and x-short: that of the long history over that of the short one.
func BenchmarkHistory(b *testing.B) {
	const players, samples = 4, 21
	for _, setup := range ledgertest.Setups[:2] {
		b.Run(setup.String(), func(b *testing.B) {
			stores := setup.Prepare(b)
			var histories [2]*veterans
			for i, rounds := range [...]int{*historyRounds, 10 * *historyRounds} {
				histories[i] = newVeterans(ledgertest.Serve(b, stores.Options(b, saga)).Caller, players)
				for range rounds {
					histories[i].playRound()
				}
				settled(histories[i].Caller)
			}
			for _, read := range historyReads {
				b.Run(read[0], func(b *testing.B) {
					var took [2][]float64
					for sample := range samples {
						for i, v := range histories {
							took[i] = append(took[i], v.millisecondsOf(read[1], sample%players, float64(sample+1)/samples))
						}
					}
					slices.Sort(took[0])
					slices.Sort(took[1])
					short, long := took[0][samples/2], took[1][samples/2]
					b.ReportMetric(0, "ns/op")
					b.ReportMetric(short, "short-ms")
					b.ReportMetric(long, "long-ms")
					b.ReportMetric(long/short, "x-short")
				})
			}
		})
	}
}

// millisecondsOf times one of historyReads for a player, and for the time by which a share of the history was played.
func (v *veterans) millisecondsOf(path string, player int, share float64) float64 {
	then := sagaStart.Add(time.Duration(share * float64(v.now().Sub(sagaStart))))
	path = strings.NewReplacer(
		"{player}", veteran(player), "{partner}", veteran(player^1),
		"{first}", sagaStart.AddDate(0, 0, 1).Format(time.RFC3339),
		"{eve}", then.AddDate(0, 0, -1).Format(time.RFC3339), "{then}", then.Format(time.RFC3339),
	).Replace(path)
	// The best of three leaves out what else the machine is doing.
	best := time.Hour
	for range 3 {
		began := time.Now()
		v.Get("%s", path).OK()
		best = min(best, time.Since(began))
	}
	return best.Seconds() * 1000
}
