package sqlite

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"starledger/aggregates/kernel/commit"
	"starledger/infra/storetest/logtest"
	"starledger/projections"
)

// bytesIn returns all files of a folder, end to end.
func bytesIn(t *testing.T, dir string) (all []byte) {
	paths, err := filepath.Glob(filepath.Join(dir, "*"))
	must(t, err)
	for _, path := range paths {
		content, err := os.ReadFile(path)
		must(t, err)
		all = append(all, content...)
	}
	return all
}

func TestNoByteOfAForgottenKeyIsLeft(t *testing.T) {
	dir := t.TempDir()
	log, err := OpenLog(filepath.Join(dir, "log.db"))
	must(t, err)
	defer func() { must(t, log.Close()) }()
	var head commit.Mark
	var keys []commit.PersonalKey
	for range 40 {
		records := logtest.Records(head, 1)
		for range 50 {
			keys = append(keys, logtest.Key(fmt.Sprint("p", len(keys)%2), len(keys)))
		}
		records[0].Keys = keys[len(keys)-50:]
		must(t, log.Append(t.Context(), "main", head, records))
		head = records[0].Mark()
	}
	must(t, log.Forget(t.Context(), "main", []string{"p0"}))
	stored := bytesIn(t, dir)
	for _, key := range keys {
		if found := bytes.Contains(stored, key.Secret); found != (key.Player == "p1") {
			t.Fatalf("key %s of %s is in the files: %t", key.ID, key.Player, found)
		}
	}
}

// namedViews returns views with rows of mixed sizes, which were written and changed in a
// random order. Every third has a name that starts with "gone".
func namedViews(t *testing.T, dir string) projections.Database {
	views, err := OpenViews(dir)
	must(t, err)
	db, err := views.Open("main")
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	table := projections.NewTable("names", "player bigint, name text", "on conflict (player) do update set name = excluded.name")
	dice := rand.New(rand.NewPCG(1, 2))
	must(t, db.Write(t.Context(), func(tx projections.Tx) error {
		must(t, tx.Exec(t.Context(), "create table names (player bigint primary key, name text) /*clustered*/"))
		must(t, tx.Exec(t.Context(), "create index names_in_order on names (name)"))
		for range 4000 {
			player := dice.Int64N(3000)
			name := []string{"gone", "kept", "kept"}[player%3] + strings.Repeat("x", dice.IntN(90))
			must(t, tx.Put(t.Context(), table, []any{player, name}))
		}
		return nil
	}))
	return db
}

func eraseNames(t *testing.T, db projections.Database) {
	must(t, db.Write(t.Context(), func(tx projections.Tx) error {
		must(t, tx.Exec(t.Context(), "update names set name = null where player % 3 = 0"))
		return tx.Scrub(t.Context(), "names")
	}))
}

func TestNoByteOfAScrubbedValueIsLeft(t *testing.T) {
	dir := t.TempDir()
	eraseNames(t, namedViews(t, dir))
	if stored := bytesIn(t, dir); bytes.Contains(stored, []byte("gone")) || !bytes.Contains(stored, []byte("kept")) {
		t.Errorf("the files have %d erased names, and %d others", bytes.Count(stored, []byte("gone")), bytes.Count(stored, []byte("kept")))
	}
}

func TestAScrubThatACrashLeftInTheWALIsFinishedAtTheNextOpen(t *testing.T) {
	dir, crashed := t.TempDir(), t.TempDir()
	db := namedViews(t, dir)
	// As if the process died before it had emptied the WAL.
	db.(database).file.triedDrain = time.Now()
	eraseNames(t, db)
	must(t, os.CopyFS(crashed, os.DirFS(dir)))
	if !bytes.Contains(bytesIn(t, crashed), []byte("gone")) {
		t.Fatal("the crash left nothing to finish")
	}
	views, err := OpenViews(crashed)
	must(t, err)
	reopened, err := views.Open("main")
	must(t, err)
	defer func() { must(t, reopened.Close()) }()
	if bytes.Contains(bytesIn(t, crashed), []byte("gone")) {
		t.Error("the files still have an erased name")
	}
}
