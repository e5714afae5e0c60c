// Package keyfile owns the two secrets that a ledger keeps outside its log: the
// root API key, and the master keys that every other secret is derived from.
package keyfile

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"starledger/aggregates/kernel/charset"
)

// The names of the two files.
const (
	RootName   = "root.key"
	MasterName = "master.key"
)

const (
	maxFileBytes = 64 << 10
	// minRootLength refuses a root key that could be guessed.
	minRootLength = 20
)

// EnsureRoot returns the root key of a folder, and makes one if there is none.
func EnsureRoot(dir string) (key string, created bool, err error) {
	path := filepath.Join(dir, RootName)
	if created, err = createOnce(path, newRootLine()); err != nil {
		return "", false, err
	}
	key, err = ReadKey(path)
	if err == nil && len(key) < minRootLength {
		err = fmt.Errorf("%s must hold a key of at least %d characters; delete the file to have a new one made", path, minRootLength)
	}
	return key, created, err
}

// ReadKey returns the one API key that a file holds.
func ReadKey(path string) (string, error) {
	text, err := read(path)
	if err != nil {
		return "", err
	}
	key := strings.TrimSpace(text)
	if key == "" || strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", fmt.Errorf("%s must hold one key and nothing else, as plain ASCII text", path)
	}
	return key, nil
}

func newRootLine() string { return "slroot_" + randomHex() + "\n" }

func randomHex() string {
	var secret [32]byte
	_, _ = rand.Read(secret[:]) // It never fails.
	return hex.EncodeToString(secret[:])
}

func read(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(io.LimitReader(charset.NewReader(file, charset.UTF8), maxFileBytes+1))
	if err == nil && len(text) > maxFileBytes {
		err = fmt.Errorf("%s has more than %d bytes, so it is not a key file", path, maxFileBytes)
	}
	return string(text), errors.Join(err, file.Close())
}

// createOnce durably makes a private file, unless it exists. Nobody ever sees it
// half written, and of two nodes that start together, one makes it.
func createOnce(path, content string) (created bool, err error) {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return false, err
	}
	err = install(path, content, func(draft string) error {
		err := os.Link(draft, path)
		if err != nil && !errors.Is(err, fs.ErrExist) {
			// Some file systems have no links.
			return os.Rename(draft, path)
		}
		return err
	})
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	}
	return err == nil, err
}

// replace durably gives a file new content. It keeps its owner and its mode.
func replace(path, content string) error {
	old, err := os.Stat(path)
	if err != nil {
		return err
	}
	return install(path, content, func(draft string) error {
		if err := errors.Join(keepOwner(draft, old), os.Chmod(draft, old.Mode().Perm())); err != nil {
			return err
		}
		return os.Rename(draft, path)
	})
}

// install writes a private draft beside path, and has move put it in place.
func install(path, content string, move func(draft string) error) error {
	dir := filepath.Dir(path)
	draft, err := os.CreateTemp(dir, ".key-*")
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	defer func() { _ = os.Remove(draft.Name()) }()
	_, err = draft.WriteString(content)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err == nil {
		err = move(draft.Name())
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	SyncFolder(dir)
	return nil
}

// SyncFolder makes a folder's new names durable, on the systems that can.
func SyncFolder(dir string) {
	if folder, err := os.Open(dir); err == nil {
		_, _ = folder.Sync(), folder.Close()
	}
}

// Copy copies one of the two key files to another folder, unless that has one.
func Copy(name, from, to string) (copied bool, err error) {
	content, err := read(filepath.Join(from, name))
	if err != nil {
		return false, err
	}
	return createOnce(filepath.Join(to, name), content)
}
