package scenarios

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"starledger/cmd/e2e/ledgertest"
	"starledger/cmd/internal/node"
	"starledger/commands/transfer"
)

var record = flag.String("record-golden", "", "play the golden script, and write it to this folder of testdata/golden")

const goldenMasterKey = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f\n"

// unrecorded are the reads whose answers are not JSON, or are about a process
// rather than its history.
var unrecorded = []string{"feed", "export", "checkpoint", "metrics", "rebuild", "status", "personal-keys"}

// exchange is a request, and the answer that it must keep getting.
type exchange struct {
	Method string `json:"method"`
	Path   string `json:"path"`
	// Route is set for the one sample of each read.
	Route string `json:"route,omitzero"`
	// As is an API key other than the root key.
	As     string         `json:"as,omitzero"`
	Key    string         `json:"key,omitzero"`
	Body   string         `json:"body,omitzero"`
	Status int            `json:"status"`
	Answer jsontext.Value `json:"answer"`
}

func (e exchange) send(c ledgertest.Caller) ledgertest.Response {
	c.T.Helper()
	if e.As != "" {
		c = c.As(e.As)
	}
	return c.Do(e.Method, e.Path, e.Key, e.Body).Is(e.Status)
}

func goldenOptions(t testing.TB, setup ledgertest.Setup, game ledgertest.Game) node.Options {
	options := setup.Prepare(t).Options(t, game)
	must(t, os.WriteFile(filepath.Join(options.Data, "master.key"), []byte(goldenMasterKey), 0o600))
	return options
}

// recorder sends requests and keeps them.
type recorder struct {
	*ledgertest.Node
	setup     ledgertest.Setup
	exchanges []exchange
	samples   samples
	// reads wait for the end, since that is where they are repeated.
	reads                 []string
	serverKey, revokedKey string
}

// played returns a ledger on which the golden script has been played.
func played(t testing.TB, setup ledgertest.Setup) *recorder {
	r := &recorder{Node: ledgertest.Serve(t, goldenOptions(t, setup, goldenGame())), setup: setup, samples: newSamples()}
	playGolden(r)
	return r
}

func (r *recorder) keep(e exchange) gjson.Result {
	r.T.Helper()
	answer := e.send(r.Caller)
	e.Answer = jsontext.Value(answer.Body)
	r.exchanges = append(r.exchanges, e)
	return answer.Get("result")
}

func (r *recorder) command(status int, name, body string) gjson.Result {
	r.T.Helper()
	return r.keep(exchange{
		Method: "POST",
		Path:   "commands/" + name,
		Key:    fmt.Sprint("golden-", len(r.exchanges)),
		Body:   body,
		Status: status,
	})
}

func (r *recorder) send(name, body string, args ...any) gjson.Result {
	r.T.Helper()
	return r.command(200, name, fmt.Sprintf(body, args...))
}

func (r *recorder) refused(name, body string) { r.command(409, name, body) }

func (r *recorder) later(paths ...string) { r.reads = append(r.reads, paths...) }

// restore goes on in a new data folder, restored from an export of this one.
func (r *recorder) restore() {
	export, keys := r.Get("export").OK().Body, personalKeys(r.Caller)
	r.Stop()
	r.Options = goldenOptions(r.T, r.setup, nil)
	importExport(r.T, r.Options, []byte(export), keys, true)
	r.Restart()
}

func recordGolden(t testing.TB, dir string) {
	r := played(t, ledgertest.Embedded)
	for _, route := range readPaths() {
		if !slices.Contains(unrecorded, route) {
			r.keep(exchange{Method: "GET", Path: r.samples.fill(route), Route: route, Status: 200})
		}
	}
	for _, path := range r.reads {
		r.keep(exchange{Method: "GET", Path: path, As: r.serverKey, Status: 200})
	}
	failGolden(r)
	files := map[string][]byte{"log.jsonl": []byte(r.Get("export").OK().Body), "checkpoint.txt": []byte(r.Get("checkpoint").OK().Body)}
	files["log.jsonl"+transfer.KeysSuffix] = personalKeys(r.Caller)
	r.Stop()

	for _, e := range r.exchanges {
		line, err := json.Marshal(e)
		must(t, err)
		files["exchanges.jsonl"] = append(append(files["exchanges.jsonl"], line...), '\n')
	}
	var data, document bytes.Buffer
	archive, packer := zip.NewWriter(&data), gzip.NewWriter(&document)
	must(t, archive.AddFS(os.DirFS(r.Options.Data)))
	must(t, archive.Close())
	_, err := packer.Write([]byte(openAPI().Get("@ugly").Raw))
	must(t, err)
	must(t, packer.Close())
	files["data.zip"], files["openapi.json.gz"] = data.Bytes(), document.Bytes()
	must(t, os.MkdirAll(dir, 0o755))
	for name, content := range files {
		must(t, os.WriteFile(filepath.Join(dir, name), content, 0o644))
	}
}

// personalKeys returns the file that `starledger export` writes beside an export.
func personalKeys(c ledgertest.Caller) (file []byte) {
	for after, end := int64(0), position(c); after < end; {
		page := c.Get("personal-keys?after=%d", after).OK()
		for _, key := range page.Get("items").Array() {
			file = append(append(file, key.Raw...), '\n')
		}
		after = page.Get("reached").Int()
	}
	return file
}

// importExport does what `starledger import` does, as a restore or as a move.
func importExport(t testing.TB, options node.Options, export, keys []byte, restore bool) {
	must(t, tryImport(t, options, export, keys, restore))
}

func tryImport(t testing.TB, options node.Options, export, keys []byte, restore bool) error {
	options.Logger = slog.New(slog.DiscardHandler)
	im := &transfer.Import{
		Name: "the export", File: bytes.NewReader(export), Restore: restore, WithoutKeys: keys == nil, Progress: func(bool, int64) {},
	}
	path := filepath.Join(t.TempDir(), "keys")
	must(t, os.WriteFile(path, keys, 0o600))
	must(t, im.LoadKeys(path))
	return node.Import(t.Context(), options, im)
}
