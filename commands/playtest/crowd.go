// Package playtest owns the random play that tests share: a crowd that sends every
// command of the catalogue, and rule sets for it to play under.
package playtest

import (
	"math/rand/v2"
	"slices"
	"time"

	"starledger/aggregates/challenge"
	"starledger/aggregates/duel"
	"starledger/aggregates/exchange"
	"starledger/aggregates/job"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/match"
	"starledger/aggregates/player"
	"starledger/aggregates/prize"
	"starledger/aggregates/reprice"
	"starledger/aggregates/rulebook"
	"starledger/aggregates/shop"
	"starledger/aggregates/stash"
	"starledger/aggregates/trade"
	"starledger/aggregates/webhook"
)

// Ledger is what a crowd plays on.
type Ledger interface {
	// Try sends a command, which may be refused. The body is a format.
	Try(name, body string, args ...any)
	// Wait lets time pass.
	Wait(time.Duration)
	Publish(Game)
	// Operate does something of an operator's, such as replacing an API key.
	Operate(*rand.Rand)
}

// Crowd sends random commands, most of them about things that it has lately seen.
// It is not safe for concurrent use, but one move may start while another is
// inside a call to its Ledger.
type Crowd struct {
	*rand.Rand
	// Accepted counts commands and events by name.
	Accepted map[string]int

	games       []Game
	urn         []func(turn)
	duels       []string
	trades      []*trade.Opened
	challenges  []*challenge.Sent
	matches     []*match.Started
	inventories []*stash.Inventory
	receipts    []string
	purchases   []string
	awards      []string
	webhooks    []string
	// correction is the one that is not finished, if any.
	correction *reprice.Started
	// versions counts the rule sets after the first.
	versions int
	// steps are the terms of each trade, the attempts of each match, and the steps of each job.
	steps map[string]int
	// regulars are the players of most moves. A merge puts the new id in the place of the old.
	regulars []string
	// latest is that of the last commit seen.
	latest commit.Header
}

// turn is a crowd during one move.
type turn struct {
	*Crowd
	Ledger
}

// NewCrowd returns a crowd whose moves follow from a seed and from what it sees.
func NewCrowd(seed uint64, games []Game) *Crowd {
	c := &Crowd{
		Rand: rand.New(rand.NewPCG(seed, 0)), Accepted: map[string]int{}, games: games,
		duels: []string{"none"}, trades: []*trade.Opened{{Trade: "none", Players: player.Pair{"a", "b"}}},
		challenges:  []*challenge.Sent{{Challenge: "none", Challenger: "a", Target: "b"}},
		matches:     []*match.Started{{Match: "none", Players: player.Pair{"a", "b"}}},
		inventories: []*stash.Inventory{{Snapshot: "none", Player: "a"}}, steps: map[string]int{},
		webhooks: []string{"none"},
		receipts: []string{"exchange-1"}, purchases: []string{"none"}, awards: []string{"award-99999"},
		regulars: []string{"p0", "p1", "p2", "p3", "p4", "p5", "p6", "p7"},
	}
	for _, move := range slices.Concat(moves, standingMoves, marketMoves, jobMoves, erasureMoves, correctionMoves) {
		for range move.weight {
			c.urn = append(c.urn, move.play)
		}
	}
	return c
}

// Move makes one move, which is a few calls at most.
func (c *Crowd) Move(on Ledger) {
	t := turn{c, on}
	oneOf(t, c.urn...)(t)
}

// See shows the crowd a commit of the ledger.
func (c *Crowd) See(done *commit.Commit) {
	c.latest = done.Header
	if done.Refusal() == nil {
		c.Accepted[done.Command]++
	}
	for _, event := range done.Events {
		c.Accepted[event.EventType()]++
		switch e := event.(type) {
		case *duel.Started:
			c.duels = append(c.duels, e.Duel)
		case *trade.Opened:
			c.trades = append(c.trades, e)
		case *trade.Offered:
			c.steps[e.Trade] = e.Terms
		case *trade.OfferMade:
			c.steps[e.Trade] = e.Terms
		case *exchange.Made:
			c.receipts = append(c.receipts, e.Receipt)
		case *shop.CardBought:
			c.purchases = append(c.purchases, e.Purchase)
		case *prize.Awarded:
			c.awards = append(c.awards, e.Award)
		case *webhook.Created:
			c.webhooks = append(c.webhooks, e.Webhook)
		case *challenge.Sent:
			c.challenges = append(c.challenges, e)
		case *match.Started:
			c.matches = append(c.matches, e)
		case *match.Attempt:
			c.steps[e.Match] = e.Attempt
		case *player.Merge:
			if i := slices.Index(c.regulars, string(e.From)); i >= 0 {
				c.regulars[i] = string(e.Into)
			}
		case *rulebook.Published:
			c.versions = e.Version - 1
		case *reprice.Started:
			c.correction = e
		case *reprice.Finished:
			c.correction = nil
		case *job.Stepped:
			c.steps[e.Job] = int(e.Step)
		case *stash.Inventory:
			c.inventories = append(c.inventories, e)
		}
	}
}

func oneOf[T any](c turn, choices ...T) T { return choices[c.IntN(len(choices))] }

func lately[T any](c turn, all []T, most int) T { return oneOf(c, all[max(0, len(all)-most):]...) }
