package node

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"starledger/commands"
	"starledger/commands/transfer"
	"starledger/infra/datadir"
	"starledger/infra/keyfile"
)

// WithLog gives use the log, which no node of this process serves.
func WithLog(o Options, use func(commands.Store) error) error {
	log, err := openLog(o)
	if err != nil {
		return err
	}
	return errors.Join(use(commands.Store{Log: log}), log.Close())
}

// Import puts exports into the log. No server may have the data folder meanwhile.
func Import(ctx context.Context, o Options, imports ...*transfer.Import) error {
	dir, err := datadir.Open(o.Data)
	if err != nil {
		return err
	}
	err = WithLog(o, func(store commands.Store) error { return transfer.Run(ctx, store, imports...) })
	return errors.Join(err, dir.Close())
}

// CheckKeys says why serve would refuse the imported realms, and what to do.
func CheckKeys(o Options, imports ...*transfer.Import) error {
	path := filepath.Join(o.Keys, keyfile.MasterName)
	ring, err := keyfile.OpenMaster(o.Keys)
	var lacking []string
	for _, im := range imports {
		for _, id := range im.MasterKeys {
			if (ring == nil || !ring.Has(id)) && !slices.Contains(lacking, id) {
				lacking = append(lacking, id)
			}
		}
	}
	ids := strings.Join(lacking, ", ")
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s is missing, and serve will not start without it; "+
			"copy there the %s that the log was written with (key ids: %s), and %s to keep the root key",
			path, keyfile.MasterName, ids, keyfile.RootName)
	case err == nil && len(lacking) > 0:
		return fmt.Errorf("%s lacks keys that the log was written with (ids: %s), and serve will not start without them; "+
			"run `starledger master-key add --from DIR`, where DIR holds the old ledger's %s", path, ids, keyfile.MasterName)
	}
	return err
}
