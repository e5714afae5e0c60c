package scenarios

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"starledger/aggregates/kernel/checkpoint"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/realm"
	"starledger/cmd/e2e/ledgertest"
	"starledger/cmd/internal/node"
	"starledger/commands"
	"starledger/commands/catalogue"
	"starledger/projections/audit"
)

var _ = scenario(anErasureLeavesNoByteBehind, anErasureThatACrashCutShortIsFinishedOnEveryNode)

const eraseMal = `{"player":"mal","reason":"Ticket 1"}`

func anErasureLeavesNoByteBehind(w world) {
	s := w.planted()
	before, signed := s.Get("export").OK().Body, s.Get("checkpoint").OK().Body
	s.clean("the export, even before the erasure", places{"export": []byte(before)})
	// The searches can find each kind of marker, and readers get them as ever.
	shown := s.shown()
	for _, marker := range s.markers[:6] {
		if len(places{"": shown["the feed"]}.with(marker)) == 0 || len(places{"": shown["commits?limit=1000"]}.with(marker)) == 0 {
			w.Errorf("the feed or the log's read lacks %q", marker)
		}
	}
	if stored := s.stored(); len(stored.with(inventory)) == 0 || len(stored.with(s.markers[6:]...)) == 0 {
		w.Fatal("the stores do not show the inventory, or the keys")
	}
	// Compression hides these from a search of the files: hex digits are packed, and a repeat is a reference.
	for _, inLog := range []string{gjson.Get(before, "hash").Str, `"command":"store-snapshot"`, `"key":"planted-3"`} {
		if len(s.stored().with(inLog)) == 0 {
			w.Fatalf("the search of the stores is blind to %q in the log", inLog)
		}
	}

	s.Send("erase-player", eraseMal).OK().Has("result.commits_in_clear", "0", "result.merged", `["alt"]`)
	s.clean("stored when the answer came", s.stored())
	s.clean("shown", s.shown())
	s.Player("mal").Has("name", "null", "standing", `"erased"`, "stars", "70")
	s.Send("player-joined", `{"player":"mal","server":"hub","name":%q}`, newName).Refused("player_erased")
	s.Get("flags").OK().Has("items.0.address", `""`)

	s.Do("POST", "rebuild", "", "").Is(202)
	ledgertest.Eventually(w, "the views are rebuilt", func() bool { return s.Get("rebuild").Get("state").Str == "done" })
	s.clean("shown after a rebuild", s.shown())
	s.clean("stored after a rebuild", s.stored())

	backup := s.backup()
	s.clean("a backup", places{}.addFolder(w, backup))
	after := s.Get("export").OK().Body
	checkpoints, err := checkpoint.Read(strings.NewReader(signed))
	must(w, err)
	auditor := audit.New(audit.Options{Checkpoints: checkpoints})
	_, err = auditor.Verify(w.Context(), strings.NewReader(after))
	must(w, errors.Join(err, auditor.Close()))

	restored := w.stores.Options(w.T, nil)
	restored.Keys, restored.Logger = restored.Data, slog.New(slog.DiscardHandler)
	_, err = node.Restore(w.Context(), restored, backup, func(string, bool, int64) {})
	must(w, err)
	again := ledgertest.Serve(w.T, restored)
	again.Player("kim").Has("name", `"`+keptName+`"`)
	again.Player("mal").Has("name", "null")
}

// crashAfterErasing leaves the stores of a stopped ledger as a writer would that died right
// after the commit of an erasure.
func (s *marked) crashAfterErasing() {
	must(s.world, node.WithLog(s.Options, func(store commands.Store) error {
		var state realm.State
		for {
			records, err := store.Log.Read(s.Context(), node.MainRealm, state.Mark.Position, 100)
			must(s.world, err)
			if len(records) == 0 {
				break
			}
			for _, record := range records {
				c, err := realm.Open(record)
				must(s.world, err)
				must(s.world, state.Apply(c))
			}
		}
		request, err := catalogue.Find("erase-player").Parse("cut short", []byte(eraseMal))
		must(s.world, err)
		outcome, err := request.Decide(&state, realm.Moment{Now: state.At})
		must(s.world, err)
		header := commit.Header{Format: state.Format, At: state.At, Command: "erase-player", Sender: commit.SenderRoot, Rules: 1, Key: request.Key}
		_, record, err := commit.Seal(state.Mark, header, outcome.Events)
		must(s.world, err)
		return store.Log.Append(s.Context(), node.MainRealm, state.Mark, []commit.Record{record})
	}))
}

func anErasureThatACrashCutShortIsFinishedOnEveryNode(w world) {
	s := w.planted()
	var others []*ledgertest.Node
	if w.stores.Log != ledgertest.SQLite {
		options := s.Options
		options.Data, options.Keys = w.TempDir(), s.Options.Data
		others = append(others, ledgertest.Serve(w.T, options))
		others[0].Player("mal").Has("name", `"`+newName+`"`)
		others[0].Stop()
	}
	s.Stop()
	s.crashAfterErasing()
	s.clean("a backup before the restart", places{}.addFolder(w, s.backup()))

	s.Restart()
	s.clean("shown at once", s.shown())
	ledgertest.Eventually(w, "the erasure is finished", func() bool { return len(s.stored().with(s.markers...)) == 0 })
	for _, other := range others {
		isClean := func() bool { return len(places{}.addFolder(w, other.Options.Data).with(s.markers...)) == 0 }
		if isClean() {
			w.Fatal("the other node had nothing to erase")
		}
		other.Restart()
		other.Player("mal").Has("name", "null")
		ledgertest.Eventually(w, "the other node has finished it", isClean)
	}
}

func TestAnOlderFileOfKeysBringsNoErasedPlayerBack(t *testing.T) {
	w := embedded(t)
	s := w.planted()
	keys := personalKeys(s.Caller)
	s.Send("erase-player", eraseMal).OK()
	moved := w.stores.Options(t, nil)
	moved.Keys = s.Options.Data
	importExport(t, moved, []byte(s.Get("export").OK().Body), keys, false)
	s.clean("the new log", places{}.addFolder(w, moved.Data))
	ledgertest.Serve(t, moved).Player("kim").Has("name", `"`+keptName+`"`)
}

func TestARequestIsRecognisedByItsPersonalDataUntilThatIsErased(t *testing.T) {
	l := embedded(t).serve(small)
	join := func(key, name string) ledgertest.Response {
		return l.SendKeyed(key, "player-joined", `{"player":"mal","server":"hub","name":%q}`, name)
	}
	fingerprintOf := func(answer ledgertest.Response) string {
		return l.Get("export?after=%d", answer.OK().Get("position").Int()-1).Get("header.fingerprint").Str
	}
	if a, b := fingerprintOf(join("a", "Ann")), fingerprintOf(join("b", "Bea")); a != b || a == "" {
		t.Errorf("a name could be guessed from the fingerprints %q and %q", a, b)
	}
	l.Restart()
	join("a", "Bea").Fails(422, "key_reused")
	l.SendKeyed("a", "player-joined", `{"player":"mal","server":"hub"}`).Fails(422, "key_reused")
	l.Send("erase-player", eraseMal).OK()
	// The right name and a wrong one now fare alike.
	if !join("a", "Ann").OK().Replayed() || !join("a", "Bea").OK().Replayed() {
		t.Error("a request of an erased player is no longer replayed")
	}
	l.SendKeyed("a", "player-joined", `{"player":"mal","server":"other","name":"Ann"}`).Fails(422, "key_reused")
}

func TestWhatTheFirstFormatHasInClearIsHiddenAndCounted(t *testing.T) {
	s := &marked{world: embedded(t), markers: []string{oldName, newName, inventory}}
	s.Node = ledgertest.Serve(t, firstRelease.unpacked(t))
	s.keyed("register-player", `{"player":"mal","name":%q}`, oldName)
	s.keyed("player-joined", `{"player":"mal","server":"hub","name":%q,"ip":"203.0.113.99"}`, newName)
	s.markers = append(s.markers, s.Get("commits?limit=1").Get(`items.0.events.#(type=="AddressSeen.v1").data.address`).Str)
	s.Order("freeze", "mal", "").OK()
	s.keyed("store-snapshot", `{"player":"mal","server":"hub","data":%q}`, inventory)
	s.keyed("player-left", `{"player":"mal","server":"hub","cause":"quit"}`).Has("result.commands.0", `"warn `+newName+`"`)
	s.keyed("player-joined", `{"player":"mal","server":"hub"}`).Has("result.snapshots.#", "1")
	s.Get("status").OK().Has("format", "1")
	s.Get("commits?id=%s", oldName).OK().Has("items.#", "1")
	s.shown() // This fills the feed's cache.

	erased := s.Send("erase-player", eraseMal).OK()
	holding := 0
	for line := range strings.Lines(s.Get("export").OK().Body) {
		holding += min(1, len(places{"": []byte(line)}.with(s.markers...)))
	}
	erased.Has("result.commits_in_clear", "5", "result.commits_in_clear", fmt.Sprint(holding))
	must(t, verify(t, []byte(s.Get("export").Body)))
	for range 2 {
		shown := s.shown()
		delete(shown, "export")
		s.clean("shown", shown)
		s.Get("commits?id=%s", oldName).OK().Has("items.#", "0")
		s.clean("the caches", places{}.addFolder(s.world, filepath.Join(s.Options.Data, "views")).
			addFolder(s.world, filepath.Join(s.Options.Data, "snapshots")))
		s.Stop()
		removeCaches(t, s.Node)
		s.Restart()
		ledgertest.Eventually(t, "there is a snapshot", func() bool {
			_, err := os.Stat(filepath.Join(s.Options.Data, "snapshots", "realm-main.snapshot"))
			return err == nil
		})
	}
}
