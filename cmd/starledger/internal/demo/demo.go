// Package demo plays the sample game against a test ledger, through the HTTP API
// as a game server would, and then audits what the ledger says happened.
package demo

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"starledger/aggregates/commit"
	"starledger/aggregates/ruleset"
	"starledger/api/client"
	"starledger/projections"
)

// History is how far in the past the demo's ledger starts.
const History = 14 * 24 * time.Hour

const (
	players = 24
	// sittingEvery is the time between two moments at which some players sit down to play.
	sittingEvery = 7 * time.Hour
	// liveEvery is the pace of play once the clock has reached the present.
	liveEvery = time.Second
)

// Game is a game server with its players.
type Game struct {
	// root moves the clock and makes corrections; server plays; public has no key.
	root, server, public *client.Client

	rules   ruleset.RuleSet
	players []*seat
	tally   tally
}

// seat is a player as the game server knows them from the ledger's answers alone.
type seat struct {
	id    string
	stars int64
	cards map[ruleset.CardID]int
	draws []*drawn
	// away is true while the player has left a duel unfinished.
	away bool
}

// drawn is what a player was shown of one draw.
type drawn struct {
	id string
	// commitment is nil for a starter deck.
	commitment *commit.Hash
	cards      []ruleset.CardID
}

type tally struct {
	duels, wins, capped, walkedAway, retries, corrections int
}

// Play registers the players and plays from start until now.
func Play(ctx context.Context, url, rootKey string, start time.Time) (*Game, error) {
	g, err := connect(ctx, url, rootKey)
	if err != nil {
		return nil, err
	}
	for i := range players {
		if err := g.register(ctx, i); err != nil {
			return nil, err
		}
	}
	for now := start; now.Before(start.Add(History)); now = now.Add(sittingEvery) {
		if err := g.sitting(ctx); err != nil {
			return nil, err
		}
		if err := g.root.MoveTestClock(ctx, now.Add(sittingEvery)); err != nil {
			return nil, err
		}
	}
	return g, g.correct(ctx)
}

func connect(ctx context.Context, url, rootKey string) (g *Game, err error) {
	g = &Game{}
	if g.root, err = client.New(client.Options{URL: url, Key: rootKey}); err != nil {
		return nil, err
	}
	var created struct{ Key string }
	if _, err = g.root.Send(ctx, client.Command{Name: "create-key", Body: createKey{Name: "demo game server", Role: "server"}}, &created); err != nil {
		return nil, err
	}
	if g.server, err = client.New(client.Options{URL: url, Key: created.Key}); err != nil {
		return nil, err
	}
	if g.public, err = client.New(client.Options{URL: url}); err != nil {
		return nil, err
	}
	var published projections.PublishedRules
	err = g.public.Read(ctx, "rules", &published)
	g.rules = published.Rules
	return g, err
}

// sitting has a few players play. One of them plays for so long that a limit stops their loot.
func (g *Game) sitting(ctx context.Context) error {
	for _, p := range g.players {
		p.away = false
		duels := 0
		switch {
		case p == g.players[0] && g.tally.capped == 0:
			duels = 60
		case rand.N(4) == 0:
			duels = 1 + rand.N(4)
		}
		for ; duels > 0 && !p.away; duels-- {
			if err := g.duel(ctx, p, true); err != nil {
				return fmt.Errorf("%s: %w", p.id, err)
			}
		}
	}
	return nil
}

// PlayOn plays in step with the real clock until ctx ends.
func (g *Game) PlayOn(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case now := <-time.After(liveEvery):
			// The user may have moved the clock, or be playing as one of the players.
			if err := g.root.MoveTestClock(ctx, now); err != nil && client.Code(err) == "" {
				return err
			}
		}
		p := g.players[rand.N(len(g.players))]
		if err := g.duel(ctx, p, false); err != nil && client.Code(err) == "" {
			return err
		}
		p.draws = nil
	}
}

// Champion returns the id of the player with the most stars.
func (g *Game) Champion() string {
	best := g.players[0]
	for _, p := range g.players {
		if p.stars > best.stars {
			best = p
		}
	}
	return best.id
}
