package keyfile

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
)

// AddMaster adds a new key to a folder's keyring, and returns its id. Unless
// current is set, the key is a spare: nodes hold it, and make no secret with it.
func AddMaster(dir string, current bool) (id string, err error) {
	err = editMaster(dir, func(lines []masterLine) ([]masterLine, error) {
		added, err := parseMasterLine(randomHex())
		id = added.id
		if current {
			return append(lines, added), err
		}
		return withSpare(lines, added), err
	})
	return id, err
}

// MergeMasters adds to a folder's keyring, as spares, the keys that only another
// folder's has. It returns their ids.
func MergeMasters(dir, from string) (ids []string, err error) {
	others, err := readMaster(filepath.Join(from, MasterName))
	if err != nil {
		return nil, err
	}
	err = editMaster(dir, func(lines []masterLine) ([]masterLine, error) {
		for _, other := range others {
			if other.id != "" && indexOf(lines, other.id) < 0 {
				lines, ids = withSpare(lines, other), append(ids, other.id)
			}
		}
		return lines, nil
	})
	return ids, err
}

// withSpare puts a key just before the current one.
func withSpare(lines []masterLine, spare masterLine) []masterLine {
	current := len(lines) - 1
	for lines[current].id == "" {
		current--
	}
	return slices.Insert(lines, current, spare)
}

func indexOf(lines []masterLine, id string) int {
	return slices.IndexFunc(lines, func(line masterLine) bool { return line.id == id && id != "" })
}

// UseMaster makes a key of a folder's keyring the current one.
func UseMaster(dir, id string) error {
	return editMaster(dir, func(lines []masterLine) ([]masterLine, error) {
		i := indexOf(lines, id)
		if i < 0 {
			return nil, fmt.Errorf("%s holds no key %.64q", filepath.Join(dir, MasterName), id)
		}
		chosen := lines[i]
		return append(slices.Delete(lines, i, i+1), chosen), nil
	})
}

// editMaster replaces the keyring whole or not at all, and keeps its comments.
// The lock keeps two edits from losing one's key.
func editMaster(dir string, edit func([]masterLine) ([]masterLine, error)) (err error) {
	// A link is followed, since other nodes may read the file that it names.
	path, err := filepath.EvalSymlinks(filepath.Join(dir, MasterName))
	if err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	if held, err := lock.TryLock(); err != nil {
		return fmt.Errorf("%s cannot be changed: %w", path, err)
	} else if !held {
		return errors.Join(fmt.Errorf("another command is changing %s", path), lock.Close())
	}
	defer func() { err = errors.Join(err, lock.Close()) }()
	lines, err := readMaster(path)
	if err == nil {
		lines, err = edit(lines)
	}
	if err != nil {
		return err
	}
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line.text + "\n")
	}
	if text.Len() > maxFileBytes {
		return fmt.Errorf("%s would have more than %d bytes, and no node would read it", path, maxFileBytes)
	}
	return replace(path, text.String())
}

// RotateRoot puts a new root key in the place of a folder's own.
func RotateRoot(dir string) error {
	// A link is followed, since other nodes may read the file that it names.
	path, err := filepath.EvalSymlinks(filepath.Join(dir, RootName))
	if err != nil {
		return err
	}
	return replace(path, newRootLine())
}
