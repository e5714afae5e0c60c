package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"starledger/aggregates/reprice"
	"starledger/aggregates/ruleset"
	"starledger/api/client"
	"starledger/projections/corrections"
	"starledger/projections/rules"
)

// correctionOrder is what the flags of correct say.
type correctionOrder struct {
	reprice.Terms
	Reason string `json:"reason"`

	dryRun, asJSON bool
}

func newCorrectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "correct --paid-under VERSION --as-if VERSION --reason TEXT",
		Short: "Settle what a bad rule-set version paid, as if another had been in force",
		Long: "Settle each player's difference between what a rule-set version paid for duels, prizes and\n" +
			"exchanges and what another would have. Cards, wins and levels stay. Roll the bad version back first.\n\n" +
			"If it is interrupted, run the same command again. Nothing is applied twice.",
		Args: takes(0, 0),
	}
	var order correctionOrder
	flags := cmd.Flags()
	flags.IntVar(&order.PaidUnder, "paid-under", 0, "the `VERSION` that paid wrongly")
	flags.IntVar(&order.AsIf, "as-if", 0, "the `VERSION` that should have been in force")
	flags.StringVar(&order.Reason, "reason", "", "why; it is kept with each movement")
	flags.BoolVar(&order.Debt, "debt", false, "repay what players have spent from their later income, in place of writing it off")
	flags.BoolVar(&order.dryRun, "dry-run", false, "show what would be done, and change nothing")
	flags.BoolVar(&order.asJSON, "json", false, "print JSON")
	return remote(cmd, func(cmd *cobra.Command, c *client.Client, _ []string) error { return order.run(cmd, c) })
}

func (o *correctionOrder) run(cmd *cobra.Command, c *client.Client) error {
	if o.PaidUnder < 1 || o.AsIf < 1 {
		return errors.New("give --paid-under and --as-if, each a version from `starledger rules versions`")
	}
	if strings.TrimSpace(o.Reason) == "" && !o.dryRun {
		return errors.New("give --reason, which is kept with each movement")
	}
	assets, err := newAssetReader(cmd, c)
	if err != nil {
		return err
	}
	o.warnIfSwapped(cmd, c)
	if o.dryRun {
		return o.preview(cmd, c, assets)
	}
	done, err := o.finish(cmd, c)
	if err != nil {
		return err
	}
	if o.asJSON {
		return printJSON(cmd, done)
	}
	var out columns
	out.row(fmt.Sprintf("%s is finished: what version %d paid is settled as if by version %d.", done.Correction, done.PaidUnder, done.AsIf))
	addTotals(&out, assets, done.Totals)
	out.row("To list the players, run: starledger get corrections/" + done.Correction + "/players")
	return out.print(cmd)
}

// warnIfSwapped notices a bad version that has been published again. The ledger refuses one that it lacks.
func (o *correctionOrder) warnIfSwapped(cmd *cobra.Command, c *client.Client) {
	var current, bad rules.Publication
	err := cmp.Or(c.Read(cmd.Context(), "rules", &current), c.Read(cmd.Context(), fmt.Sprint("rules?version=", o.PaidUnder), &bad))
	if err == nil && bad.Version != current.Version && bad.Digest == current.Digest {
		cmd.PrintErrf("Warning: the rules of version %d are in force again, as version %d. Are --paid-under and --as-if the wrong way round?\n",
			bad.Version, current.Version)
	}
}

func (o *correctionOrder) preview(cmd *cobra.Command, c *client.Client, assets *assetReader) error {
	var preview reprice.Preview
	if err := c.PreviewCorrection(cmd.Context(), o.Terms, &preview); err != nil {
		return err
	}
	if o.asJSON {
		return printJSON(cmd, preview)
	}
	var out columns
	out.row(fmt.Sprintf("This would settle what version %d paid as if by version %d. Nothing has been changed.", o.PaidUnder, o.AsIf))
	addTotals(&out, assets, preview.Totals)
	if len(preview.Largest) > 0 {
		out.row("LARGEST", "PAID", "TAKEN BACK", "WRITTEN OFF", "OWED", "WITHHELD")
	}
	for _, p := range preview.Largest {
		out.row(p.Player, assets.list(p.Paid), assets.list(p.Taken), assets.list(p.WrittenOff), assets.list(p.Owed), assets.list(p.Withheld))
	}
	return out.print(cmd)
}

// finish starts the correction or takes it up, and returns it once it is finished.
func (o *correctionOrder) finish(cmd *cobra.Command, c *client.Client) (corrections.Correction, error) {
	for worked := false; ; worked = true {
		var found corrections.Correction
		err := c.Read(cmd.Context(), "corrections/"+reprice.IDOf(o.PaidUnder), &found)
		switch {
		case err != nil && client.Code(err) != string(reprice.Unknown):
			return found, err
		case found.Status == "finished" && worked:
			return found, nil
		case found.Status != "open":
			// The ledger refuses this for one that was finished before.
			_, err = c.Send(cmd.Context(), client.Command{Name: "correct", Body: o}, nil)
		case found.Terms != o.Terms:
			err = fmt.Errorf("%s is under way with --as-if %d and --debt=%t; give those, or cancel the job %s first",
				found.Correction, found.AsIf, found.Debt, found.Job)
		default:
			err = takeCorrectionSteps(cmd, c, found.Job)
		}
		if err != nil {
			return found, err
		}
	}
}

func takeCorrectionSteps(cmd *cobra.Command, c *client.Client, job string) error {
	shown := time.Now()
	err := c.RunCorrection(cmd.Context(), job, func(job client.Job) {
		if time.Since(shown) >= time.Second {
			shown = time.Now()
			cmd.PrintErrf("%s: %d of %d steps\n", job.Job, job.Done, job.Steps)
		}
	})
	if err != nil {
		return fmt.Errorf("%w; run the same command again to go on", err)
	}
	return nil
}

func addTotals(out *columns, assets *assetReader, t reprice.Totals) {
	out.row()
	out.row("SOURCE", "REWARDS", "TOO LITTLE", "TOO MUCH")
	for _, source := range t.Sources {
		out.row(source.Source, source.Rewards, assets.list(source.More), assets.list(source.Less))
	}
	out.row()
	out.row("Players", t.Players)
	out.row("Open duels", t.OpenDuels)
	out.row("Paid", assets.list(t.Paid))
	out.row("Taken back", assets.list(t.Taken))
	out.row("Written off", assets.list(t.WrittenOff))
	out.row("Owed", assets.list(t.Owed))
	out.row("Withheld", assets.list(t.Withheld))
	out.row()
	if t.WinsWithoutCard > 0 {
		out.row(fmt.Sprintf("%d wins that a limit wrongly blocked get their stars, but no card.", t.WinsWithoutCard))
	}
	if t.ExchangesKept > 0 {
		out.row(fmt.Sprintf("%d exchanges would have been refused, but stand because they moved cards.", t.ExchangesKept))
	}
}

// list shows some amounts, as in "12.50 gold, 5 stars", or a dash for none.
func (a *assetReader) list(amounts ruleset.Amounts) string {
	var shown []string
	for currency, amount := range amounts.All() {
		shown = append(shown, a.amount(string(currency), amount)+" "+string(currency))
	}
	return cmp.Or(strings.Join(shown, ", "), "-")
}
