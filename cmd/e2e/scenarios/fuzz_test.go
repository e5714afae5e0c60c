package scenarios

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/export"
	"starledger/aggregates/personal"
	"starledger/aggregates/realm"
	"starledger/cmd/e2e/ledgertest"
	"starledger/commands/catalogue"
	"starledger/commands/playtest"
	"starledger/infra/keyfile"
	"starledger/projections/audit"
)

// oddValues seed the fuzzer with what changing bytes would take long to find.
var oddValues = []string{
	`null`, `0`, `-1`, `1.5`, `1e400`, `1000000000`, `9223372036854775807`, `true`, `""`, `" "`, `"\u0000"`,
	`"bob"`, `"cy"`, `"nobody"`, `"2562047h"`, `"0s"`,
	`"0001-01-01T00:00:00Z"`, `"9999-12-31T23:59:59-23:59"`, `[]`, `[[],[]]`, `[{},{}]`, `[null,null]`, `["ann","ann"]`, `{}`,
	`"gold"`, `"stars"`, `"cards"`, `"EX1_001"`, `"quest"`, `"exchange-1"`, `1000000`, `9007199254740991`, `9007199254740992`,
	`{"gold":0}`, `{"":1}`, `{"stars":1,"gems":1}`, `[8,8,8]`, `["EX1_001","8"]`, `{"gold":9007199254740991}`, `"ref:order-1"`, `"order-1"`,
}

// withValue replaces the nth value inside a JSON text. A replacement that is not JSON
// becomes a string, and an empty one changes nothing.
func withValue(text []byte, n uint8, value string) []byte {
	var values []gjson.Result
	var collect func(gjson.Result)
	collect = func(outer gjson.Result) {
		for _, inner := range outer.ForEach {
			values = append(values, inner)
			if inner.Type == gjson.JSON {
				collect(inner)
			}
		}
	}
	if value == "" || !jsontext.Value(text).IsValid() || text[0] != '{' {
		return text
	}
	collect(gjson.ParseBytes(text))
	if len(values) == 0 {
		return text
	}
	replacement, old := []byte(value), values[int(n)%len(values)]
	if !jsontext.Value(value).IsValid() {
		replacement, _ = jsontext.AppendQuote(nil, value) // It mends broken UTF-8.
	}
	return slices.Concat(text[:old.Index], replacement, text[old.Index+len(old.Raw):])
}

// prefix is a golden log up to some commit.
type prefix struct {
	state   *realm.State
	commits []*commit.Commit
	export  []byte
	// next is the commit that follows.
	next commit.Record
}

func (h prefix) history() *playtest.History {
	history := &playtest.History{}
	for _, c := range h.commits {
		history.Add(c)
	}
	return history
}

// prefixes returns what came before each commit.
func (g golden) prefixes(t testing.TB) (all []prefix) {
	h := prefix{state: &realm.State{}}
	for reader := export.NewReader(bytes.NewReader(g.file(t, "log.jsonl"))); ; {
		record, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return all
		}
		must(t, err)
		all = append(all, prefix{state: h.state.Clone(), commits: h.commits, export: slices.Clip(h.export), next: record})
		c, err := realm.Open(record)
		must(t, err)
		must(t, h.state.Apply(c))
		h.commits, h.export = append(h.commits, c), append(record.AppendLine(h.export), '\n')
	}
}

func latestGolden(t testing.TB) golden { return slices.Max(goldens(t)) }

// FuzzCommands sends any body as any command, in each state of the golden script. A
// body is malformed, or it has a commit that reads back, folds and passes the audit.
func FuzzCommands(f *testing.F) {
	g := latestGolden(f)
	secrets, err := keyfile.OpenMaster(goldenOptions(f, ledgertest.Embedded, nil).Data)
	must(f, err)
	all, states := g.prefixes(f), []prefix{}
	for i, e := range g.exchanges(f) {
		if position := gjson.GetBytes(e.Answer, "position").Int(); e.Key != "" && position > 0 {
			command := slices.Index(catalogue.Commands, catalogue.Find(strings.TrimPrefix(e.Path, "commands/")))
			f.Add(uint8(len(states)), uint8(command), []byte(e.Body), uint8(0), "")
			f.Add(uint8(len(states)), uint8(command), []byte(e.Body), uint8(i), oddValues[i%len(oddValues)])
			states = append(states, all[position-1])
		}
	}
	f.Fuzz(func(t *testing.T, state, command uint8, body []byte, n uint8, value string) {
		states[int(state)%len(states)].decide(t, secrets, catalogue.Commands[int(command)%len(catalogue.Commands)],
			withValue(body, n, value))
	})
}

func (h prefix) decide(t *testing.T, secrets realm.Secrets, command *catalogue.Command, body []byte) {
	history := h.history()
	request, err := command.Parse("fuzz", body)
	if err == nil {
		err = request.Prepare(t.Context(), history.With(&h.state.Facts))
	}
	if _, malformed := errors.AsType[*catalogue.Malformed](err); malformed {
		return
	}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("%s %s after commit %d: %v", command.Name, body, len(h.commits), err)
		}
	}
	check(err)
	state := h.state.Clone()
	outcome, err := request.Decide(state, realm.Moment{
		Now:     state.At,
		NewID:   uuid.NewString,
		Secrets: secrets,
		Past:    history.Past(request.Subject()),
	})
	header := commit.Header{
		Format: commit.Format,
		At:     state.At, Command: command.Name, Sender: commit.SenderRoot, Rules: cmp.Or(outcome.Rules, state.Rulebook.Current().Version),
		Key: request.Key, Fingerprint: strings.Repeat("0", 32), MasterKey: secrets.Current(),
	}
	if refusal, refused := errors.AsType[*commit.Refusal](err); refused {
		outcome.Events = []commit.Event{refusal}
		if !slices.Contains(command.Refusals, refusal.Code) {
			check(fmt.Errorf("the catalogue does not list the refusal %s", refusal.Code))
		}
	} else {
		check(err)
		header.Result, err = outcome.StoredResult(state)
		check(err)
	}
	c, record, err := personal.NewSealer(rand.Reader).Seal(&state.Erasures, state.Mark, header, outcome.Events, personal.Request{})
	check(err)
	if record.Size() <= commit.MaxBytes {
		check(state.Apply(c))
		check(verify(t, record.AppendLine(h.export)))
	}
}

func verify(t *testing.T, log []byte) error {
	a := audit.New(audit.Options{})
	_, err := a.Verify(t.Context(), bytes.NewReader(log))
	must(t, a.Close())
	return err
}

// FuzzExports gives verify and import a golden log whose last line is anything. If that
// is a commit it gets the right hash, as a forger would give it. Neither may crash, and
// what verifies must import.
func FuzzExports(f *testing.F) {
	all := latestGolden(f).prefixes(f)
	for i, h := range all {
		f.Add(uint8(i), h.next.AppendLine(nil), uint8(11+i%9), oddValues[i%len(oddValues)])
	}
	f.Add(uint8(0), []byte("\xff\xfe{\x00"), uint8(0), "")
	f.Add(uint8(1), bytes.Repeat([]byte(`{"header":`), 500), uint8(0), "")
	f.Fuzz(func(t *testing.T, step uint8, line []byte, n uint8, value string) {
		h := all[int(step)%len(all)]
		line = withValue(line, n, value)
		if record, err := commit.ParseLine(h.next.Position, line); err == nil {
			record.Hash = record.Sum()
			line = record.AppendLine(nil)
		}
		log := append(h.export, line...)
		unsound := verify(t, log)
		if err := tryImport(t, ledgertest.Embedded.Prepare(t).Options(t, nil), log, nil, false); err != nil && unsound == nil {
			t.Fatalf("%s verifies, but the import says: %v", line, err)
		}
	})
}
