package cli

import (
	"cmp"
	"fmt"
	"net/url"

	"github.com/spf13/cobra"

	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/api/client"
	"starledger/projections"
	"starledger/projections/balances"
	"starledger/projections/cards"
	"starledger/projections/limits"
	"starledger/projections/overview"
)

// shownMovements is how many of a player's latest movements are printed.
const shownMovements = 10

func newPlayerCommand() *cobra.Command {
	return remote(&cobra.Command{
		Use:   "player ID",
		Short: "Show a player's balances, cards, limits and latest movements",
		Long:  "Show a player's balances, cards, limits and latest movements.\nFor JSON, use: starledger get players/ID",
		Args:  takes(1, 1),
	}, func(cmd *cobra.Command, c *client.Client, args []string) error {
		var (
			account    overview.Player
			collection cards.Collection
			counters   limits.LimitCounters
			movements  projections.Page[balances.Movement]
		)
		assets, err := newAssetReader(cmd, c)
		if err != nil {
			return err
		}
		for _, read := range []struct {
			path string
			into any
		}{
			{"", &account},
			{"/cards", &collection},
			{"/limits", &counters},
			{fmt.Sprintf("/movements?limit=%d", shownMovements), &movements},
		} {
			if err := assets.read("players/"+url.PathEscape(args[0])+read.path, read.into); err != nil {
				return err
			}
		}
		var out columns
		showAccount(&out, assets, account)
		showCards(&out, assets, collection.Items)
		showLimits(&out, counters.Items)
		showMovements(&out, assets, movements.Items)
		return out.print(cmd)
	})
}

func showAccount(out *columns, assets *assetReader, p overview.Player) {
	out.row("Player", p.Player)
	out.row("Name", orDash(p.Name))
	if _, hasStars := p.Balances[ruleset.StarsID]; hasStars || len(p.Balances) == 0 {
		out.row("Stars", p.Stars)
	}
	for _, currency := range assets.currencies.Items {
		if amount, held := p.Balances[currency.ID]; held && currency.ID != ruleset.StarsID {
			out.row(currency.Name, assets.amount(string(currency.ID), amount))
		}
	}
	if p.Staked > 0 {
		out.row("Staked", p.Staked)
	}
	if len(p.Debts) > 0 {
		out.row("Owes", assets.list(p.Debts))
	}
	out.row("Level", p.Level)
	out.row("Registered", p.RegisteredAt)
	if p.CreatedAt != p.RegisteredAt {
		out.row("Account from", p.CreatedAt)
	}
	if p.MergedInto != "" {
		out.row("Merged into", p.MergedInto)
	}
	if p.Closed != nil {
		out.row("Closed", fmt.Sprintf("%s at %s", p.Standing, p.Closed.At))
	}
	if p.Ban != nil {
		out.row("Banned", fmt.Sprintf("since %s, %s", p.Ban.Since, p.Ban.Term()))
	}
	if p.Freeze != nil {
		out.row("Frozen", fmt.Sprintf("since %s, by %s", p.Freeze.Since, *cmp.Or(p.Freeze.Staff, new(player.ID("the console")))))
	}
	if p.Activity != nil {
		out.row("Busy", fmt.Sprintf("in %s until %s", p.Activity.ID, p.Activity.ExpiresAt))
	}
}

// section starts a table under a blank line, unless it has no rows.
func section(out *columns, rows int, headings ...any) {
	if rows > 0 {
		out.row()
		out.row(headings...)
	}
}

func showCards(out *columns, assets *assetReader, owned []cards.OwnedCard) {
	section(out, len(owned), "CARD", "COPIES", "VAULT", "NAME")
	for _, card := range owned {
		if card.Retired {
			card.Name = "(retired)"
		}
		out.row(assets.labelled(card.Card, card.Card), card.Copies, card.Vault, card.Name)
	}
}

func showLimits(out *columns, counters []limits.LimitCounter) {
	section(out, len(counters), "LIMIT", "USED", "RESETS")
	for _, limit := range counters {
		used := fmt.Sprintf("%d of %d", limit.Used, limit.Max)
		if !limit.Active {
			used = "not on"
		}
		out.row(limit.ID, used, orDash(limit.ResetsAt))
	}
}

func showMovements(out *columns, assets *assetReader, movements []balances.Movement) {
	section(out, len(movements), "POSITION", "AT", "ASSET", "AMOUNT", "BALANCE", "WITH", "REASON")
	for _, m := range movements {
		out.row(m.Position, m.At, assets.name(m.Asset), assets.change(m.Asset, m.Amount), assets.amount(m.Asset, m.Balance),
			m.Counterparty, m.Reason)
	}
}
