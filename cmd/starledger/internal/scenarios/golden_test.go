package scenarios

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"starledger/aggregates/commit"
	"starledger/aggregates/realm"
	"starledger/cmd/starledger/internal/ledger"
	"starledger/cmd/starledger/internal/ledgertest"
	"starledger/infra/sqlite"
)

// Each folder of testdata/golden holds a log that some build wrote, with requests
// and what they were answered. A folder is never changed once it is released: a
// new format or event gets a new folder.
var record = flag.String("record-golden", "", "play the golden script, and write it to this new folder of testdata/golden")

const goldenMasterKey = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f\n"

// exchange is a request, and the answer that it must keep getting.
type exchange struct {
	Method string         `json:"method"`
	Path   string         `json:"path"`
	Key    string         `json:"key,omitzero"`
	Body   string         `json:"body,omitzero"`
	Status int            `json:"status"`
	Answer jsontext.Value `json:"answer"`
}

func goldenOptions(t *testing.T, game ledgertest.Game) ledger.Options {
	options := embedded(t).stores.Options(t, game)
	must(t, os.WriteFile(filepath.Join(options.Data, "master.key"), []byte(goldenMasterKey), 0o600))
	return options
}

// recorder sends requests and keeps them.
type recorder struct {
	*ledgertest.Node
	exchanges []exchange
}

func (r *recorder) keep(e exchange) ledgertest.Response {
	answer := r.Do(e.Method, e.Path, e.Key, e.Body)
	if answer.Status != 409 {
		answer.OK()
	}
	e.Status, e.Answer = answer.Status, jsontext.Value(answer.Body)
	r.exchanges = append(r.exchanges, e)
	return answer
}

func (r *recorder) send(name, body string, args ...any) gjson.Result {
	key := fmt.Sprint("golden-", len(r.exchanges))
	return r.keep(exchange{Method: "POST", Path: "commands/" + name, Key: key, Body: fmt.Sprintf(body, args...)}).Get("result")
}

func (r *recorder) read(paths ...string) {
	for _, path := range paths {
		r.keep(exchange{Method: "GET", Path: path})
	}
}

func recordGolden(t *testing.T, dir string) {
	r := &recorder{Node: ledgertest.Serve(t, goldenOptions(t, goldenGame()))}
	playGolden(r)
	r.Stop()
	log, err := sqlite.OpenLog(filepath.Join(r.Options.Data, "log.db"))
	must(t, err)
	records, err := log.Read(t.Context(), "main", 0, 1000)
	must(t, err)
	must(t, log.Close())
	var lines, exchanges []byte
	for _, record := range records {
		lines = append(record.AppendLine(lines), '\n')
	}
	for _, e := range r.exchanges {
		line, err := json.Marshal(e)
		must(t, err)
		exchanges = append(append(exchanges, line...), '\n')
	}
	must(t, os.MkdirAll(filepath.Dir(dir), 0o755))
	must(t, os.Mkdir(dir, 0o755))
	must(t, os.WriteFile(filepath.Join(dir, "log.jsonl"), lines, 0o644))
	must(t, os.WriteFile(filepath.Join(dir, "exchanges.jsonl"), exchanges, 0o644))
}

func TestGoldenLogsStillOpenAndAnswer(t *testing.T) {
	if *record != "" {
		recordGolden(t, filepath.Join("testdata", "golden", *record))
	}
	dirs, err := filepath.Glob("testdata/golden/*")
	must(t, err)
	seen := map[string]bool{}
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			options := goldenOptions(t, nil)
			restoreGolden(t, dir, options.Data, seen)
			l := ledgertest.Serve(t, options)
			exchanges, err := os.ReadFile(filepath.Join(dir, "exchanges.jsonl"))
			must(t, err)
			for line := range bytes.Lines(exchanges) {
				var e exchange
				must(t, json.Unmarshal(line, &e))
				answer := l.Do(e.Method, e.Path, e.Key, e.Body).Is(e.Status)
				if lost := lostField(gjson.ParseBytes(e.Answer), gjson.Parse(answer.Body)); lost != "" || answer.Replayed() != (e.Key != "") {
					t.Errorf("%s differs (replayed: %t) in %s", lost, answer.Replayed(), answer)
				}
			}
		})
	}
	for _, event := range realm.Events {
		if !seen[event.EventType()] {
			t.Errorf("no golden log has %s; add it to playGolden, and record a new folder with -record-golden", event.EventType())
		}
	}
}

func restoreGolden(t *testing.T, dir, data string, seen map[string]bool) {
	lines, err := os.ReadFile(filepath.Join(dir, "log.jsonl"))
	must(t, err)
	log, err := sqlite.OpenLog(filepath.Join(data, "log.db"))
	must(t, err)
	var mark commit.Mark
	for line := range bytes.Lines(lines) {
		record, err := commit.ParseLine(mark.Position+1, line)
		must(t, err)
		must(t, log.Append(t.Context(), "main", mark, []commit.Record{record}))
		mark = record.Mark()
		for _, event := range record.Events {
			seen[event.Type] = true
		}
	}
	must(t, log.Close())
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
		if lost = lostField(value, now.Get(gjson.Escape(key.String()))); lost != "" {
			return strings.TrimSpace(key.String() + " " + lost)
		}
	}
	return ""
}
