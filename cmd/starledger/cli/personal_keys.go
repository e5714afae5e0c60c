package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"

	"github.com/spf13/cobra"

	"starledger/aggregates/kernel/commit"
	"starledger/api/client"
	"starledger/commands/transfer"
)

// keysFile is where the flags of an export or an import say that its personal keys are.
type keysFile struct {
	path    string
	without bool
}

func (k *keysFile) addFlags(cmd *cobra.Command, path, without string) {
	cmd.Flags().StringVar(&k.path, "personal-keys", "", path)
	cmd.Flags().BoolVar(&k.without, "without-personal-keys", false, without)
	cmd.MarkFlagsMutuallyExclusive("personal-keys", "without-personal-keys")
}

// save writes the keys of an export that ends at a position. output is its file, if it is a
// whole one. Unless the flag named a file, it writes none for a caller who may not read the keys.
func (k *keysFile) save(cmd *cobra.Command, c *client.Client, output string, until int64) error {
	if k.without || k.path == "" && output == "" {
		return nil
	}
	path := cmp.Or(k.path, output+transfer.KeysSuffix)
	keys, err := fetchKeys(cmd.Context(), c, until)
	problem, refused := errors.AsType[*client.Problem](err)
	// A server of the first release has no such route.
	if refused && k.path == "" && (problem.Status == http.StatusForbidden || problem.Status == http.StatusNotFound) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("the export is whole, but its personal keys were not saved: %w", err)
	}
	if _, err := os.Stat(path); len(keys) == 0 && k.path == "" && err != nil {
		return nil
	}
	if err := replaceKeys(path, keys); err != nil {
		return err
	}
	cmd.PrintErrf("%s has the keys to its names, inventories and address hashes. An import needs it, and an auditor does not.\n", path)
	return nil
}

func fetchKeys(ctx context.Context, c *client.Client, until int64) (keys []commit.PersonalKey, err error) {
	for after := int64(0); after < until; {
		var page struct {
			Items   []commit.PersonalKey `json:"items"`
			Reached int64                `json:"reached"`
		}
		if err := c.Read(ctx, fmt.Sprint("personal-keys?after=", after), &page); err != nil {
			return nil, err
		}
		if page.Reached <= after {
			return nil, fmt.Errorf("the log now ends at commit %d", page.Reached)
		}
		keys, after = append(keys, page.Items...), page.Reached
	}
	return keys, nil
}

// replaceKeys writes the file anew, so that it loses the keys of players who were erased since.
func replaceKeys(path string, keys []commit.PersonalKey) error {
	file, err := os.OpenFile(path+partSuffix, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	if err := errors.Join(transfer.WriteKeys(buffered, keys), buffered.Flush(), file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return os.Rename(file.Name(), path)
}

// load gives an import its keys. The file beside the export need not exist.
func (k *keysFile) load(im *transfer.Import) error {
	im.WithoutKeys = k.without
	if k.without {
		return nil
	}
	err := im.LoadKeys(cmp.Or(k.path, im.Name+transfer.KeysSuffix))
	if k.path == "" && errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
