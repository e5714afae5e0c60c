package scenarios

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"

	"starledger/aggregates/realm"
	"starledger/cmd/e2e/ledgertest"
	"starledger/cmd/internal/node"
	"starledger/commands/catalogue"
	"starledger/commands/transfer"
)

// golden is a folder of testdata/golden. It holds what some build wrote: a data
// folder, its export and checkpoint, requests with their answers, the OpenAPI
// document and the command line. A folder is never changed once it is released: a
// new format, event, command or read gets a new folder. docs/guarantees.md says how
// to record one.
type golden string

// recording is done by whichever test first asks for the folders.
var recording sync.Once

func goldens(t testing.TB) (all []golden) {
	if *record != "" {
		recording.Do(func() { recordGolden(t, filepath.Join("testdata", "golden", *record)) })
	}
	dirs, err := filepath.Glob("testdata/golden/*")
	if err != nil || len(dirs) == 0 {
		t.Fatalf("there is no golden folder: %v", err)
	}
	for _, dir := range dirs {
		all = append(all, golden(dir))
	}
	return all
}

func (g golden) file(t testing.TB, name string) []byte {
	content, err := os.ReadFile(filepath.Join(string(g), name))
	must(t, err)
	return content
}

func (g golden) exchanges(t testing.TB) (all []exchange) {
	for line := range bytes.Lines(g.file(t, "exchanges.jsonl")) {
		var e exchange
		must(t, json.Unmarshal(line, &e))
		all = append(all, e)
	}
	return all
}

// unpacked returns the options of a ledger on a copy of the data folder.
func (g golden) unpacked(t testing.TB) node.Options {
	options, data := ledgertest.Embedded.Prepare(t).Options(t, nil), g.file(t, "data.zip")
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	must(t, err)
	must(t, os.CopyFS(options.Data, archive))
	for _, name := range []string{"master.key", "root.key"} {
		must(t, os.Chmod(filepath.Join(options.Data, name), 0o600))
	}
	return options
}

// imported returns the options of a ledger into which the export was imported.
func (g golden) imported(t testing.TB) node.Options {
	options := goldenOptions(t, ledgertest.Embedded, nil)
	keys, _ := os.ReadFile(filepath.Join(string(g), "log.jsonl"+transfer.KeysSuffix)) // The first format has none.
	importExport(t, options, g.file(t, "log.jsonl"), keys, false)
	return options
}

func TestGoldenLedgersStillOpenAndAnswer(t *testing.T) {
	for _, g := range goldens(t) {
		t.Run(filepath.Base(string(g))+"/data-folder", func(t *testing.T) { g.check(t, g.unpacked(t)) })
		t.Run(filepath.Base(string(g))+"/export", func(t *testing.T) { g.check(t, g.imported(t)) })
	}
}

func (g golden) check(t *testing.T, options node.Options) {
	l := ledgertest.Serve(t, options)
	for _, e := range g.exchanges(t) {
		answer, old := e.send(l.Caller), gjson.ParseBytes(e.Answer)
		recorded := e.Key != "" && old.Get("position").Exists()
		if e.Status != 200 && !recorded {
			// The words of an error may change.
			old = old.Get("{status,code}")
		}
		if lost := lostField(old, gjson.Parse(answer.Body)); lost != "" || answer.Replayed() != recorded {
			t.Errorf("%s differs (replayed: %t) in %s\nit was %.2000s", lost, answer.Replayed(), answer, old.Raw)
		}
	}
	l.Grant("ann", 1)
	if !strings.HasPrefix(l.Get("export").OK().Body, string(g.file(t, "log.jsonl"))) {
		t.Error("the export no longer starts with the same bytes")
	}
}

func TestGoldenFoldersHaveEveryEventCommandAndRead(t *testing.T) {
	seen := map[string]bool{}
	for _, g := range goldens(t) {
		for line := range bytes.Lines(g.file(t, "log.jsonl")) {
			for _, event := range gjson.GetBytes(line, "events.#.type").Array() {
				seen[event.Str] = true
			}
		}
		for _, e := range g.exchanges(t) {
			if e.Status == 200 {
				seen[e.Path], seen[e.Route] = true, true
			}
		}
	}
	wanted := readPaths()
	for _, event := range realm.Events {
		wanted = append(wanted, event.EventType())
	}
	for _, command := range catalogue.Commands {
		wanted = append(wanted, "commands/"+command.Name)
	}
	if missing := slices.DeleteFunc(wanted, func(name string) bool {
		return seen[name] || slices.Contains(unrecorded, name)
	}); len(missing) > 0 {
		t.Errorf("no golden folder has %v; "+
			"have playGolden make each event and send each command, and record a folder with -record-golden", missing)
	}
}

// lostField returns the path of a value that an answer no longer has. An answer
// may gain fields.
func lostField(old, now gjson.Result) (lost string) {
	if old.Type != gjson.JSON || now.Type != gjson.JSON {
		if old.Type != now.Type || old.String() != now.String() || !now.Exists() {
			return "the value"
		}
		return ""
	}
	if old.IsArray() && len(old.Array()) != len(now.Array()) {
		return "the length"
	}
	for key, value := range old.ForEach {
		if key.Str == "last_used_at" {
			// It tells of the requests since, and is in no log.
			continue
		}
		lost = lostField(value, now.Get(gjson.Escape(key.String())))
		if lost != "" {
			return strings.TrimSpace(key.String() + " " + lost)
		}
	}
	return ""
}
