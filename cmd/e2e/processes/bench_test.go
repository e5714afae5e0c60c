package processes

import (
	"strings"
	"testing"

	"starledger/cmd/e2e/ledgertest"
	"starledger/cmd/internal/bench"
)

func TestBenchCountsWhatTheLogHolds(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	p := s.serve()
	s = s.at(p)
	results := s.bench("--players", "20", "--count", "100", "--clients", "4", "--rate", "2000",
		"transfers", "paced", "hot", "batches", "exchange", "pay", "duels", "player", "movements", "place")
	for _, r := range results {
		if r.Count != 100 || r.PerSecond != float64(r.Count)/r.Seconds || r.P50 <= 0 || r.P50 > r.P99 || r.P99 > r.Max || r.NoLoot != 0 {
			t.Errorf("%+v", r)
		}
	}
	s.ok("export", "--realm", bench.Realm, "--output", "bench.jsonl")
	s.ok("verify", "bench.jsonl")
	realm := p.In(bench.Realm)
	for command, want := range map[string]int{
		"transfer-stars": 400, "exchange": 100, "pay": 100, "finish-duel": 100, "finish-match": 10, "grant": 40, "publish-rules": 1,
	} {
		if got := strings.Count(s.ok("export", "--realm", bench.Realm), `"command":"`+command+`"`); got != want {
			t.Errorf("the log has %d of %s, and should have %d", got, command, want)
		}
	}
	// The works add to the rules, and change nothing that was there.
	realm.Get("rules").OK().Has("changes.#.path", `["currencies[bench_coin]","exchanges[bench-quest]"]`)
	realm.Get("ladders/harbour").OK().Has("players", "20")
	realm.Get("keys").OK().Has("items.#(revoked_at==~null)#|#", "0")

	// A second run finds its players, and says when wins stop paying.
	table := s.ok("bench", "--players", "2", "--count", "100", "duels", "mixed", "--rate", "100")
	contains(t, table, "PER SECOND", "wins met a limit and drew no card", "mixed")
	p.Get("/v1/realms").OK().Has(`items.#(realm=="main").position`, "1")
}

func TestBenchPlaysAWholeGameWithPlayersWhoComeAndLapse(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	p := s.serve("--test-clock", "2027-01-28T12:00:00Z")
	s = s.at(p)
	first := s.bench("play", "--players", "30", "--days", "4", "--duration", "1h")[0]
	second := s.bench("play", "--players", "30", "--days", "2", "--duration", "1h")[0]
	// The second run goes on with the players of the first, but for those who have lapsed.
	if first.Played.Visits != 120 || first.Played.NewPlayers <= 30 || second.Played.NewPlayers == 0 || second.Played.NewPlayers > 15 {
		t.Errorf("%+v, and then %+v", first.Played, second.Played)
	}
	p.Get("/v1/realms").OK().Has(`items.#(realm=="bench").now`, `"2027-02-03T12:00:00Z"`)
	s.ok("export", "--realm", bench.Realm, "--output", "bench.jsonl")
	s.ok("verify", "bench.jsonl")
	log := s.ok("export", "--realm", bench.Realm)
	contains(t, log, "DuelEnded", `"kind":"welcome"`, `"pack":"driftwood"`, "bench-top-up", "TradeSettled", "SeasonEnded", `"expired"`)
	for part, want := range map[string]int64{
		`"command":"player-left"`: 180, `"command":"finish-match"`: 90,
		"PlayerRegistered": first.Played.NewPlayers + second.Played.NewPlayers,
		"CommandRefused":   first.Played.Refused + second.Played.Refused,
	} {
		if got := int64(strings.Count(log, part)); got != want {
			t.Errorf("the log has %d of %s, and should have %d", got, part, want)
		}
	}
	if first.Played.Refused > first.Count/20 {
		t.Errorf("%d of %d commands were refused", first.Played.Refused, first.Count)
	}
}

func TestBenchRefusesWhatItCannotMeasure(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s = s.at(s.serve())
	rules := ledgertest.SmallGame().Dir(t)
	for want, args := range map[string][]string{
		"--realm must be bench or start with bench-": {"--realm", "main"},
		"the works are transfers":                    {"transfer"},
		"--players must be from 2":                   {"--players", "1"},
		"--duration must be above 0":                 {"--duration", "0s"},
		"play needs the clock of serve --test-clock": {"play"},
		"--days is for the work play alone":          {"--days", "3"},
		"--days must be from 1":                      {"play", "--days", "-1"},
		"place needs a rule set with a ladder":       {"place", "--realm", "bench-small", "--rules", rules},
	} {
		contains(t, s.fails(append([]string{"bench"}, args...)...), want)
	}
	contains(t, s.fails("get", "rules", "--realm", bench.Realm), "unknown_realm")
	contains(t, s.fails("bench", "--realm", "bench-small", "--rules", rules), "has its rules already")
	table := s.ok("bench", "--realm", "bench-small", "--players", "4", "--count", "1", "--rate", "100")
	if lines := strings.Count(table, "\n"); lines != len(bench.Works)-1 || strings.Contains(table, "place") {
		t.Errorf("want a heading and every work but place and play:\n%s", table)
	}
}
