package scenarios

import "strings"

// playOperations has a job, a reset counter, a rule set that waits for its time, and the end of January's season.
func playOperations(r *recorder) {
	r.send("start-job", `{"job":"outage","kind":"grant","reason":"r","source":"a.csv","steps":3,"digest":%q}`, strings.Repeat("0", 64))
	r.send("grant", `{"player":"ann","stars":1,"reason":"r","job":"outage","step":1}`)
	r.refused("grant", `{"player":"nobody","stars":1,"reason":"r","job":"outage","step":2}`)
	r.send("cancel-job", `{"job":"outage","reason":"r"}`)
	r.send("reset-counter", `{"player":"ann","exchange":"quest","reason":"r"}`)

	match := r.send("start-match", `{"players":["ann","chooser"]}`).Get("match").Str
	r.send("finish-match", `{"match":%q,"winner":"chooser","ending":"played"}`, match)
	r.send("publish-rules", `{"version":1,"effective_at":"2027-01-08T00:00:00Z"}`)
	r.send("withdraw-rules", `{}`)
	r.send("publish-rules", `{"files":%s,"effective_at":"2027-01-09T00:00:00Z"}`,
		goldenMarket().Replacing("{id: top,", "{id: top, prizes: [{rank: 1-2, stars: 7, amounts: {gems: 1}, cards: [1]}],").JSON())
	r.Clock("2027-02-01T05:00:00Z")
	r.later("draws/" + r.send("start-duel", `{"player":"bob","opponent":2,"kind":"free"}`).Get("duel").Str)
	r.later("ladders/rated?season=2027-01", "players/ann/limits?as_of=2027-01-07T02:00:00Z")
	r.samples["jobs"], r.samples["seasons"] = "outage", "2027-01"
}
