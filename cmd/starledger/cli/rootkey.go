package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/spf13/cobra"

	"starledger/cmd/internal/node"
	"starledger/infra/keyfile"
)

func newRootKeyCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "root-key", Short: "Print the root key, from its file on this machine", Args: takes(0, 0)}
	rotate := &cobra.Command{Use: "rotate", Short: "Replace the root key, from the next start of each node", Args: takes(0, 0)}
	cmd.AddCommand(local(rotate, func(cmd *cobra.Command, o node.Options, _ []string) error {
		if err := keyfile.RotateRoot(o.Keys); err != nil {
			return explainRootFile(o, err)
		}
		return printf(cmd, "%s has a new key. Copy it to every other node, and restart each: a node takes the old key until then.\n",
			filepath.Join(o.Keys, keyfile.RootName))
	}))
	return local(cmd, func(cmd *cobra.Command, o node.Options, _ []string) error {
		key, err := keyfile.ReadKey(filepath.Join(o.Keys, keyfile.RootName))
		if err != nil {
			return explainRootFile(o, err)
		}
		return printf(cmd, "%s\n", key)
	})
}

func explainRootFile(o node.Options, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no %s; a first `starledger serve` writes it, so give that server's --data or --key-dir",
			filepath.Join(o.Keys, keyfile.RootName))
	}
	return err
}
