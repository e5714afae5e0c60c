package scenarios

import (
	"bytes"
	"database/sql"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"starledger/cmd/e2e/ledgertest"
)

var _ = scenario(theCachesCanBeDeleted)

// history plays a little of everything, and returns a function that reads it all back.
func history(l *ledgertest.Node) (reads func() string) {
	l.Register("ann", "bob")
	l.SendKeyed("gift", "grant", `{"player":"ann","stars":50,"cards":[1,1,1],"reason":"r"}`).OK()
	l.NewKey("server")
	won := l.StartDuel("ann", 1)
	l.Finish(won, "B")
	open := l.StartDuel("bob", 2)
	l.Publish(limited("id: daily, window: day, measure: stars, max: 9").WithStarter())
	return func() (all string) {
		for _, path := range []string{
			"players/ann", "players/bob", "players/ann/cards", "players/ann/movements",
			"players/ann/limits", "rules", "rules?version=1", "keys",
			"players/ann/odds?opponent=1&rank=B&axis=POW", "draws/" + won.Get("result.duel").Str, "draws/" + open.Get("result.duel").Str,
		} {
			all += l.Get(path).OK().Body
		}
		return all + l.SendKeyed("gift", "grant", `{"player":"ann","stars":50,"cards":[1,1,1],"reason":"r"}`).OK().Body
	}
}

func theCachesCanBeDeleted(w world) {
	l := w.serve(small.WithStarter())
	reads := history(l)
	before := reads()
	l.Stop()
	removeCaches(w.T, l)
	if w.stores.Views == ledgertest.Postgres {
		_, l.Options.Views = w.stores.URLs(w.T)
	}
	l.Restart()
	if after := reads(); after != before {
		w.Errorf("before: %s\nafter: %s", before, after)
	}
	l.Win("ann", 1, "S")
	l.Win("ann", 1, "S").Has("result.stars", "1")
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestDamagedCachesAreRebuilt(t *testing.T) {
	l := embedded(t).serve(small.WithStarter())
	reads := history(l)
	before := reads()
	for name, damage := range map[string]func([]byte) []byte{
		"emptied":     func([]byte) []byte { return nil },
		"cut":         func(content []byte) []byte { return content[:len(content)/2] },
		"overwritten": func(content []byte) []byte { return bytes.Repeat([]byte("junk"), len(content)/4) },
	} {
		l.Stop()
		for _, file := range []string{"snapshots/realm-main.snapshot", "index/realm-main.db", "views/realm-main.db"} {
			path := filepath.Join(l.Options.Data, file)
			content, err := os.ReadFile(path)
			must(t, err)
			must(t, os.WriteFile(path, damage(content), 0o600))
		}
		l.Restart()
		if after := reads(); after != before {
			t.Errorf("%s caches: before: %s\nafter: %s", name, before, after)
		}
	}
}

func TestARestoredLogIsNoticed(t *testing.T) {
	l := embedded(t).serve(small)
	l.Register("ann")
	l.Stop()
	log := filepath.Join(l.Options.Data, "log.db")
	backup, err := os.ReadFile(log)
	must(t, err)
	l.Restart()
	const grant = `{"player":"ann","stars":5,"reason":"r"}`
	l.SendKeyed("lost", "grant", grant).OK()
	l.Grant("ann", 100)
	l.Get("players/ann").Has("stars", "105")
	l.Stop()

	must(t, os.WriteFile(log, backup, 0o600))
	l.Restart()
	l.Get("players/ann").Has("stars", "0")
	if l.SendKeyed("lost", "grant", grant).OK().Has("result.balance", "5").Replayed() {
		t.Error("a key from the lost tail was replayed")
	}
	for _, cache := range []string{"snapshot is not usable", "key index is from another log", "views are from another log"} {
		if !strings.Contains(l.Logs.String(), cache) {
			t.Errorf("no log line says %q", cache)
		}
	}
}

func refusesToStart(t *testing.T, l *ledgertest.Node, mention string) {
	t.Helper()
	l.Stop()
	if err := l.TryStart(); err == nil || !strings.Contains(err.Error(), mention) {
		t.Fatalf("the start gave %v, want an error that mentions %q", err, mention)
	}
}

func TestAnEditedLogIsRefusedAtItsPosition(t *testing.T) {
	l := embedded(t).serve(small)
	l.Register("ann")
	l.Grant("ann", 5)
	line := l.Get("export?after=2&until=3").OK().Body
	l.Stop()
	db, err := sql.Open("sqlite", filepath.Join(l.Options.Data, "log.db"))
	must(t, err)
	_, err = db.Exec(`update "realm-main" set line = replace(?, '"stars":5', '"stars":9') where position = 3`, line)
	must(t, err)
	must(t, db.Close())
	removeCaches(t, l)
	refusesToStart(t, l, "commit 3 cannot be used: its content does not match its hash")
}

func TestARealmOpensOnlyAsWhatItWasCreatedAs(t *testing.T) {
	l := embedded(t).serve(small)
	clock := l.Options.TestClock
	l.Options.TestClock = nil
	refusesToStart(t, l, "is a test realm")
	l.Options.Data = t.TempDir()
	l.Restart()
	l.Options.TestClock = clock
	refusesToStart(t, l, "is a real realm")
}

func TestALogNeedsItsMasterKeys(t *testing.T) {
	l := embedded(t).serve(small)
	l.Register("ann")
	started := l.SendKeyed("k", "start-duel", `{"player":"ann","opponent":1,"kind":"free"}`).OK()
	path := filepath.Join(l.Options.Data, "master.key")
	old, err := os.ReadFile(path)
	must(t, err)
	must(t, os.Remove(path))
	refusesToStart(t, l, "master.key is missing")
	next := []byte(strings.Repeat("ab", 32) + "\n")
	must(t, os.WriteFile(path, next, 0o600))
	refusesToStart(t, l, "needs master key")

	// With both in the ring, what the old key began is still good.
	must(t, os.WriteFile(path, append(old, next...), 0o600))
	l.Restart()
	world{T: t}.sameAnswer(started, l.SendKeyed("k", "start-duel", `{"player":"ann","opponent":1,"kind":"free"}`))
	l.Finish(started, "S")
	l.CheckDraw(started.Get("result.duel").Str)
}

func TestNoFileHoldsAnAPIKeyOrAnOpenSecret(t *testing.T) {
	l := embedded(t).serve(small)
	key := l.NewKey("server").Key
	l.Register("ann")
	started := l.StartDuel("ann", 1)
	l.Get("players/ann").OK()
	l.Stop()
	stored := l.Logs.String()
	must(t, filepath.WalkDir(l.Options.Data, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			content, readErr := os.ReadFile(path)
			stored, err = stored+string(content), readErr
		}
		return err
	}))
	l.Restart()
	secret := l.Finish(started, "S").Get("result.secret").Str
	if !strings.Contains(stored, started.Get("result.commitment").Str) {
		t.Fatal("the files do not even show the commitment")
	}
	if strings.Contains(stored, secret) || strings.Contains(stored, key[len(key)-64:]) {
		t.Error("a secret or a key was stored readable")
	}
}
