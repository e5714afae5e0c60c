package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"starledger/aggregates/kernel/checkpoint"
	"starledger/cmd/internal/node"
	"starledger/commands/transfer"
)

func newImportCommand() *cobra.Command {
	var move bool
	var checkpoints []string
	var keys keysFile
	cmd := local(&cobra.Command{
		Use:   "import FILE",
		Short: "Put an export into a log that lacks its realm",
		Long: "Put an export into a log that lacks its realm, with the same hashes. A FILE of - is standard input.\n\n" +
			"Commits after the export may have revealed secrets, so open commitments are replaced unless --move is given.\n" +
			"With --checkpoint, an export that was cut short is refused.\n" +
			"Names, inventories and address hashes come with FILE.personal-keys, without which a move is refused.\n" +
			"Give it the --data and --log that serve will get, while no server has that data folder.\n" +
			"If it is interrupted, the realm is not served until the same command has run again.",
		Args: takes(1, 1),
	}, func(cmd *cobra.Command, o node.Options, args []string) error {
		file, closeFile, err := openTwice(cmd, args[0])
		if err != nil {
			return err
		}
		defer closeFile()
		im := &transfer.Import{Name: args[0], File: file, Restore: !move}
		if im.Checkpoints, err = readCheckpoints(cmd, checkpoints, args[0]); err != nil {
			return err
		}
		if err := keys.load(im); err != nil {
			return err
		}
		say := importProgress(cmd)
		im.Progress = func(stored bool, position int64) { say(im.Realm, stored, position) }
		err = node.Import(cmd.Context(), o, im)
		if errors.Is(err, transfer.ErrKeysLacking) {
			return fmt.Errorf("%w; run `starledger export --personal-keys FILE` with an admin's key and give this command the same flag, "+
				"or give it --without-personal-keys", err)
		}
		if err != nil {
			return err
		}
		err = reportImports(cmd, o, im)
		switch covered := im.Covered(); {
		case covered == 0:
			cmd.PrintErrln("Without --checkpoint, import cannot tell whether the export is whole: " +
				"one that was cut at a line's end looks the same.")
		case covered < im.Mark.Position:
			cmd.PrintErrf("The checkpoints cover the commits up to %d, so import cannot tell whether the export was cut after that.\n",
				covered)
		default:
			cmd.PrintErrln("A checkpoint matches the export's last commit.")
		}
		return err
	})
	cmd.Flags().BoolVar(&move, "move", false, "the realm made no commit after this export: keep its open commitments")
	cmd.Flags().StringArrayVar(&checkpoints, "checkpoint", nil, "a `file` of checkpoints that the export must reach; may be repeated")
	keys.addFlags(cmd, "read the personal keys from this `file` (default: FILE.personal-keys, if it exists)",
		"import no names, inventories or address hashes")
	return cmd
}

// readCheckpoints reads the files of --checkpoint, which go with an export of some name.
func readCheckpoints(cmd *cobra.Command, names []string, export string) (all []checkpoint.Signed, err error) {
	for _, name := range names {
		if name == "-" && export == "-" {
			return nil, errors.New("the export and a checkpoint cannot both come from standard input")
		}
		signed, err := readInput(cmd, name, checkpoint.Read)
		if err != nil {
			return nil, fmt.Errorf("--checkpoint: %w", err)
		}
		all = append(all, signed...)
	}
	return all, nil
}

// openTwice opens a file that can be read again. A pipe is first saved to a
// temporary file.
func openTwice(cmd *cobra.Command, name string) (_ io.ReadSeeker, closeFile func(), err error) {
	source := cmd.InOrStdin()
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, nil, err
		}
		info, err := file.Stat()
		if err == nil && info.Mode().IsRegular() {
			return file, func() { _ = file.Close() }, nil
		}
		defer func() { _ = file.Close() }()
		if err == nil && info.IsDir() {
			return nil, nil, fmt.Errorf("%s is a folder; for a backup, run: starledger restore %s", name, shellWord(name))
		}
		source = file
	}
	saved, err := os.CreateTemp("", "starledger-import-*")
	if err != nil {
		return nil, nil, err
	}
	_ = os.Remove(saved.Name()) // Where that works on an open file, not even a kill leaves it behind.
	closeFile = func() { _, _ = saved.Close(), os.Remove(saved.Name()) }
	if _, err := io.Copy(saved, source); err != nil {
		closeFile()
		return nil, nil, fmt.Errorf("save the export to a temporary file: %w", err)
	}
	return saved, closeFile, nil
}

func importProgress(cmd *cobra.Command) func(realm string, stored bool, position int64) {
	say := progressOf(cmd)
	return func(realm string, stored bool, position int64) {
		if stored {
			say("realm %s: %d commits stored", realm, position)
		} else {
			say("realm %s: %d commits checked", realm, position)
		}
	}
}

// reportImports says what the log now holds, and what is left to do. The imports
// are all moves or all restores.
func reportImports(cmd *cobra.Command, o node.Options, imports ...*transfer.Import) (err error) {
	for _, im := range imports {
		err = errors.Join(err,
			printf(cmd, "Imported realm %s: %d commits up to %s, ending in hash %s\n", im.Realm, im.Mark.Position, im.At, im.Mark.Hash))
		if im.Keyless > 0 && !im.WithoutKeys {
			cmd.PrintErrf("The personal keys of %d players were missing, so their names, inventories and address hashes are blank.\n"+
				"If you have that file (*%s), import again with it, into a new data folder or log.\n", im.Keyless, transfer.KeysSuffix)
		}
	}
	if imports[0].Restore {
		cmd.PrintErrln("One more commit records the restore, and the server will replace every open commitment.\n" +
			"What happened after that time is undone, so revoke again any API key that was revoked since,\n" +
			"and erase again any player who was erased since.")
		if slices.ContainsFunc(imports, func(im *transfer.Import) bool { return len(im.Hooks) > 0 }) {
			cmd.PrintErrln("Its webhooks are paused. Unless this is only a copy, resume each in the console or with resume-webhook.")
		}
	} else {
		cmd.PrintErrln("This was a move: nothing was added. If the realm went on after this export, its later commits may have revealed\n" +
			"the secrets of open draws. Then do not serve this copy, but import into a new data folder or log without --move.")
	}
	if imports[0].Test {
		cmd.PrintErrln("It is a test ledger, which serve opens only with --test-clock.")
	}
	if problem := node.CheckKeys(o, imports...); problem != nil {
		cmd.PrintErrf("\nStill to do: %v.\n", problem)
	}
	return err
}
