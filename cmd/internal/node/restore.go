package node

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"

	"starledger/aggregates/realm"
	"starledger/commands/transfer"
	"starledger/infra/keyfile"
)

// maxManifestBytes is several times what commands.MaxRealms realms take.
const maxManifestBytes = 1 << 20

// Restore imports every realm of a backup as one that may lack its last commits.
// It also copies those of the backup's key files that the key folder lacks.
func Restore(
	ctx context.Context, o Options, dir string, progress func(realm string, stored bool, position int64),
) ([]*transfer.Import, error) {
	manifest, err := readManifest(dir)
	if err != nil {
		return nil, err
	}
	var imports []*transfer.Import
	for _, saved := range manifest.Realms {
		file, err := os.Open(saved.file(dir))
		if err != nil {
			return nil, fmt.Errorf("the backup is not whole: %w", err)
		}
		defer func() { _ = file.Close() }()
		im := &transfer.Import{
			Name: file.Name(), File: file, End: new(saved.mark()), Restore: true,
			Progress: func(stored bool, position int64) { progress(saved.Realm, stored, position) },
		}
		// A realm that has needed no personal key has no such file.
		if err := im.LoadKeys(file.Name() + transfer.KeysSuffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		imports = append(imports, im)
	}
	if err := Import(ctx, o, imports...); err != nil {
		return nil, err
	}
	for _, name := range []string{keyfile.MasterName, keyfile.RootName} {
		if _, err := keyfile.Copy(name, dir, o.Keys); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("the log is restored, but %s was not copied: %w", name, err)
		}
	}
	return imports, nil
}

func readManifest(dir string) (manifest Manifest, err error) {
	if info, err := os.Stat(dir); err != nil {
		return manifest, err
	} else if !info.IsDir() {
		return manifest, fmt.Errorf("%s is a file, and a backup is a folder; to restore an export, run: starledger import FILE", dir)
	}
	file, err := os.Open(filepath.Join(dir, manifestName))
	if errors.Is(err, fs.ErrNotExist) {
		return manifest, fmt.Errorf("%s has no %s, so it is not from `starledger backup`, or that did not finish", dir, manifestName)
	} else if err != nil {
		return manifest, err
	}
	defer func() { _ = file.Close() }()
	switch err := json.UnmarshalRead(io.LimitReader(file, maxManifestBytes), &manifest); {
	case err != nil:
		return manifest, fmt.Errorf("%s is damaged: %w", file.Name(), err)
	case manifest.Format != manifestFormat:
		return manifest, fmt.Errorf("%s has format %d, and this build reads format %d; upgrade starledger",
			file.Name(), manifest.Format, manifestFormat)
	case len(manifest.Realms) == 0:
		return manifest, fmt.Errorf("%s names no realm", file.Name())
	}
	named := map[string]bool{}
	for _, saved := range manifest.Realms {
		if realm.CheckID(saved.Realm) != nil || named[saved.Realm] {
			return manifest, fmt.Errorf("%s is damaged: %.64q is no realm's id, or is there twice", file.Name(), saved.Realm)
		}
		named[saved.Realm] = true
	}
	return manifest, nil
}
