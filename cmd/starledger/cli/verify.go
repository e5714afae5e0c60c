package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"starledger/aggregates/kernel/checkpoint"
	"starledger/aggregates/kernel/commit"
	"starledger/api/client"
	"starledger/projections/audit"
)

func newVerifyCommand() *cobra.Command {
	var options audit.Options
	var checkpoints []string
	var views bool
	cmd := offlineUnless(func() bool { return views }, &cobra.Command{
		Use:   "verify FILE",
		Short: "Check an export offline, by replaying it",
		Long: "Check an export, or standard input for -, with no server and no secrets: its hashes, its\n" +
			"checkpoints, and that every commit follows the rules. It exits with 0 if the log is sound,\n" +
			"and otherwise with 1, naming the first bad position.\n\n" +
			"Only --live-views uses a server, and the flags that name one.",
		Example: "  starledger verify log.jsonl --checkpoint checkpoints.txt",
		Args:    takes(1, 1),
	}, func(cmd *cobra.Command, c *client.Client, args []string) error {
		options.PublicKey = strings.TrimSpace(options.PublicKey)
		if cmd.Flags().Changed("public-key") {
			if err := checkpoint.CheckKey(options.PublicKey); err != nil {
				return fmt.Errorf("--public-key: %w", err)
			}
		}
		for _, name := range checkpoints {
			if name == "-" && args[0] == "-" {
				return errors.New("the export and a checkpoint cannot both come from standard input")
			}
			signed, err := readInput(cmd, name, checkpoint.Read)
			if err != nil {
				return fmt.Errorf("--checkpoint: %w", err)
			}
			options.Checkpoints = append(options.Checkpoints, signed...)
		}
		report, err := readInput(cmd, args[0], func(file io.Reader) (string, error) { return verify(cmd, file, options, c) })
		return errors.Join(printf(cmd, "%s", report), err)
	})
	flags := cmd.Flags()
	flags.StringArrayVar(&checkpoints, "checkpoint", nil, "a `file` of checkpoints that the log must pass through; may be repeated")
	flags.StringVar(&options.PublicKey, "public-key", "", "the public `key` that the realm must have")
	flags.BoolVar(&views, "live-views", false, "also compare a running ledger's reads with the replay")
	return cmd
}

// offlineUnless is remote for a command that mostly needs no server. It then gets
// a nil client, and no key is read.
func offlineUnless(online func() bool, cmd *cobra.Command, run func(*cobra.Command, *client.Client, []string) error) *cobra.Command {
	connected := remote(cmd, run).RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if online() {
			return connected(cmd, args)
		}
		return run(cmd, nil, args)
	}
	return cmd
}

// readInput reads a file, or standard input for "-".
func readInput[T any](cmd *cobra.Command, name string, read func(io.Reader) (T, error)) (value T, err error) {
	in := cmd.InOrStdin()
	if name == "-" {
		name = "standard input"
	} else {
		file, err := os.Open(name)
		if err != nil {
			return value, err
		}
		defer func() { _ = file.Close() }()
		if info, err := file.Stat(); err == nil && info.IsDir() {
			return value, fmt.Errorf("%s is a folder; name a file, such as a backup's realm-main.jsonl", name)
		}
		in = file
	}
	value, err = read(in)
	if err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return value, err
}

// verify audits an export, and a server's views unless live is nil. It returns
// what was found sound.
func verify(cmd *cobra.Command, file io.Reader, options audit.Options, live *client.Client) (report string, err error) {
	progress := newReplayProgress(cmd.ErrOrStderr(), file)
	defer progress.clear()
	options.Progress = progress.show
	a := audit.New(options)
	defer func() { err = errors.Join(err, a.Close()) }()
	summary, err := a.Verify(cmd.Context(), progress)
	if _, unsound := errors.AsType[*audit.Fault](err); unsound {
		return "", fmt.Errorf("not sound at %w", plainError{err})
	} else if err != nil {
		return "", err
	}
	report = describeAudit(summary, options)
	if live == nil {
		return report, nil
	}
	views, err := a.CompareViews(cmd.Context(), liveLedger{live})
	if err != nil {
		return report, fmt.Errorf("the export is sound, but --live-views failed: %w", plainError{err})
	}
	report += fmt.Sprintf("The server's views match the replay, up to commit %d: %d players and %d ladders.\n",
		views.Position, views.Players, views.Ladders)
	if views.Unsettled > 0 {
		report += fmt.Sprintf("%d more kept changing while they were read, and were not compared.\n", views.Unsettled)
	}
	return report, nil
}

// plainError keeps what a forger wrote in a log from steering a terminal.
type plainError struct{ error }

func (e plainError) Error() string { return withoutControls(e.error.Error()) }
func (e plainError) Unwrap() error { return e.error }

func describeAudit(s audit.Summary, options audit.Options) string {
	var text strings.Builder
	line := func(format string, args ...any) {
		text.WriteString(withoutControls(fmt.Sprintf(format, args...)) + "\n")
	}
	line("The log of realm %s is sound: %d commits, from %s to %s.", s.Realm, s.Mark.Position, s.From, s.Until)
	line("  Last hash    %s", s.Mark.Hash)
	switch {
	case options.PublicKey != "":
		line("  Public key   %s, as pinned", s.PublicKey)
	case s.PublicKey != "":
		line("  Public key   %s", s.PublicKey)
	}
	switch s.Signed {
	case 0:
		line("  Checkpoints  none given, so a log that was cut at a line's end, or rewritten within the rules, would pass too")
	case s.Mark.Position:
		line("  Checkpoints  %d matched; the last covers the whole log", len(options.Checkpoints))
	default:
		line("  Checkpoints  %d matched; none covers the commits after %d", len(options.Checkpoints), s.Signed)
	}
	line("  Books        %d players hold %s after %d movements; every asset sums to zero", s.Players, describeSupplies(s), s.Movements)
	line("  Draws        %d recomputed, %d unused, %d abandoned, %d still open",
		s.Draws.Recomputed, s.Draws.Unused, s.Draws.Abandoned, s.Draws.Open)
	if s.Exchanges+s.Payments > 0 {
		line("  Economy      %d exchanges, %d payments", s.Exchanges, s.Payments)
	}
	line("  Admins       %d corrections, %d voids, %d rule-set versions, %d restores", s.Corrections, s.Voids, s.Versions, s.Restores)
	line("  Refusals     %d", s.Refusals)
	if s.Test {
		line("  This is a test realm: its clock was set by hand.")
	}
	return text.String()
}

// describeSupplies lists what players own, each currency in its smallest unit.
func describeSupplies(s audit.Summary) string {
	var currencies []string
	for _, supply := range s.Currencies {
		currencies = append(currencies, fmt.Sprintf("%s %s", supply.Amount, supply.Currency))
	}
	if len(currencies) == 0 {
		return fmt.Sprintf("%d cards", s.Cards)
	}
	return fmt.Sprintf("%s and %d cards", strings.Join(currencies, ", "), s.Cards)
}

// liveLedger is a running server, as an audit uses it.
type liveLedger struct{ *client.Client }

func (l liveLedger) Since(ctx context.Context, mark commit.Mark, w io.Writer) error {
	_, err := l.Export(ctx, w, client.Range{After: mark.Position, AfterHash: mark.Hash.String()})
	return err
}
