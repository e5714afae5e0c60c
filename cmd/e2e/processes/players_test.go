package processes

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"starledger/cmd/e2e/ledgertest"
)

// importing starts a test ledger, and returns a shell that talks to it.
func importing(t *testing.T) (shell, *process) {
	s := newShell(t)
	p := s.serve("--rules", ledgertest.SmallGame().Dir(t), "--test-clock", ledgertest.Start)
	return s.with("STARLEDGER_URL=" + p.URL), p
}

func (p *process) head() int64 { return p.Get("/v1/realms").OK().Get("items.0.position").Int() }

// through returns a shell whose nth batch of commands passes through meddle.
func (s shell) through(p *process, nth int64, meddle func(pass http.Handler, w http.ResponseWriter, r *http.Request)) shell {
	pass := ledgertest.Proxy(s.t, p.URL)
	var batches atomic.Int64
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/commands") && batches.Add(1) == nth {
			meddle(pass, w, r)
		} else {
			pass.ServeHTTP(w, r)
		}
	}))
	s.t.Cleanup(proxy.Close)
	return s.with("STARLEDGER_URL=" + proxy.URL)
}

func TestPlayersAreImportedOnceWhateverTheFormat(t *testing.T) {
	s, p := importing(t)
	s.write("players.csv",
		"UUID;Nick;Coins;Cards;Bound;Joined;Beaten;Email\nann;Ann;1500;4x2 1;1;2024-03-01 12:00;1 2;a@example.com\nbob;;0;;;;;\n")
	stdout, stderr, exit := s.run("players", "import", "players.csv", "--dry-run")
	contains(t, stdout, "Would import 2 players, with 1500 stars and 4 cards (3 free, 1 bound).")
	contains(t, stderr, `stars from "Coins"`, "Not in the file: online_wins, welcome_pack_opened", `Ignored: "Email"`)
	lines := s.ok("players", "import", "players.csv", "--print")
	contains(t, lines, `"created_at":"2024-03-01T17:00:00Z"`)
	contains(t, s.ok("players", "import", "players.csv", "--print", "--timezone", "UTC"), `"created_at":"2024-03-01T12:00:00Z"`)
	contains(t, s.ok("send", "import-player", `{"player":"ann"}`, "--preview"), `"player": "ann"`)
	contains(t, s.fails("send", "import-player", `{"player":"ann","beaten":[9]}`, "--preview"), "unknown_opponent")
	if exit != 0 || strings.Contains(stderr, "\r") || p.head() != 1 {
		t.Fatalf("the dry runs leave position %d, and one ended with %d and %q", p.head(), exit, stderr)
	}

	contains(t, s.ok("players", "import", "players.csv"), "Imported 2 players, with 1500 stars")
	s.write("players.jsonl", lines)
	contains(t, s.ok("players", "import", "players.jsonl"), "Imported 0 players",
		"2 players had been imported before, with the same values")
	p.Get("players/ann").OK().Has("name", `"Ann"`, "stars", "1500", "level", "2")
	p.Get("players/ann/cards").OK().Has("items.#.card", "[1,4]", "items.#.copies", "[2,2]", "items.#.vault", "[1,2]")
	if p.head() != 3 {
		t.Errorf("two players took the log to position %d", p.head())
	}

	s.write("newer.csv", "player,stars\nann,1600\ncy,1\n")
	contains(t, s.fails("players", "import", "newer.csv"),
		"newer.csv:2: player ann was imported before with other values", "nothing was imported")
	p.Get("players/cy").Fails(404, "unknown_player")
	contains(t, s.fails("players", "import", "newer.csv", "--key", p.NewKey("server").Key), "as in the role admin;")
	contains(t, s.fails("players", "import", "missing.csv"), "missing.csv")
}

func TestAFileWithFaultsImportsNothingUnlessToldTo(t *testing.T) {
	s, p := importing(t)
	p.Register("taken")
	const faulty = "player,name,stars,cards,beaten,created_at\nfine,,1,,,\ntaken,,,,,\na,,1000000,,,\nb,,,99,,\nc,,,,9,\n" +
		"d,,,,,2030-01-01\ne,,many,,,\nf,\x1b[2J,,,,\ng,,,1x50000 2,,\n"
	s.write("p.csv", faulty)
	faults := s.fails("players", "import", "p.csv")
	for i, mention := range []string{"player_exists", "balance_full", "unknown_card", "unknown_opponent",
		"future_date", `"many"`, "control character", "50001 copies"} {
		_, line, _ := strings.Cut(faults, fmt.Sprintf("p.csv:%d: ", i+3))
		line, _, _ = strings.Cut(line, "\n")
		contains(t, line, mention)
	}
	contains(t, faults, "8 faults; nothing was imported")
	if p.head() != 2 {
		t.Errorf("the log is at %d", p.head())
	}
	if stdout, stderr, exit := s.run("players", "import", "p.csv", "--skip-faults"); exit != 1 ||
		!strings.Contains(stdout, "Imported 1 player,") {
		t.Errorf("exit %d: %s%s", exit, stdout, stderr)
	}
	s.write("p.csv", "player,stars\nfine,1\na,999999\n")
	contains(t, s.ok("players", "import", "p.csv"), "Imported 1 player, with 999999 stars", "1 player had been imported before")
}

func TestAnInterruptedImportGoesOnWithoutDoubling(t *testing.T) {
	s, p := importing(t)
	const players = 1200
	text := "player,stars,cards\n"
	for i := range players {
		text += fmt.Sprintf("p%d,7,1x2\n", i)
	}
	s.write("p.csv", text)
	// The second batch is recorded, and its answer is lost.
	lossy := s.through(p, 2, func(pass http.Handler, w http.ResponseWriter, r *http.Request) {
		pass.ServeHTTP(httptest.NewRecorder(), r)
		w.WriteHeader(http.StatusBadGateway)
	})
	contains(t, lossy.fails("players", "import", "p.csv", "--retry-for", "0s"), "at least 500 players", "Run the same command again")
	contains(t, s.ok("players", "import", "p.csv"), "Imported 200 players", "1000 players had been imported before")
	if p.Stars("p700") != 7 || p.Stars("p1199") != 7 || p.head() != 1+players {
		t.Errorf("the log is at %d", p.head())
	}
}

func TestALineThatWasRefusedIsImportedOnceTheRulesAreMended(t *testing.T) {
	s, p := importing(t)
	s.write("p.csv", "player,cards\nann,7\nbob,1\n")
	without7 := ledgertest.SmallGame().Replacing("7,Spare,0,0,00000007,5,common,yes\n", "")
	// The card goes between the check and the import, so the refusal is recorded under the line's key.
	racing := s.through(p, 1, func(pass http.Handler, w http.ResponseWriter, r *http.Request) {
		p.Send("publish-rules", `{"files":%s}`, without7.JSON())
		pass.ServeHTTP(w, r)
	})
	_, stderr, _ := racing.run("players", "import", "p.csv")
	contains(t, stderr, "p.csv:2: ", "unknown_card", "1 fault; mend")
	p.Publish(ledgertest.SmallGame())
	contains(t, s.ok("players", "import", "p.csv"), "Imported 1 player,", "1 player had been imported before")
	contains(t, s.ok("players", "import", "p.csv"), "Imported 0 players", "2 players had been imported before, with the same values")
	p.Get("players/ann/cards").OK().Has("items.#.copies", "[1]")
}

// BenchmarkPlayerImport reports the seconds that the command takes for 20,000
// players with 40 copies of 20 cards each, until a read shows the last, and again.
func BenchmarkPlayerImport(b *testing.B) {
	var text strings.Builder
	text.WriteString("uuid,name,stars,cards,created_at,beaten\n")
	const players = 20_000
	for i := range players {
		fmt.Fprintf(&text, "%032x,Player %[1]d,%[1]d,", i+1)
		for card := range 20 {
			fmt.Fprintf(&text, "%dx2 ", 1+(i+card)%50)
		}
		text.WriteString(",2024-03-01 12:00:00,1 2\n")
	}
	for _, setup := range ledgertest.Setups[:2] {
		b.Run(setup.String(), func(b *testing.B) {
			stores := setup.Prepare(b)
			for b.Loop() {
				log, views := stores.URLs(b)
				s := newShell(b)
				p := s.serve("--log", log, "--views", views)
				s.write("p.csv", text.String())
				began := time.Now()
				contains(b, s.ok("players", "import", "p.csv", "--url", p.URL), "Imported 20000 players")
				b.ReportMetric(time.Since(began).Seconds(), "import-s")
				ledgertest.Eventually(b, "the last player is read", func() bool {
					return p.Get("players/%032x", players).Status == http.StatusOK
				})
				b.ReportMetric(time.Since(began).Seconds(), "readable-s")
				began = time.Now()
				contains(b, s.ok("players", "import", "p.csv", "--url", p.URL), "20000 players had been imported before")
				b.ReportMetric(time.Since(began).Seconds(), "rerun-s")
				p.kill()
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}
