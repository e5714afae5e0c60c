// Package cli is the command line of starledger, with a file for each command.
package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// Main runs the command that the process was started with, and exits if it fails.
func Main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// After the first signal, a second one ends the process at once.
	context.AfterFunc(ctx, stop)
	if err := NewRootCommand().ExecuteContext(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "starledger:", err)
		os.Exit(1)
	}
}

// NewRootCommand returns the tree of all commands.
func NewRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "starledger",
		Short: "An event-sourced ledger for online games",
		Long: "An event-sourced ledger for online games.\n\n" +
			"Every flag can also be set in the environment: --key-cache is STARLEDGER_KEY_CACHE.",
		Version:           describeBuild(),
		SilenceUsage:      true,
		SilenceErrors:     true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return readEnvironment(cmd.Flags()) },
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.AddCommand(
		newServeCommand(), newDemoCommand(), newRulesCommand(), newKeysCommand(), newRealmsCommand(),
		newSendCommand(), newGetCommand(), newPlayerCommand(),
		newExportCommand(), newCheckpointCommand(), newVerifyCommand(), newVerifyDrawCommand(),
		newTailCommand(), newPlayersCommand(),
	)
	root.AddCommand(newRebuildCommand(), newMasterKeyCommand(), newImportCommand(), newBackupCommand(), newRestoreCommand())
	root.AddCommand(newLogCommand(), newStatementCommand(), newTraceCommand(), newBenchCommand())
	root.AddCommand(newBulkCommand(), newJobsCommand())
	root.AddCommand(newDoctorCommand(), newHealthCommand(), newRootKeyCommand(), newOpenAPICommand())
	root.AddCommand(newCorrectCommand())
	return root
}

// readEnvironment sets each flag that the command line left out from its variable.
func readEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		name := "STARLEDGER_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		if value := os.Getenv(name); value != "" && !flag.Changed && err == nil {
			if setErr := flags.Set(flag.Name, value); setErr != nil {
				err = fmt.Errorf("%s: %w", name, setErr)
			}
		}
	})
	return err
}

// takes checks the number of arguments, and shows the usage if it is wrong.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("%d arguments do not fit; usage: %s", len(args), cmd.UseLine())
		}
		return nil
	}
}

// group returns a command that only holds others. An unknown one is an error.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use:   use,
		Short: short,
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(commands...)
	return cmd
}
