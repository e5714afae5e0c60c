package cli

import (
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"starledger/aggregates/ruleset"
	"starledger/api/client"
	"starledger/projections/rules"
)

type publication struct {
	Files           []client.File `json:"files,omitempty"`
	Version         int           `json:"version,omitempty"`
	BasedOn         int           `json:"based_on,omitempty"`
	EffectiveAt     time.Time     `json:"effective_at,omitzero"`
	WithdrawWaiting bool          `json:"withdraw_waiting,omitempty"`
	// printed are the notices that reading the files has already given.
	printed []string
}

// publishing gives a command the flags of a publication. source fills in what is published.
func publishing(cmd *cobra.Command, source func(cmd *cobra.Command, arg string, body *publication) error) *cobra.Command {
	var body publication
	flags := cmd.Flags()
	flags.Var(timeFlag{&body.EffectiveAt}, "effective-at", "when it takes effect, as 2027-01-31T18:00:00Z (default: at once)")
	flags.BoolVar(&body.WithdrawWaiting, "withdraw-waiting", false, "withdraw a rule set that is waiting for its time")
	flags.IntVar(&body.BasedOn, "based-on", 0, "refuse unless this is the current `version`")
	return withYes(remote(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		if err := source(cmd, args[0], &body); err != nil {
			return err
		}
		if err := warnBefore(cmd, c, body); err != nil {
			return err
		}
		return publish(cmd, c, body)
	}))
}

func fromFolder(cmd *cobra.Command, dir string, body *publication) error {
	loaded, err := readRules(cmd, dir)
	body.Files, body.printed = uploadOf(loaded), loaded.Notices
	return err
}

func fromVersion(_ *cobra.Command, version string, body *publication) (err error) {
	body.Version, err = parseVersion(version)
	return err
}

func printWarnings(cmd *cobra.Command, warnings []ruleset.Warning) {
	for _, warning := range warnings {
		cmd.PrintErrln("Warning:", withoutControls(warning.String()))
	}
}

// warnBefore prints the server's warnings, and asks before files undo what others have published.
func warnBefore(cmd *cobra.Command, c *client.Client, body publication) error {
	var review rules.Difference
	if err := c.CheckRules(cmd.Context(), body, &review); err != nil {
		return err
	}
	printWarnings(cmd, review.Warnings)
	if !slices.ContainsFunc(review.Warnings, func(w ruleset.Warning) bool { return w.Code == ruleset.UndoesChange }) {
		return nil
	}
	cmd.PrintErrf("The folder does not seem to be based on the current version, which is %d.\n", review.From)
	if !confirmed(cmd, "Publish it all the same?") {
		return errors.New("nothing was published")
	}
	return nil
}

func publish(cmd *cobra.Command, c *client.Client, body publication) error {
	var published struct {
		Version     int
		Digest      string
		Notices     []string
		EffectiveAt string `json:"effective_at"`
	}
	if _, err := c.Send(cmd.Context(), client.Command{Name: "publish-rules", Body: body}, &published); err != nil {
		return err
	}
	for _, notice := range published.Notices {
		if !slices.Contains(body.printed, notice) {
			cmd.PrintErrln(withoutControls(notice))
		}
	}
	if published.EffectiveAt != "" {
		return printf(cmd, "It becomes version %d at %s, digest %s.\nTo take it back, run: starledger rules withdraw\n",
			published.Version+1, published.EffectiveAt, published.Digest)
	}
	return printf(cmd, "Published version %d, digest %s.\nTo see what it changed, run: starledger rules diff %[1]d\n",
		published.Version, published.Digest)
}

func withdrawRules(cmd *cobra.Command, c *client.Client, _ []string) error {
	var withdrawn struct{ Digest string }
	if _, err := c.Send(cmd.Context(), client.Command{Name: "withdraw-rules", Body: struct{}{}}, &withdrawn); err != nil {
		return err
	}
	return printf(cmd, "Withdrew the waiting rule set, digest %s.\n", withdrawn.Digest)
}

// waitingRow adds the rule set that is waiting to a list of versions. Only staff are shown it.
func waitingRow(cmd *cobra.Command, c *client.Client, out *columns) {
	var answer rules.WaitingRules
	if c.Read(cmd.Context(), "rules/waiting", &answer) == nil && answer.Waiting != nil {
		w := answer.Waiting
		out.row("waiting", w.EffectiveAt, w.Sender, w.ChangeCount, w.Digest)
	}
}
