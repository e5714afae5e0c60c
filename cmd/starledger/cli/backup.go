package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"starledger/cmd/internal/node"
)

func newBackupCommand() *cobra.Command {
	var withoutKeys bool
	cmd := local(&cobra.Command{
		Use:   "backup DIR",
		Short: "Copy every realm's log and the keys to a new folder, while the server runs",
		Long: "Copy every realm's log, its personal keys and the two key files to a new folder. The server may be running.\n\n" +
			"Give it the server's --data, and its --log and --key-dir if it has them.",
		Args: takes(1, 1),
	}, func(cmd *cobra.Command, o node.Options, args []string) error {
		say := progressOf(cmd)
		manifest, err := node.Backup{
			Dir: args[0], Keys: !withoutKeys,
			Progress: func(realm string, position, of int64) { say("realm %s: %d of %d commits", realm, position, of) },
		}.Take(cmd.Context(), o)
		if err != nil {
			return err
		}
		for _, saved := range manifest.Realms {
			err = errors.Join(err, printf(cmd, "Saved realm %s: %d commits, ending in hash %s\n", saved.Realm, saved.Position, saved.Hash))
		}
		if withoutKeys {
			cmd.PrintErrln("The backup has no keys. A restored log cannot be served without master.key.")
		} else {
			cmd.PrintErrln("The backup holds master.key and root.key, so guard it as you do the data folder.")
		}
		return err
	})
	cmd.Flags().BoolVar(&withoutKeys, "without-keys", false, "leave out master.key and root.key, which you keep elsewhere")
	return cmd
}

func newRestoreCommand() *cobra.Command {
	return local(&cobra.Command{
		Use:   "restore DIR",
		Short: "Put a backup into a new data folder or log",
		Long: "Put a backup into a data folder or log that lacks its realms, while no server has that folder.\n\n" +
			"Every open commitment is then replaced, since the commits that the backup lacks may have revealed its secret.",
		Args: takes(1, 1),
	}, func(cmd *cobra.Command, o node.Options, args []string) error {
		imports, err := node.Restore(cmd.Context(), o, args[0], importProgress(cmd))
		if err != nil {
			return err
		}
		return reportImports(cmd, o, imports...)
	})
}
