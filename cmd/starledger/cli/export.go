package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"starledger/aggregates/kernel/export"
	"starledger/api/client"
)

func newExportCommand() *cobra.Command {
	var wanted client.Range
	var output string
	var keys keysFile
	cmd := remote(&cobra.Command{
		Use:   "export",
		Short: "Write the log as JSON Lines, one commit a line",
		Long: "Write the log as JSON Lines, one commit a line. It needs a key of the staff.\n\n" +
			"With --output, an export that broke off is resumed, and an earlier one is brought up to date.\n" +
			"With an admin's key, the keys to its names, inventories and address hashes then go to FILE.personal-keys.",
		Args: takes(0, 0),
	}, func(cmd *cobra.Command, c *client.Client, _ []string) error {
		if output == "" {
			last, err := exportToStream(cmd.Context(), c, cmd.OutOrStdout(), wanted)
			if err != nil {
				return err
			}
			return keys.save(cmd, c, "", last)
		}
		last, err := exportToFile(cmd.Context(), c, output, wanted)
		if err != nil {
			return err
		}
		cmd.PrintErrf("%s ends at commit %d.\n", output, last)
		if wanted.After > 0 {
			return keys.save(cmd, c, "", last)
		}
		return keys.save(cmd, c, output, last)
	})
	flags := cmd.Flags()
	flags.Int64Var(&wanted.After, "after", 0, "begin after this `position`")
	flags.Int64Var(&wanted.Until, "until", 0, "end at this `position` (default: the log's end)")
	flags.StringVarP(&output, "output", "o", "", "write to this `file`, or continue it, instead of standard output")
	keys.addFlags(cmd, "write the personal keys to this `file`; it needs an admin's key", "write no file of personal keys")
	return cmd
}

func exportToStream(ctx context.Context, c *client.Client, out io.Writer, wanted client.Range) (last int64, err error) {
	buffered := bufio.NewWriterSize(out, 64<<10)
	left, err := c.Export(ctx, buffered, wanted)
	if err != nil && left.After > wanted.After {
		_, _ = buffered.Write(export.AppendBreak(nil, err.Error())) // Flush repeats a write's error.
		err = fmt.Errorf("the export broke off after commit %d of %d (with --output FILE, it could be resumed): %s",
			left.After, left.Until, err.Error())
	}
	if flushErr := buffered.Flush(); err == nil {
		return left.After, flushErr
	}
	return left.After, err
}

func newCheckpointCommand() *cobra.Command {
	return remote(&cobra.Command{
		Use:   "checkpoint",
		Short: "Print a signed note of the realm, its position and its hash",
		Long: "Print a signed note of the realm, its position and its hash. It needs a key of the staff.\n\n" +
			"Keep it away from the ledger: `starledger verify --checkpoint` then shows a log that was cut or rewritten.",
		Args: takes(0, 0),
	}, func(cmd *cobra.Command, c *client.Client, _ []string) error {
		signed, err := c.Checkpoint(cmd.Context())
		if err != nil {
			return err
		}
		return printf(cmd, "%s", signed)
	})
}
