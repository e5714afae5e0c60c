package node

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/commands"
	"starledger/commands/transfer"
	"starledger/infra/datadir"
	"starledger/infra/keyfile"
)

const (
	// manifestName is written last, so a folder without it is no whole backup.
	manifestName   = "backup.json"
	manifestFormat = 1
	// backupPage keeps each read short, so that none holds up the log's checkpoints.
	backupPage = 1024
)

// Manifest says what a backup holds.
type Manifest struct {
	Format  int              `json:"format"`
	TakenAt calendar.Instant `json:"taken_at"`
	Realms  []SavedRealm     `json:"realms"`
}

// SavedRealm is a realm of a backup, and where its export ends.
type SavedRealm struct {
	Realm    string      `json:"realm"`
	Position int64       `json:"position"`
	Hash     commit.Hash `json:"hash"`
}

func (r SavedRealm) file(dir string) string { return filepath.Join(dir, "realm-"+r.Realm+".jsonl") }

func (r SavedRealm) mark() commit.Mark { return commit.Mark{Position: r.Position, Hash: r.Hash} }

// Backup is a backup to take.
type Backup struct {
	// Dir is new or empty.
	Dir string
	// Keys says whether to copy the two key files too.
	Keys     bool
	Progress func(realm string, position, of int64)
}

// Take writes an export of each realm, with every commit that was answered
// before the call. A server may be running. After an error it leaves no file.
func (b Backup) Take(ctx context.Context, o Options) (manifest Manifest, err error) {
	if _, err := os.Stat(datadir.LogIn(o.Data)); o.Log == "" && err != nil {
		return manifest, fmt.Errorf("there is no log to back up (%w); give the server's --data, or its --log", err)
	}
	if err := os.MkdirAll(b.Dir, 0o700); err != nil {
		return manifest, err
	}
	if entries, err := os.ReadDir(b.Dir); err != nil {
		return manifest, err
	} else if len(entries) > 0 {
		return manifest, fmt.Errorf("%s is not empty, and a backup overwrites nothing; name a new folder", b.Dir)
	}
	w := &backupWriter{
		Backup:     b,
		masterKeys: map[string]bool{},
		manifest:   Manifest{Format: manifestFormat, TakenAt: calendar.At(time.Now())},
	}
	if err = WithLog(o, func(store commands.Store) error { return w.write(ctx, o, store) }); err != nil {
		for _, path := range w.made {
			err = errors.Join(err, os.Remove(path))
		}
		return manifest, fmt.Errorf("no backup was made: %w", err)
	}
	return w.manifest, nil
}

type backupWriter struct {
	Backup
	manifest Manifest
	// made lists the files so far.
	made []string
	// masterKeys has the ids of those that the commits name.
	masterKeys map[string]bool
}

func (w *backupWriter) write(ctx context.Context, o Options, store commands.Store) error {
	log := store.Log
	heads, importing, err := transfer.Heads(ctx, store)
	if err != nil {
		return err
	}
	for _, id := range importing {
		o.Logger.Warn("a realm is left out, since its import has not ended", "realm", id)
	}
	if len(heads) == 0 {
		return fmt.Errorf("the log (%s) holds no realm", log)
	}
	for _, id := range slices.Sorted(maps.Keys(heads)) {
		saved := SavedRealm{Realm: id, Position: heads[id].Position, Hash: heads[id].Hash}
		if err := w.save(ctx, store, saved); err != nil {
			return fmt.Errorf("realm %s: %w", id, err)
		}
		w.manifest.Realms = append(w.manifest.Realms, saved)
	}
	// The keys come after the log, so that they include every key that it uses.
	if w.Keys {
		if err := w.copyKeys(o.Keys); err != nil {
			return err
		}
	}
	return w.create(filepath.Join(w.Dir, manifestName), func(file io.Writer) error {
		return json.MarshalWrite(file, w.manifest, jsontext.Multiline(true))
	})
}

// save writes a realm's export, and then the personal keys that it needs.
func (w *backupWriter) save(ctx context.Context, store commands.Store, saved SavedRealm) error {
	needed := transfer.NeededKeys{}
	err := w.create(saved.file(w.Dir), func(file io.Writer) error { return w.export(ctx, store.Log, saved, needed, file) })
	if err != nil || len(needed) == 0 {
		return err
	}
	keys, err := store.Keys(ctx, saved.Realm, slices.Concat(slices.Collect(maps.Values(needed))...))
	if err != nil {
		return err
	}
	return w.create(saved.file(w.Dir)+transfer.KeysSuffix, func(file io.Writer) error { return transfer.WriteKeys(file, keys) })
}

func (w *backupWriter) copyKeys(from string) error {
	const advice = "give the server's --key-dir, or --without-keys"
	for _, name := range []string{keyfile.MasterName, keyfile.RootName} {
		if _, err := keyfile.Copy(name, from, w.Dir); errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("there is no %s; %s", filepath.Join(from, name), advice)
		} else if err != nil {
			return err
		}
		w.made = append(w.made, filepath.Join(w.Dir, name))
	}
	ring, err := keyfile.OpenMaster(w.Dir)
	for id := range w.masterKeys {
		if err == nil && id != "" && !ring.Has(id) {
			err = fmt.Errorf("%s lacks key %s, which the log was written with; %s", filepath.Join(from, keyfile.MasterName), id, advice)
		}
	}
	return err
}

// create durably writes a private file.
func (w *backupWriter) create(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	w.made = append(w.made, path)
	buffered := bufio.NewWriterSize(file, 256<<10)
	if err = write(buffered); err == nil {
		err = buffered.Flush()
	}
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	keyfile.SyncFolder(w.Dir)
	return nil
}

// export checks the chain as it copies, so that damage shows now and not at a restore.
func (w *backupWriter) export(ctx context.Context, log commands.Log, saved SavedRealm, needed transfer.NeededKeys, file io.Writer) error {
	var mark commit.Mark
	var line []byte
	for mark.Position < saved.Position {
		records, err := log.Read(ctx, saved.Realm, mark.Position, int(min(backupPage, saved.Position-mark.Position)))
		if err != nil {
			return err
		} else if len(records) == 0 {
			break
		}
		for _, record := range records {
			var c commit.Commit
			if record.Sum() != record.Hash || json.Unmarshal(record.Header, &c.Header) != nil {
				return commit.Damaged(record.Position, "its content does not match its hash")
			}
			if err := c.Follows(mark); err != nil {
				return err
			}
			if err := needed.Note(&c.Header, record); err != nil {
				return err
			}
			w.masterKeys[c.MasterKey] = true
			mark, line = record.Mark(), append(record.AppendLine(line[:0]), '\n')
			if _, err := file.Write(line); err != nil {
				return err
			}
		}
		w.Progress(saved.Realm, mark.Position, saved.Position)
	}
	if mark != saved.mark() {
		return commit.ErrDiverged
	}
	return nil
}
