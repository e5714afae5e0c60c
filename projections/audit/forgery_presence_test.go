package audit

import (
	"testing"
	"time"

	"starledger/commands/playtest"
)

func TestForgedPresenceIsCaught(t *testing.T) {
	h := history{newGame(t, playtest.SampleWith(t, playtest.Lenient...).Draft), map[string]int64{}}
	const ann = `{"player":"ann","server":%q,"connection":%q,"happened_at":"2027-02-25T11:59:%02dZ"%s}`
	h.as("start", "server-started", `{"server":"hub","heartbeat":"1m"}`)
	h.as("join", "player-joined", ann, "lobby", "b", 20, "")
	h.as("late join", "player-joined", ann, "arena", "a", 10, "")
	h.as("other leave", "player-left", ann, "lobby", "a", 30, `,"cause":"quit"`)
	h.as("early leave", "player-left", ann, "arena", "c", 40, `,"cause":"quit"`)
	h.as("passing", "player-joined", ann, "arena", "c", 35, "")
	h.send("player-joined", ann, "lobby", "d", 50, "")
	h.send("freeze", `{"player":"ann","server":"lobby"}`)
	h.as("transfer", "player-left", `{"player":"ann","server":"lobby","cause":"transfer"}`)
	h.send("register-player", `{"player":"bob"}`)
	h.as("duel", "start-duel", `{"player":"bob","opponent":1,"kind":"story","server":"hub"}`)
	h.wait(time.Minute)
	h.at["quit"] = h.state.Mark.Position
	h.wait(2 * time.Minute)
	h.at["lost"], h.at["cancelled"] = h.state.Mark.Position-1, h.state.Mark.Position
	h.as("later duel", "start-duel", `{"player":"bob","opponent":1,"kind":"story","server":"lobby"}`)
	_, err := verify(t, rehashed(t, h.lines()), Options{})
	must(t, err)

	const lastEvent = `,\{"type":"[\w.]+","data":\{[^{}]*\}\}\],"hash"`
	for name, forgery := range map[string]struct {
		lines     []string
		at, cause string
	}{
		"a late join that counts":    {h.edited("late join", `LateJoinIgnored`, `PlayerJoined`), "late join", "is late: true"},
		"a fresh join ignored":       {h.edited("late join", `11:59:10`, `11:59:25`), "late join", "is late: false"},
		"a join from the future":     {h.edited("join", `11:59:20`, `12:01:01`), "join", "over a minute ahead"},
		"another connection's leave": {h.edited("other leave", `LateLeaveIgnored`, `PlayerLeft`), "other leave", "without being there"},
		"a true leave ignored":       {h.edited("other leave", `"connection":"a"`, `"connection":"b"`), "other leave", "is ignored, but"},
		"a forgotten leave":          {h.edited("passing", lastEvent, `],"hash"`), "passing", "lacks the event PlayerLeft"},
		"an answer that hides it":    {h.edited("passing", `"ignored":true,`, ``), "passing", "as ignored"},
		"a transfer nobody waits on": {h.edited("transfer", lastEvent, `],"hash"`), "transfer", "lacks the event FrozenPlayerAwaited"},
		"a shorter wait":             {h.edited("transfer", `"within":"1m"`, `"within":"1s"`), "transfer", "within"},
		"a quit of another player":   {h.edited("quit", `"player":"ann"`, `"player":"bob"`), "quit", "is said to have quit"},
		"no quit commands":           {h.edited("quit", `,"sealed":.*"\}\]\},"events"`, `},"events"`), "quit", "lacks the sealed data"},
		"a heartbeat out of range":   {h.edited("start", `"1m"`, `"1ms"`), "start", "cannot have a heartbeat"},
		"a server lost too soon":     {h.edited("start", `"1m"`, `"61s"`), "lost", "cannot have missed"},
		"an unwatched server lost":   {h.edited("lost", `"hub"`, `"lobby"`), "lost", "cannot have missed"},
		"a duel on a lost server":    {h.edited("later duel", `"server":"lobby"`, `"server":"hub"`), "later duel", "which is down"},
		"a duel of another server":   {h.edited("duel", `"server":"hub"`, `"server":"lobby"`), "cancelled", "which had until"},
	} {
		t.Run(name, func(t *testing.T) {
			wantFault(t, rehashed(t, forgery.lines), Options{}, h.at[forgery.at], forgery.cause)
		})
	}
}
