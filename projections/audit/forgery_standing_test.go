package audit

import (
	"testing"
	"time"

	"starledger/commands/playtest"
)

func TestForgedBansAndMergesAreCaught(t *testing.T) {
	h := history{newGame(t, playtest.SampleWith(t, playtest.Lenient...).Draft), map[string]int64{}}
	h.send("upgrade-format", `{}`)
	for _, id := range []string{"old", "new", "bob"} {
		h.send("register-player", `{"player":%q}`, id)
	}
	h.send("import-player", `{"player":"eve","stars":9,"cards":[{"card":4,"bound":1}],"beaten":[1]}`)
	h.as("first merge", "merge-player", `{"from":"eve","into":"old","reason":"r"}`)
	h.send("start-duel", `{"player":"old","opponent":1,"kind":"free"}`)
	h.as("ban", "ban-player", `{"player":"old","reason":"Autoclicker","duration":"1h"}`)
	h.as("merge", "merge-player", `{"from":"old","into":"new","reason":"r"}`)
	h.as("duel", "start-duel", `{"player":"bob","opponent":1,"kind":"free"}`)
	h.as("grant", "grant", `{"player":"bob","stars":1,"reason":"r"}`)
	h.wait(time.Hour)
	h.at["expiry"] = h.state.Mark.Position - 1 // The duel expires after it.
	_, err := verify(t, rehashed(t, h.lines()), Options{})
	must(t, err)

	without := func(event string) string { return `,\{"type":"` + event + `\.v1","data":\{[^{}]*\}\}` }
	for name, forgery := range map[string]struct {
		lines     []string
		at, cause string
	}{
		"a ban with no reason":       {h.edited("ban", `"player":"old","reason":"Autoclicker"`, `"player":"old","reason":" "`), "ban", "no reason"},
		"a duel that outlasts a ban": {h.edited("ban", without("DuelEnded"), ``), "ban", "lacks the event DuelEnded"},
		"the end of no ban":          {h.edited("expiry", `"player":"new"`, `"player":"bob"`), "expiry", "without being banned"},
		"play while banned":          {h.edited("duel", `"player":"bob"`, `"player":"new"`), "duel", "is under ban-"},
		"play by an old id":          {h.edited("duel", `"player":"bob"`, `"player":"old"`), "duel", "has been merged"},
		"a grant to an old id":       {h.edited("grant", `"to":"bob"`, `"to":"old"`), "grant", "has been merged"},
		"a ban that is left behind":  {h.edited("merge", without("PlayerBanned"), ``), "merge", "lacks the event PlayerBanned"},
		"a second starter deck":      {h.edited("merge", `"to":"@starters"`, `"to":"new"`), "merge", "the movement of"},
		"a bound copy set free":      {h.edited("first merge", `"cards":\[4\],"bound":true`, `"cards":[4]`), "first merge", "the movement of"},
		"more story progress":        {h.edited("merge", `"story_opponents":1`, `"story_opponents":2`), "merge", "story_opponents"},
		"a merge into an old id":     {h.edited("merge", `"merged","into":"new"`, `"merged","into":"eve"`), "merge", "has been merged"},
	} {
		t.Run(name, func(t *testing.T) {
			wantFault(t, rehashed(t, forgery.lines), Options{}, h.at[forgery.at], forgery.cause)
		})
	}
}
