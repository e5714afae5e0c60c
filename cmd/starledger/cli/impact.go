package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"starledger/aggregates/reprice"
	"starledger/api/client"
)

func newImpactCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "impact DIR",
		Short: "Show what recent play would have paid under a rule set",
		Long: "Replay the realm's recent duels, prizes and exchanges under the rule set in a folder,\n" +
			"and compare that with the current version. Nothing is published.",
		Args: takes(1, 1),
	}
	days := cmd.Flags().Int("days", 7, "how many days of play to replay, from 1 to 90")
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	return withEncoding(remote(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		if *days < 1 {
			return fmt.Errorf("--days is %d; give 1 to 90", *days)
		}
		files, err := readUpload(cmd, args[0])
		if err != nil {
			return err
		}
		var impact reprice.Impact
		if err := c.RulesImpact(cmd.Context(), map[string]any{"files": files, "days": *days}, &impact); err != nil {
			return err
		}
		if *asJSON {
			return printJSON(cmd, impact)
		}
		assets, err := newAssetReader(cmd, c)
		if err != nil {
			return err
		}
		return impactTables(assets, impact).print(cmd)
	}))
}

func impactTables(assets *assetReader, impact reprice.Impact) *columns {
	var out columns
	out.row(fmt.Sprintf("%d rewards of %d players, from %s until %s.", impact.Rewards, impact.Players, impact.From, impact.Until))
	out.row(fmt.Sprintf("PAID is what happened. BEFORE is the same play under version %d, and AFTER under the folder.", impact.Rules))
	for _, currency := range impact.Currencies {
		out.row()
		out.row(currency.Currency, "", "PAID", "BEFORE", "AFTER")
		flowRows := func(source string, c reprice.Compared) {
			show := func(amount int64) string { return assets.amount(string(currency.Currency), amount) }
			if c.Paid.Created+c.Before.Created+c.After.Created > 0 {
				out.row("  "+source, "created", show(c.Paid.Created), show(c.Before.Created), show(c.After.Created))
			}
			if c.Paid.Destroyed+c.Before.Destroyed+c.After.Destroyed > 0 {
				out.row("  "+source, "destroyed", show(c.Paid.Destroyed), show(c.Before.Destroyed), show(c.After.Destroyed))
			}
		}
		for _, source := range currency.Sources {
			flowRows(source.Source, source.Compared)
		}
		flowRows("in all", currency.Compared)
	}
	if len(impact.Limits) > 0 {
		out.row()
		out.row("players who reach", "BEFORE", "AFTER")
	}
	for _, limit := range impact.Limits {
		out.row("  "+limit.Limit, limit.Before, limit.After)
	}
	if len(impact.Cards) > 0 {
		out.row()
		out.row("expected cards", "BEFORE", "AFTER")
	}
	for _, cards := range impact.Cards {
		out.row("  "+cards.Rarity, fmt.Sprintf("%.1f", cards.Before), fmt.Sprintf("%.1f", cards.After))
	}
	out.row()
	for _, warning := range impact.Warnings {
		out.row("LARGE CHANGE: " + warning)
	}
	out.row(impact.Caveat)
	return &out
}
