package bench

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/tidwall/gjson"
)

// How often a player does each thing.
const (
	duelsPerVisit = 3
	losesOneIn    = 5
	walksOutOneIn = 50
	buysOneIn     = 3
	tradesOneIn   = 3
	playServers   = 8
)

// visit is two players' day. Each plays alone, and then they meet. What the rule set lacks is left out.
type visit struct {
	*game
	ctx    context.Context
	c      *connection
	day    int
	random *rand.Rand
	// err is the first failure, after which nothing is sent.
	err error
}

// visitor is one of the two.
type visitor struct {
	id    string
	isNew bool
	// spare is a card that they won today, or 0.
	spare int64
}

func (v *visit) play(seatA, seatB int) error {
	server := fmt.Sprint("bench-", v.random.IntN(playServers))
	pair := [2]visitor{v.join(seatA, server), v.join(seatB, server)}
	for i := range pair {
		v.playAlone(&pair[i], server)
	}
	v.match(pair)
	v.trade(pair)
	for _, p := range pair {
		v.look(p)
		if v.oneIn(walksOutOneIn) {
			// It is left to expire.
			v.startDuel(p, server)
		}
		v.send("player-left", `{"player":%q,"server":%q,"cause":"quit","connection":"login-%d"}`, p.id, server, v.day)
		v.visits.Add(1)
	}
	return v.err
}

func (v *visit) oneIn(n int) bool { return v.random.IntN(n) == 0 }

// send returns a command's result, which does not exist if the command was refused or failed.
func (v *visit) send(command, format string, args ...any) gjson.Result {
	if v.err != nil {
		return gjson.Result{}
	}
	v.c.body = fmt.Appendf(v.c.body[:0], format, args...)
	began := time.Now()
	answer, err := v.c.post(v.ctx, "commands/"+command)
	v.took.add(time.Since(began))
	v.commands.Add(1)
	if errors.Is(err, errRefused) {
		v.refused.Add(1)
	} else if err != nil {
		v.err = fmt.Errorf("%s: %w", command, err)
	}
	return gjson.GetBytes(answer, "result")
}

func (v *visit) read(path string) {
	if v.err == nil {
		v.err = v.c.get(v.ctx, path)
		v.reads.Add(1)
	}
}

func (v *visit) join(seat int, server string) visitor {
	p := visitor{id: playerAt(seat, v.day)}
	joined := v.send("player-joined", `{"player":%q,"server":%q,"name":"Player_%.8[1]s","ip":"198.18.%[3]d.%d","connection":"login-%d"}`,
		p.id, server, seat>>8&255, seat&255, v.day)
	p.isNew = joined.Get("registered").Bool()
	if p.isNew {
		v.newPlayers.Add(1)
	}
	if joined.Get("welcome_pack").Exists() {
		v.send("open-welcome-pack", `{"player":%q}`, p.id)
	}
	v.read("players/" + p.id)
	return p
}

func (v *visit) playAlone(p *visitor, server string) {
	v.send("exchange", `{"player":%q,"exchange":%q,"amounts":{%q:25}}`, p.id, quest, coin)
	for range duelsPerVisit {
		v.duel(p, server)
	}
	if sold := v.pack(); sold != nil && v.oneIn(buysOneIn) {
		v.send("exchange", `{"player":%q,"exchange":%q,"ref":"order-%[1]s-%[3]d"}`, p.id, topUp, v.day)
		v.send("buy-pack", `{"player":%q,"pack":%q}`, p.id, sold.ID)
	}
}

// startDuel returns the duel's id, or nothing.
func (v *visit) startDuel(p visitor, server string) string {
	if v.rules.Duels == nil {
		return ""
	}
	opponents := v.rules.Duels.Opponents
	return v.send("start-duel", `{"player":%q,"opponent":%d,"kind":"story","server":%q}`,
		p.id, opponents[v.random.IntN(len(opponents))].ID, server).Get("duel").Str
}

func (v *visit) duel(p *visitor, server string) {
	duel := v.startDuel(*p, server)
	if duel == "" {
		return
	}
	if v.oneIn(losesOneIn) {
		v.send("finish-duel", `{"duel":%q,"outcome":"loss"}`, duel)
		return
	}
	p.spare = v.send("finish-duel", `{"duel":%q,"outcome":"win","rank":"%c","axis":%q}`,
		duel, "SABCD"[v.random.IntN(5)], [...]string{"POW", "TEC"}[v.random.IntN(2)]).Get("card").Int()
	if p.spare == 0 {
		v.noLoot.Add(1)
	}
}

func (v *visit) match(pair [2]visitor) {
	mode := v.ladderMode()
	if mode == nil {
		return
	}
	started := v.send("start-match", `{"players":[%q,%q],"mode":%q}`, pair[0].id, pair[1].id, mode.ID)
	if started.Exists() {
		ladder := v.rules.Ladder(mode.Ladder)
		v.send("finish-match", `{"match":%q,"winner":%q,"ending":"played","turns":%d,"seconds":%d,"replay":"benchmark"}`,
			started.Get("match").Str, pair[v.random.IntN(2)].id, ladder.MinTurns, ladder.MinSeconds)
	}
}

func (v *visit) trade(pair [2]visitor) {
	if v.rules.Trades == nil || pair[0].isNew || pair[1].isNew || pair[0].spare == 0 || pair[1].spare == 0 || !v.oneIn(tradesOneIn) {
		return
	}
	trade := v.send("open-trade", `{"players":[%q,%q]}`, pair[0].id, pair[1].id).Get("trade").Str
	if trade == "" {
		return
	}
	var terms int64
	for _, p := range pair {
		terms = v.send("offer-card", `{"trade":%q,"player":%q,"card":%d}`, trade, p.id, p.spare).Get("terms").Int()
	}
	var status string
	for _, p := range pair {
		status = v.send("confirm-trade", `{"trade":%q,"player":%q,"terms":%d}`, trade, p.id, terms).Get("status").Str
	}
	if status != "settled" {
		v.send("cancel-trade", `{"trade":%q,"player":%q}`, trade, pair[0].id)
	}
}

// look reads one of the pages that a game shows.
func (v *visit) look(p visitor) {
	pages := []string{"players/" + p.id + "/cards", "players/" + p.id + "/movements", "players/" + p.id + "/limits"}
	if mode := v.ladderMode(); mode != nil {
		pages = append(pages, "ladders/"+mode.Ladder)
	}
	v.read(pages[v.random.IntN(len(pages))])
}
