package bench

import (
	"context"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ruleset"
)

const (
	playWork = "play"
	oneDay   = 24 * time.Hour
	// topUp is the exchange by which a player buys what a pack costs.
	topUp = "bench-top-up"
)

// stays are how many days players keep coming before they lapse. About one in eight of a day's players is new.
var stays = [...]int{1, 7, 14, 30, 30, 60, 90, 180, 365, 365}

// Played counts what the work play did.
type Played struct {
	Days int64 `json:"days"`
	// Visits counts each player once for each day on which they came.
	Visits     int64 `json:"visits"`
	NewPlayers int64 `json:"new_players"`
	Reads      int64 `json:"reads"`
	// Refused counts the commands that the rules refused, such as a trade below the level.
	Refused int64 `json:"refused"`
}

// playerAt returns who has one of the day's seats. When they lapse, a new player takes it.
// It follows from the date alone, so a later run goes on with the same players.
func playerAt(seat, day int) string {
	turn := (day + seat/len(stays)) / stays[seat%len(stays)]
	name := binary.AppendVarint(binary.AppendVarint(nil, int64(seat)), int64(turn))
	return uuid.NewSHA1(uuid.Nil, name).String()
}

// game is a run of the work play.
type game struct {
	*Bench
	*meter
	commands, visits, newPlayers, reads, refused, noLoot atomic.Int64
}

// play moves the test clock on by a day, has that day's players visit in pairs, and goes on so.
func play(ctx context.Context, b *Bench, clients int) (Result, error) {
	if err := b.addEconomy(ctx); err != nil {
		return Result{}, err
	}
	if err := b.addTopUp(ctx); err != nil {
		return Result{}, err
	}
	g := &game{Bench: b, meter: newMeter()}
	connections := make([]*connection, clients)
	for n := range connections {
		c, err := b.connection(n)
		if err != nil {
			return Result{}, err
		}
		defer c.close()
		connections[n] = c
	}
	var days int64
	for ; !g.over() && (b.Days == 0 || days < b.Days); days++ {
		b.Progress("play: day %d, after %d commands", days+1, g.commands.Load())
		if err := g.playDay(ctx, connections); err != nil {
			return Result{}, err
		}
	}
	for _, c := range connections {
		g.retries.Add(c.retries)
	}
	result, err := g.result(ctx, b, clients, g.commands.Load())
	result.NoLoot = g.noLoot.Load()
	result.Played = Played{
		Days: days, Visits: g.visits.Load(), NewPlayers: g.newPlayers.Load(), Reads: g.reads.Load(), Refused: g.refused.Load(),
	}
	return result, err
}

func (g *game) over() bool {
	return time.Since(g.began) >= g.Duration || g.Count > 0 && g.commands.Load() >= g.Count
}

func (g *game) playDay(ctx context.Context, connections []*connection) error {
	g.now = g.now.Add(calendar.Duration(oneDay))
	if err := g.root.MoveTestClock(ctx, g.now.Time()); err != nil {
		return err
	}
	day := int(int64(g.now) / oneDay.Milliseconds())
	seats := rand.New(rand.NewPCG(uint64(day), 0)).Perm(g.Players)
	var taken atomic.Int64
	clients, ctx := errgroup.WithContext(ctx)
	for _, c := range connections {
		clients.Go(func() error {
			for !g.over() && ctx.Err() == nil {
				end := int(taken.Add(2))
				if end > len(seats) {
					break
				}
				v := &visit{game: g, ctx: ctx, c: c, day: day, random: rand.New(rand.NewPCG(uint64(day), uint64(end)))}
				if err := v.play(seats[end-2], seats[end-1]); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	return clients.Wait()
}

// pack returns the shop pack that players buy, or nil.
func (b *Bench) pack() *ruleset.ShopPack {
	return ruleset.Find(b.rules.ShopPacks(), func(p ruleset.ShopPack) bool { return p.OpenAt(b.now) && len(p.Cost()) > 0 })
}

// addTopUp publishes the rules with the exchange topUp, unless they have it or sell no pack.
func (b *Bench) addTopUp(ctx context.Context) error {
	sold := b.pack()
	if sold == nil || b.rules.Exchange(topUp) != nil {
		return nil
	}
	next := b.rules
	next.Exchanges = append(slices.Clip(next.Exchanges), ruleset.Exchange{ID: topUp, Give: ruleset.Side{Amounts: sold.Cost()}, NeedsRef: true})
	return b.publish(ctx, next)
}
