package audit

import (
	"slices"
	"strings"
	"testing"
	"time"

	"starledger/aggregates/kernel/commit"
	"starledger/commands/playtest"
)

// newOperationsHistory has a job, a reset, a season's end with two prizes, and a rule set that waited.
func newOperationsHistory(t *testing.T) history {
	rules := playtest.SampleWith(t, "{id: harbour, min_turns: 3, min_seconds: 45,", "{id: harbour, prizes: [{rank: 1-2, stars: 40}],")
	h := history{newGame(t, rules.Draft), map[string]int64{}}
	for _, id := range []string{"ann", "bob", "cyd"} {
		h.send("import-player", `{"player":%q}`, id)
	}
	h.send("start-job", `{"job":"outage","kind":"grant","reason":"r","steps":4,"digest":%q}`, strings.Repeat("0", 64))
	h.as("step", "grant", `{"player":"ann","stars":5,"reason":"r","job":"outage","step":1}`)
	h.try("grant", `{"player":"nobody","stars":5,"reason":"r","job":"outage","step":2}`)
	h.at["refused step"] = h.state.Mark.Position
	h.as("third step", "grant", `{"player":"bob","stars":5,"reason":"r","job":"outage","step":3}`)
	h.as("cancel", "cancel-job", `{"job":"outage","reason":"r"}`)

	duel := h.send("start-duel", `{"player":"ann","opponent":1,"kind":"free"}`).Get("duel").Str
	h.send("finish-duel", `{"duel":%q,"outcome":"win","rank":"S","axis":"POW"}`, duel)
	h.as("reset", "reset-counter", `{"player":"ann","limit":"stars-per-week","reason":"r"}`)

	for _, winner := range []string{"ann", "cyd"} {
		match := h.send("start-match", `{"players":[%q,"bob"]}`, winner).Get("match").Str
		h.send("finish-match", `{"match":%q,"winner":%q,"ending":"played"}`, match, winner)
	}
	h.send("ban-player", `{"player":"cyd","reason":"r"}`)
	h.as("schedule", "publish-rules", `{"version":1,"effective_at":"2027-03-02T00:00:00Z"}`)
	end := h.state.Mark.Position + 2
	h.wait(5 * 24 * time.Hour)
	h.at["end"], h.at["prize"], h.at["last prize"], h.at["publish"] = end, end+1, end+2, end+3
	h.as("after", "grant", `{"player":"ann","stars":1,"reason":"r"}`)
	return h
}

func TestForgedOperationsAreCaught(t *testing.T) {
	h := newOperationsHistory(t)
	_, err := verify(t, rehashed(t, h.lines()), Options{})
	must(t, err)
	for name, forgery := range map[string]struct {
		at    string
		edits []string
		cause string
	}{
		"a step taken twice":        {"third step", []string{`"step":3`, `"step":1`}, "step 3 is next"},
		"a refused step skipped":    {"refused step", []string{`"step":2`, `"step":3`}, "step 2 is next"},
		"a step of no job":          {"step", []string{`"job":"outage"`, `"job":"other"`}, "is not open"},
		"a step of another kind":    {"step", []string{`"command":"grant"`, `"command":"remove"`}, "is no step of job"},
		"fewer steps admitted":      {"cancel", []string{`"done":3`, `"done":2`}, "done = 2"},
		"more forgiven than won":    {"reset", []string{`"used":5`, `"used":500`}, "used = 500"},
		"a wait for the past":       {"schedule", []string{`"effective_at":"2027-03`, `"effective_at":"2027-01`}, "has passed"},
		"a banned player's rank":    {"end", []string{`"player":"bob"`, `"player":"cyd"`}, "player"},
		"a prize left out":          {"end", []string{`"losses":2,"prize":true`, `"losses":2`}, "prize"},
		"a larger prize":            {"prize", []string{`"stars":40`, `"stars":41`}, "stars"},
		"a prize for someone else":  {"prize", []string{`"ann"`, `"cyd"`}, "player"},
		"a rule set that never was": {"publish", []string{`"digest":"`, `"digest":"0`}, "is not due"},
	} {
		t.Run(name, func(t *testing.T) {
			wantFault(t, rehashed(t, h.edited(forgery.at, forgery.edits...)), Options{}, h.at[forgery.at], forgery.cause)
		})
	}

	lines, at := h.lines(), func(label string) int { return int(h.at[label] - 1) }
	twice := slices.Insert(slices.Clone(lines), at("publish"), lines[at("last prize")])
	wantFault(t, rehashed(t, twice), Options{}, h.at["publish"], "no prize of a ladder is due")
	wantFault(t, rehashed(t, h.without("last prize")), Options{}, h.at["last prize"], "has not been paid")
	wantFault(t, rehashed(t, h.without("publish")), Options{}, h.at["publish"], "was to take effect")
	wantFault(t, rehashed(t, slices.Delete(lines, at("end"), at("publish"))), Options{}, h.at["end"], "has not been ended")
}

func TestASeasonDoesNotRaiseTheFormatByEnding(t *testing.T) {
	h := newHistory(t)
	h.wait(10 * 24 * time.Hour)
	match := h.send("start-match", `{"players":["ann","bob"],"mode":"ranked"}`).Get("match").Str
	h.send("finish-match", `{"match":%q,"winner":"bob","ending":"forfeit"}`, match)
	if h.state.Format != commit.FirstFormat {
		t.Fatalf("the log has format %d", h.state.Format)
	}
	h.send("upgrade-format", `{}`)
	h.wait(30 * 24 * time.Hour)
	if log := h.log.String(); strings.Count(log, "SeasonEnded") != 1 || !strings.Contains(log, `"season":"2027-03","ended_at"`) {
		t.Error("only March, which was under way at the upgrade, should have ended with an event")
	}
	_, err := verify(t, h.log.Bytes(), Options{})
	must(t, err)
}
