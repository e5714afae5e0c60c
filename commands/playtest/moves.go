package playtest

import (
	"fmt"
	"time"

	"starledger/aggregates/player"
	"starledger/aggregates/trade"
)

func (c turn) someone() string { return oneOf(c, c.regulars...) }
func (c turn) server() string  { return oneOf(c, "lobby", "lobby", "arena-1") }
func (c turn) card() int       { return oneOf(c, 1, 2, 3, 55, 1+c.IntN(60)) }

func (c turn) proposal(chosen string) string {
	wager := oneOf(c, `"stars","stars":150`, `"stars","stars":9`, `"random"`, `"strongest"`, `"rarest"`, `"chosen",`+chosen)
	return oneOf(c, `"mode":"signal-lamps"`, `"mode":"ranked"`, `"best_of":2`, fmt.Sprintf(`"ticks":%d`, oneOf(c, 9, 10, 40, 41)),
		`"mode":"ranked","wager":{"kind":`+wager+`}`, `"wager":{"kind":`+wager+`}`, `"wager":{"kind":`+wager+`}`)
}

func (c turn) figures(id player.ID) string {
	return fmt.Sprintf(`{"player":%q,"pops":%d,"score":%v%s%s}`, id, c.IntN(3), oneOf(c, 0, 1.5),
		oneOf(c, "", "", `,"failed_at_tick":0`, `,"failed_at_tick":1`, `,"failed_at_tick":3`),
		oneOf(c, "", `,"mean_ms":200.1,"best_ms":0`, `,"mean_ms":333.3337,"best_ms":120`))
}

func (c turn) voidTerms() string {
	return oneOf(c, `"reason":"<a> & \\ ñ 🎴"`, `"reason":"r","take_what_is_left":true`,
		`"reason":"r","take_what_is_left":true,"refund":400`)
}

// confirm consents to a trade's latest terms, for one side or for both.
func (c turn) confirm(t *trade.Opened) {
	for _, id := range t.Players[c.IntN(2):] {
		c.Try("confirm-trade", `{"trade":%q,"player":%q,"terms":%d}`, t.Trade, id, max(1, c.steps[t.Trade]))
	}
}

// move is something that the crowd does, as often as its weight says.
type move struct {
	weight int
	play   func(c turn)
}

var moves = []move{
	{2, func(c turn) {
		c.Try("register-player", `{"player":%q,"name":"Añn","style":%q}`, c.someone(), oneOf(c, "keeper", "drifter"))
	}},
	{2, func(c turn) {
		who := fmt.Sprint("n", c.IntN(300))
		c.Try("register-player", `{"player":%q}`, who)
		c.Try("choose-style", `{"player":%q,"style":%q}`, oneOf(c, who, who, c.someone()), oneOf(c, "keeper", "diver", "pirate"))
	}},
	{1, func(c turn) {
		c.Try("import-player",
			`{"player":"i%d","stars":50,"cards":[{"card":1,"free":2,"bound":1}],"beaten":[1,2],"online_wins":5,"welcome_pack_opened":%t}`,
			c.IntN(300), c.IntN(2) == 0)
	}},
	{1, func(c turn) {
		who, deck := c.someone(), "1,1,2,2,3,3,4,4,5,5,6,6,7,7,8,8,9,9,10,55"
		c.Try("grant", `{"player":%q,"cards":[%s],"reason":"r"}`, who, deck)
		c.Try("set-deck", `{"player":%q,"cards":[%s]}`, who, deck)
	}},
	{8, func(c turn) {
		c.Try("grant", `{"player":%q,"stars":%d,"cards":[%d],"reason":"r"}`, c.someone(), 1+c.IntN(300), c.card())
	}},
	{5, func(c turn) {
		c.Try("remove", `{"player":%q,%s"cards":[%d,%d],"reason":"r"}`, c.someone(), oneOf(c, "", `"stars":90,`), c.card(), c.card())
	}},
	{3, func(c turn) {
		c.Try("transfer-stars", `{"from":%q,"to":%q,"amount":%d,"reason":"r"}`, c.someone(), c.someone(), 1+c.IntN(400))
	}},
	{25, func(c turn) {
		c.Try("start-duel", `{"player":%q,"opponent":%d,"kind":%q%s}`,
			c.someone(), 1+c.IntN(3), oneOf(c, "story", "free"), c.later("", `,"server":"lobby"`))
	}},
	{35, func(c turn) {
		c.Try("finish-duel", `{"duel":%q,"outcome":%q,"rank":%q,"axis":%q,"player_seed":%q}`,
			lately(c, c.duels, 2), oneOf(c, "win", "win", "win", "win", "loss", "abandoned"),
			oneOf(c, "S", "A", "C"), oneOf(c, "POW", "TEC"), oneOf(c, "", "seed"))
	}},
	{1, func(c turn) { c.Try("open-welcome-pack", `{"player":%q,"player_seed":"s"}`, c.someone()) }},
	{3, func(c turn) {
		c.Try("buy-pack", `{"player":%q,"pack":%q}`, c.someone(), oneOf(c, "driftwood", "deep-water"))
	}},
	{2, func(c turn) {
		c.Try("buy-card", `{"player":%q,"password":%q}`, c.someone(), c.games[0].Rules.Cards[c.IntN(5)].Password)
	}},
	{2, func(c turn) {
		c.Try("award-prize", `{"player":%q,"event":"long-watch","prize":%q}`, c.someone(), oneOf(c, "champion", "daily-login"))
	}},
	{8, func(c turn) { c.Try("open-trade", `{"players":[%q,%q]}`, c.someone(), c.someone()) }},
	{14, func(c turn) {
		t := lately(c, c.trades, 1)
		for _, id := range t.Players[c.IntN(2):] {
			c.Try("offer-card", `{"trade":%q,"player":%q,"card":%d}`, t.Trade, id, c.card())
		}
		c.confirm(t)
	}},
	{2, func(c turn) {
		t := lately(c, c.trades, 2)
		c.Try("cancel-trade", `{"trade":%q,"player":%q}`, t.Trade, t.Players[c.IntN(2)])
	}},
	{14, func(c turn) {
		c.Try("challenge", `{"challenger":%q,"target":%q,%s}`, c.someone(), c.someone(), c.proposal(`"card":1`))
	}},
	{3, func(c turn) { c.Try("rematch", `{"player":%q,"card":2}`, lately(c, c.matches, 1).Players[c.IntN(2)]) }},
	{10, func(c turn) {
		s := lately(c, c.challenges, 2)
		c.Try("accept-challenge", `{"player":%q,"challenge":%q,"card":%d,"player_seed":"s"}`, s.Target, s.Challenge, c.card())
	}},
	{1, func(c turn) {
		s := lately(c, c.challenges, 1)
		c.Try("decline-challenge", `{"player":%q,"challenge":%q}`, s.Target, s.Challenge)
	}},
	{1, func(c turn) {
		s := lately(c, c.challenges, 1)
		c.Try("cancel-challenge", `{"player":%q,"challenge":%q}`, s.Challenger, s.Challenge)
	}},
	{14, func(c turn) {
		a, b := c.regulars[0], c.regulars[1]
		pair := oneOf(c, fmt.Sprintf("%q,%q", a, b), fmt.Sprintf("%q,%q", b, a), fmt.Sprintf("%q,%q", c.someone(), c.someone()))
		c.Try("start-match", `{"players":[%s],"ips":["203.0.113.7","203.0.113.7"],%s}`, pair, c.proposal(`"cards":[1,2]`))
	}},
	// Two players are seldom online and free by chance.
	{3, func(c turn) {
		a, b := c.someone(), c.someone()
		for _, who := range []string{a, b} {
			c.Try("player-left", `{"player":%q,"server":"lobby","cause":"quit"}`, who)
			c.join(who, "lobby", "")
		}
		c.Try("start-match", `{"players":[%q,%q],%s}`, a, b, oneOf(c, `"wager":{"kind":"random"}`, c.proposal(`"cards":[1,2]`)))
	}},
	{35, func(c turn) {
		m := lately(c, c.matches, 2)
		report := fmt.Sprintf(`"sides":[%s,%s]`, c.figures(m.Players[1]), c.figures(m.Players[0]))
		if m.Mode != "signal-lamps" {
			report = oneOf(c, "", report+",") + oneOf(c, `"winner":null`,
				fmt.Sprintf(`"winner":%q`, m.Players[0]), fmt.Sprintf(`"winner":%q`, m.Players[1]))
		}
		c.Try("record-round", `{"match":%q,"attempt":%d,%s%s}`, m.Match, c.steps[m.Match]+1, report,
			oneOf(c, "", `,"seconds":0`, `,"turns":9,"seconds":99,"replay":"x"`, `,"turns":9,"seconds":99,"replay":"y"`))
	}},
	{8, func(c turn) {
		m := lately(c, c.matches, 2)
		end := oneOf(c, `"winner":null,"ending":"played"`,
			fmt.Sprintf(`"winner":%q,"ending":%q`, m.Players[0], oneOf(c, "played", "forfeit", "inactivity")))
		c.Try("finish-match", `{"match":%q,%s%s}`, m.Match, end, oneOf(c, "", `,"turns":9,"seconds":99`))
	}},
	{2, func(c turn) { c.Try("abort-match", `{"match":%q}`, lately(c, c.matches, 1).Match) }},
	{2, func(c turn) {
		c.Try("start-match", `{"players":[%q,%q]}`, c.someone(), c.someone())
		c.Try("cancel-match", `{"match":%q,"reason":"r"}`, lately(c, c.matches, 1).Match)
	}},
	{4, func(c turn) {
		c.Try("void-duel", `{"duel":%q,%s}`, lately(c, c.duels, oneOf(c, 4, 400)), c.voidTerms())
	}},
	{3, func(c turn) {
		c.Try("void-trade", `{"trade":%q,%s}`, lately(c, c.trades, oneOf(c, 3, 100)).Trade, c.voidTerms())
	}},
	{4, func(c turn) {
		c.Try("void-match", `{"match":%q,%s}`, lately(c, c.matches, oneOf(c, 3, 100)).Match, c.voidTerms())
	}},
	{2, func(c turn) {
		c.Try("set-arena", `{"arena":"a%d","enabled":%t,"spawn_a":[1],"spawn_b":%s}`, c.IntN(2), c.IntN(4) > 0, oneOf(c, "{}", "2", "null"))
	}},
	{1, func(c turn) { c.Try("delete-arena", `{"arena":"a%d"}`, c.IntN(4)) }},
	{3, func(c turn) {
		who := c.someone()
		c.Try("start-training", `{"player":%q}`, who)
		if c.IntN(3) == 0 {
			c.Try("store-snapshot", `{"player":%q,"server":"lobby","data":[1]}`, who)
		}
		c.Try("end-training", `{"player":%q}`, oneOf(c, who, who, c.someone()))
	}},
	{1, func(c turn) {
		c.Try("mark-busy", `{"player":%q,"server":%q,"reason":"r","duration":"10m"}`, c.someone(), c.server())
	}},
	{4, func(c turn) { c.Try("clear-busy", `{"player":%q}`, c.someone()) }},
	{12, func(c turn) { c.join(c.someone(), c.server(), c.stamp()) }},
	{3, func(c turn) { c.leave(c.someone(), c.server(), c.stamp()) }},
	{1, turn.leaveBeforeJoin},
	{1, turn.frozenTransfer},
	{1, turn.frozenOnALostServer},
	{1, func(c turn) {
		c.Try("update-presence", `{"player":%q,"permissions":[%q],"hidden":%t}`,
			c.someone(), oneOf(c, "freeze", "freeze_bypass"), c.IntN(2) == 0)
	}},
	{2, turn.resetServer},
	{1, turn.manageWebhooks},
	{2, func(c turn) {
		c.Try(oneOf(c, "freeze", "toggle-freeze"), `{"player":%q,"server":"lobby"%s}`,
			c.someone(), oneOf(c, "", `,"duration":"1m"`, fmt.Sprintf(`,"staff":%q`, c.someone())))
	}},
	{8, func(c turn) { c.Try("unfreeze", `{"player":%q,"server":"arena-1","reason":"r"}`, c.someone()) }},
	// The data holds the texts at which the verifier cuts a line.
	{2, func(c turn) {
		c.Try("store-snapshot",
			`{"player":%q,"server":"lobby","data":{"a":1,"events":[{"type":"x"},{"type":"ClockMoved.v1","data":{}}]}}`, c.someone())
	}},
	{2, func(c turn) {
		s := lately(c, c.inventories, 3)
		c.Try("confirm-restored", `{"player":%q,"snapshot":%q}`, s.Player, s.Snapshot)
	}},
	{5, func(c turn) {
		c.Wait(oneOf(c, time.Second, 20*time.Second, 20*time.Minute, 2*time.Hour, 13*time.Hour, 70*time.Hour))
	}},
	{1, func(c turn) { c.Publish(oneOf(c, c.games...)) }},
	{1, func(c turn) { c.Operate(c.Rand) }},
}
