package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"starledger/api/client"
	"starledger/projections"
	"starledger/projections/traces"
)

func newTraceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trace",
		Short: "Follow cards and currencies from a player or a duel, and list one-way pairs",
		Long: "Follow cards and currencies onward from a player or a duel, through trades, wagers, payments and transfers.\n" +
			"With neither, list every pair of the realm whose exchanges run one way.\nIt needs a key of the staff.",
		Example: "  starledger trace --player alice --from 2027-01-06T00:00:00Z\n" +
			"  starledger trace --duel duel-01a2… --depth 5\n  starledger trace --ratio 10",
		Args: takes(0, 0),
	}
	query := queryFlags(cmd, append([]queryFlag{
		{"player", "player", "follow all that the player with this `id` handed over"},
		{"duel", "duel", "follow the reward of the duel with this `id`"},
		{"depth", "depth", fmt.Sprintf("the `number` of hands to follow, up to %d (default %d)", traces.MaxDepth, traces.DefaultDepth)},
		{"limit", "limit", fmt.Sprintf("the `number` of hops or pairs to list, up to %d (default %d)",
			projections.MaxPageSize, projections.DefaultPageSize)},
		{"ratio", "ratio", fmt.Sprintf("a pair is one-way if this `number` of times as much went one way (default %d)",
			traces.DefaultRatio)},
	}, periodFlags...)...)
	asJSON := cmd.Flags().Bool("json", false, "print the answer as JSON")
	return remote(cmd, func(cmd *cobra.Command, c *client.Client, _ []string) error {
		path := "one-way-pairs?"
		show := printPairs
		if query().Has("player") || query().Has("duel") {
			path = "trace?"
			show = printTrace
		}
		if *asJSON {
			show = printRead
		}
		return show(cmd, c, path+query().Encode())
	})
}

func printTrace(cmd *cobra.Command, c *client.Client, path string) error {
	assets, err := newAssetReader(cmd, c)
	if err != nil {
		return err
	}
	var trace traces.Trace
	if err := assets.read(path, &trace); err != nil {
		return err
	}
	var out columns
	if len(trace.Reward) > 0 {
		showBalances(&out, assets, string(trace.Player)+" WON", "AMOUNT", trace.Reward)
		out.row()
	}
	showHops(&out, assets, trace)
	if len(trace.Holders) > 0 {
		out.row()
		out.row("ENDS WITH", "ASSET", "TRACED", "HAS NOW")
	}
	for _, held := range trace.Holders {
		out.row(held.Player, assets.name(held.Asset), assets.amount(held.Asset, held.Traced), assets.amount(held.Asset, held.Balance))
	}
	if len(trace.Pairs) > 0 {
		out.row()
		showPairs(&out, assets, trace.Pairs)
	}
	if len(trace.Bounds) > 0 {
		defer cmd.PrintErrf("The trace goes on beyond its bounds (%s). Raise --depth or --limit, or give a shorter period.\n",
			strings.Join(trace.Bounds, ", "))
	}
	return out.print(cmd)
}

func showHops(out *columns, assets *assetReader, trace traces.Trace) {
	if trace.EarlierHops > 0 {
		out.row(fmt.Sprintf("Handovers before the period, which are not listed: %d.", trace.EarlierHops))
		out.row()
	}
	hops := slices.Concat(trace.Hops, trace.TakenBack)
	slices.SortStableFunc(hops, func(a, b traces.Hop) int { return cmp.Compare(a.Position, b.Position) })
	if len(hops) > 0 {
		out.row("POSITION", "AT", "DEPTH", "FROM", "TO", "ASSET", "TRACED", "KIND", "CAUSE")
	} else if trace.EarlierHops == 0 {
		out.row("Nothing was handed to another player.")
	}
	for _, hop := range hops {
		out.row(hop.Position, hop.At, hop.Depth, hop.From, hop.To, assets.name(hop.Asset),
			assets.amount(hop.Asset, hop.Traced)+" of "+assets.amount(hop.Asset, hop.Amount), hop.Kind, hop.Cause)
	}
}

func printPairs(cmd *cobra.Command, c *client.Client, path string) error {
	assets, err := newAssetReader(cmd, c)
	if err != nil {
		return err
	}
	var pairs traces.OneWayPairs
	if err := assets.read(path, &pairs); err != nil {
		return err
	}
	if pairs.FromPosition != nil {
		defer cmd.PrintErrf("Only the commits from %d on were weighed; for earlier ones, add --to-position %d.\n",
			*pairs.FromPosition, *pairs.FromPosition-1)
	}
	defer cmd.PrintErrf("%d of %d one-way pairs are listed.\n", len(pairs.Items), pairs.Total)
	var out columns
	showPairs(&out, assets, pairs.Items)
	return out.print(cmd)
}

func showPairs(out *columns, assets *assetReader, pairs []traces.Pair) {
	out.row("ONE WAY FROM", "TO", "GIVEN", "RETURNED", "VALUES", "EXCHANGES")
	for _, pair := range pairs {
		out.row(pair.From, pair.To, passed(assets, pair.GivenGoods), passed(assets, pair.ReturnedGoods),
			fmt.Sprintf("%d to %d", pair.Given, pair.Returned), pair.Exchanges)
	}
}

// passed shows goods such as "20.05 gold, 2 cards".
func passed(assets *assetReader, goods traces.Passed) string {
	var parts []string
	for _, id := range slices.Sorted(maps.Keys(goods.Amounts)) {
		parts = append(parts, assets.amount(string(id), goods.Amounts[id])+" "+string(id))
	}
	if goods.Cards == 1 {
		parts = append(parts, "1 card")
	} else if goods.Cards > 1 {
		parts = append(parts, fmt.Sprint(goods.Cards, " cards"))
	}
	return cmp.Or(strings.Join(parts, ", "), "-")
}
