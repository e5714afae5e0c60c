package cli

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"starledger/api/client"
	"starledger/cmd/internal/bench"
	"starledger/cmd/internal/tuning"
)

var benchDefaults = client.Options{Realm: bench.Realm, RetryFor: time.Minute}

func newBenchCommand() *cobra.Command {
	var options bench.Options
	var rules string
	var asJSON bool
	var works strings.Builder
	for _, work := range bench.Works {
		fmt.Fprintf(&works, "\n  %-10s %s (clients: %d)", work.Name, work.Summary, work.Clients)
	}
	cmd := &cobra.Command{
		Use:   "bench [WORK...]",
		Short: "Measure a running ledger",
		Long: "Measure a running ledger, with its root key.\n\n" +
			"It makes the realm \"bench\" and fills it with players. A realm cannot be deleted, so use a\n" +
			"ledger that you will throw away. Another --realm must start with \"bench-\".\n\n" +
			"Without names, it runs each of these works that the rule set and the clock allow:\n" + works.String(),
	}
	flags := cmd.Flags()
	flags.StringVar(&rules, "rules", "", "the `folder` of the new realm's rule set (default: the sample game)")
	flags.IntVar(&options.Players, "players", bench.DefaultPlayers, "how many players the load is spread over; for play, how many come each day")
	flags.IntVar(&options.Clients, "clients", 0, "connections at once (default: each work's own)")
	flags.DurationVar(&options.Duration, "duration", bench.DefaultDuration, "how long each work runs")
	flags.Int64Var(&options.Count, "count", 0, "run each work for this many transfers, duels or reads instead")
	flags.Int64Var(&options.Days, "days", 0, "run play for this many simulated days instead")
	flags.IntVar(&options.Rate, "rate", 0, "transfers a second for paced and mixed (default: half of the top rate)")
	flags.BoolVar(&asJSON, "json", false, "print a line of JSON for each work")

	return reaching(withEncoding(cmd), benchDefaults, func(cmd *cobra.Command, ledger connection, names []string) (err error) {
		if (options.Count > 0 || options.Days > 0) && !flags.Changed("duration") {
			options.Duration = bench.MaxDuration
		}
		if rules != "" {
			options.Rules, err = readUpload(cmd, rules)
			if err != nil {
				return err
			}
		}
		tuning.ForDriver(cmd.Context())
		options.Ledger = ledger.Options
		options.TLS = ledger.tls
		options.Progress = progressOf(cmd)
		report := benchTable(cmd)
		if asJSON {
			report = func(result bench.Result) error { return json.NewEncoder(cmd.OutOrStdout()).Encode(result) }
		}
		return bench.Run(cmd.Context(), options, names, report)
	})
}

// benchTable prints each result as it comes, so its columns have fixed widths.
func benchTable(cmd *cobra.Command) func(bench.Result) error {
	heading := "WORK       CLIENTS      COUNT  PER SECOND   P50 MS   P99 MS   MAX MS\n"
	return func(r bench.Result) error {
		notes := ""
		if r.Retries > 0 {
			notes += fmt.Sprintf("  %d requests were sent again", r.Retries)
		}
		if r.NoLoot > 0 {
			notes += fmt.Sprintf("  %d wins met a limit and drew no card", r.NoLoot)
		}
		if p := r.Played; p.Days > 0 {
			notes += fmt.Sprintf("  %d days, %d visits, %d new players, %d reads, %d refusals", p.Days, p.Visits, p.NewPlayers, p.Reads, p.Refused)
		}
		defer func() { heading = "" }()
		return printf(cmd, "%s%-10s %7d %10d %11.0f %8.2f %8.2f %8.2f%s\n",
			heading, r.Work, r.Clients, r.Count, r.PerSecond, r.P50, r.P99, r.Max, notes)
	}
}
