package demo

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"

	"starledger/aggregates/commit"
	"starledger/aggregates/ruleset"
	"starledger/api/client"
)

// The bodies of the commands that the demo sends.
type (
	createKey struct {
		Name string `json:"name"`
		Role string `json:"role"`
	}
	registerPlayer struct {
		Player string `json:"player"`
		Name   string `json:"name"`
		Style  string `json:"style"`
	}
	startDuel struct {
		Player   string             `json:"player"`
		Opponent ruleset.OpponentID `json:"opponent"`
		Kind     string             `json:"kind"`
	}
	finishDuel struct {
		Duel       string `json:"duel"`
		Outcome    string `json:"outcome"`
		Rank       string `json:"rank,omitempty"`
		Axis       string `json:"axis,omitempty"`
		PlayerSeed string `json:"player_seed"`
	}
	grant struct {
		Player string `json:"player"`
		Stars  int64  `json:"stars"`
		Reason string `json:"reason"`
	}
	transferStars struct {
		From   string `json:"from"`
		To     string `json:"to"`
		Amount int64  `json:"amount"`
		Reason string `json:"reason"`
	}
)

func oneOf[T any](choices ...T) T { return choices[rand.N(len(choices))] }

func (g *Game) register(ctx context.Context, number int) error {
	p := &seat{id: fmt.Sprintf("player-%02d", number+1), cards: map[ruleset.CardID]int{}}
	body := registerPlayer{Player: p.id, Name: fmt.Sprintf("Player %d", number+1), Style: oneOf(g.rules.Starter.Styles...).ID}
	var result struct {
		Cards []ruleset.CardID
		Draw  string
	}
	if _, err := g.server.Send(ctx, client.Command{Name: "register-player", Body: body}, &result); err != nil {
		return err
	}
	for _, card := range result.Cards {
		p.cards[card]++
	}
	p.draws = append(p.draws, &drawn{id: result.Draw, cards: result.Cards})
	g.players = append(g.players, p)
	return nil
}

// duel plays one duel. If mayLeave, the player sometimes never reports it.
func (g *Game) duel(ctx context.Context, p *seat, mayLeave bool) error {
	var started struct {
		Duel       string
		Commitment commit.Hash
		Reward     bool
	}
	body := startDuel{Player: p.id, Opponent: oneOf(g.rules.Duels.Opponents...).ID, Kind: oneOf("story", "free")}
	if _, err := g.server.Send(ctx, client.Command{Name: "start-duel", Body: body}, &started); err != nil {
		return err
	}
	shown := &drawn{id: started.Duel, commitment: &started.Commitment}
	p.draws = append(p.draws, shown)
	g.tally.duels++
	if mayLeave && rand.N(50) == 0 {
		p.away = true
		g.tally.walkedAway++
		return nil
	}
	report := finishDuel{Duel: started.Duel, Outcome: oneOf("win", "win", "win", "loss"), PlayerSeed: fmt.Sprint(rand.N(1_000_000))}
	if report.Outcome == "win" {
		report.Rank, report.Axis = oneOf("S", "A", "B", "C", "D"), oneOf("POW", "TEC")
		if g.tally.wins++; !started.Reward {
			g.tally.capped++
		}
	}
	var loot struct {
		Card  ruleset.CardID
		Stars int64
	}
	if err := g.finish(ctx, report, &loot); err != nil {
		return err
	}
	if p.stars += loot.Stars; loot.Card != 0 {
		p.cards[loot.Card]++
		shown.cards = []ruleset.CardID{loot.Card}
	}
	return nil
}

// finish reports a duel, and sometimes reports it again, as a server does when
// an answer is lost on the way.
func (g *Game) finish(ctx context.Context, report finishDuel, loot any) error {
	command := client.Command{Name: "finish-duel", Key: "finish-" + report.Duel, Body: report}
	first, err := g.server.Send(ctx, command, loot)
	if err != nil || rand.N(10) > 0 {
		return err
	}
	g.tally.retries++
	again, err := g.server.Send(ctx, command, nil)
	if err == nil && (!again.Replayed || again.Position != first.Position || !bytes.Equal(again.Result, first.Result)) {
		err = fmt.Errorf("a retry of %s got another answer: %s, then %s", report.Duel, first.Result, again.Result)
	}
	return err
}

// correct has an admin make a grant and a transfer, in one batch.
func (g *Game) correct(ctx context.Context) error {
	const granted, moved = 50, 20
	from, to := g.players[1], g.players[2]
	outcomes, err := g.root.SendBatch(ctx, []client.Command{
		{Name: "grant", Body: grant{Player: from.id, Stars: granted, Reason: "compensation for an outage"}},
		{Name: "transfer-stars", Body: transferStars{From: from.id, To: to.id, Amount: moved, Reason: "part of it was meant for another player"}},
	})
	for _, outcome := range outcomes {
		if outcome.Problem != nil {
			return outcome.Problem
		}
		g.tally.corrections++
	}
	from.stars, to.stars = from.stars+granted-moved, to.stars+moved
	return err
}
