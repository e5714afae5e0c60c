package bench

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"

	"starledger/aggregates/ruleset"
	"starledger/api/client"
	"starledger/commands/rulefiles"
)

// The currency and the exchange that a run adds to the realm's rules, so that any game can be measured.
const (
	coin  = "bench_coin"
	quest = "bench-quest"
)

// addEconomy publishes the rules with the coin and the quest, unless an earlier run has.
func (b *Bench) addEconomy(ctx context.Context) error {
	if b.rules.Exchange(quest) != nil {
		return nil
	}
	next := b.rules
	next.Currencies = append(slices.Clip(next.Currencies), ruleset.Currency{
		ID: coin, Name: "Coins", Transferable: true, MaxBalance: ruleset.MaxBalance, MaxPrize: ruleset.MaxBalance,
	})
	next.Exchanges = append(slices.Clip(next.Exchanges), ruleset.Exchange{
		ID:     quest,
		Give:   ruleset.Side{UpTo: ruleset.Amounts{coin: 500}},
		Limit:  &ruleset.Quota{Times: ruleset.MaxAmount, Per: ruleset.PerDay},
		Budget: &ruleset.Budget{Amounts: ruleset.Amounts{coin: ruleset.MaxBalance}, Per: ruleset.PerDay},
	})
	return b.publish(ctx, next)
}

func (b *Bench) publish(ctx context.Context, next ruleset.RuleSet) error {
	files, err := rulefiles.Write(&next)
	if err != nil {
		return err
	}
	if _, err := b.root.Send(ctx, client.Command{Name: "publish-rules", Body: map[string]any{"files": files}}, nil); err != nil {
		return err
	}
	b.rules = next
	return b.catchUp(ctx)
}

func exchanges(ctx context.Context, b *Bench, clients int) (Result, error) {
	if err := b.addEconomy(ctx); err != nil {
		return Result{}, err
	}
	return b.drive(ctx, b.load(clients, func(ctx context.Context, c *connection, _, _ int) error {
		c.body = strconv.AppendInt(append(c.body[:0], `{"player":"p`...), int64(rand.N(b.Players)), 10)
		c.body = append(c.body, `","exchange":"`+quest+`","amounts":{"`+coin+`":25}}`...)
		_, err := c.post(ctx, "commands/exchange")
		return err
	}))
}

// fundCoins gives each player coins to pay with.
func (b *Bench) fundCoins(ctx context.Context) error {
	if err := b.addEconomy(ctx); err != nil {
		return err
	}
	return b.once(ctx, "funded", b.Players, func(ctx context.Context, first, end int) error {
		var grants []client.Command
		for n := first; n < end; n++ {
			id := playerID(n)
			grants = append(grants, command("grant", "coins-"+id,
				`{"player":%q,"amounts":{%q:%d},"reason":"benchmark"}`, id, coin, maxFunds))
		}
		_, err := b.sendAll(ctx, grants...)
		return err
	})
}

func payments(ctx context.Context, b *Bench, clients int) (Result, error) {
	if err := b.fundCoins(ctx); err != nil {
		return Result{}, err
	}
	return b.drive(ctx, b.load(clients, func(ctx context.Context, c *connection, _, _ int) error {
		c.body = append(b.appendParties(c.body[:0], ""), `"currency":"`+coin+`","amount":1}`...)
		_, err := c.post(ctx, "commands/pay")
		return err
	}))
}
