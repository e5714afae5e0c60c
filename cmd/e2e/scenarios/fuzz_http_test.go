package scenarios

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"starledger/cmd/e2e/ledgertest"
)

var onPostgres = ledgertest.Setup{Log: ledgertest.SQLite, Views: ledgertest.Postgres}

func FuzzReadsOnSQLite(f *testing.F)     { fuzzReads(f, ledgertest.Embedded) }
func FuzzReadsOnPostgres(f *testing.F)   { fuzzReads(f, onPostgres) }
func FuzzBatchesOnSQLite(f *testing.F)   { fuzzBatches(f, ledgertest.Embedded) }
func FuzzBatchesOnPostgres(f *testing.F) { fuzzBatches(f, onPostgres) }

// fuzzReads gives any parameter of any read any value, on real views. A cursor is
// encoded first, so that the fuzzer works on what is inside it. No answer is a 5xx.
func fuzzReads(f *testing.F, setup ledgertest.Setup) {
	r := played(f, setup)
	lengthenLists(r)
	paths := slices.DeleteFunc(readPaths(), func(path string) bool { return path == "feed" })
	for i, path := range paths {
		for j, param := range documentedReads()[path].Get("parameters").Array() {
			f.Add(uint8(i), uint8(j), strings.Trim(oddValues[(i+j)%len(oddValues)], `"`))
			if param.Get("name").Str != "cursor" {
				continue
			}
			cursor, err := base64.RawURLEncoding.DecodeString(r.Get(withParam(r.samples.fill(path), "limit",
				"1")).OK().Get("next_cursor").Str)
			list, _, found := strings.Cut(string(cursor), ":")
			must(f, err)
			if !found {
				f.Errorf("%s has no second page; add to it in lengthenLists", path)
			}
			for _, text := range []string{string(cursor), string(cursor) + "\x00", list + ":9223372036854775807",
				list + ":-1", list + ":\xff", list + ":' OR 1"} {
				f.Add(uint8(i), uint8(j), text)
			}
		}
	}
	f.Fuzz(func(t *testing.T, read, n uint8, value string) {
		path, c := paths[int(read)%len(paths)], r.Caller
		params := documentedReads()[path].Get("parameters").Array()
		switch param := params[int(n)%len(params)]; {
		case param.Get("name").Str == "cursor":
			path = withParam(r.samples.fill(path), "cursor", base64.RawURLEncoding.EncodeToString([]byte(value)))
		case param.Get("name").Str == "realm":
			path, c.Realm = r.samples.fill(path), url.PathEscape(value)
		case param.Get("in").Str == "path":
			path = r.samples.fill(strings.Replace(path, "{"+param.Get("name").Str+"}", url.PathEscape(value), 1))
		default:
			path = withParam(r.samples.fill(path), param.Get("name").Str, value)
		}
		if answer := c.Get(path); answer.Status >= 500 || answer.Err != nil && len(value) < 4<<10 {
			t.Fatal(answer)
		}
	})
}

func withParam(target, name, value string) string {
	path, rawQuery, _ := strings.Cut(target, "?")
	query, _ := url.ParseQuery(rawQuery) // The samples are sound.
	query.Set(name, value)
	return path + "?" + query.Encode()
}

// lengthenLists gives every list of a played ledger at least two items.
func lengthenLists(r *recorder) {
	r.Order("unfreeze", "cy", "").OK()
	r.Join("ann", "hub", `,"permissions":["freeze"]`)
	for _, player := range []string{"eve", "fay"} {
		r.Join(player, "hub", "")
		r.GrantCards(player, "[1]")
		r.Beat("ann", player, `,"ips":["192.0.2.2","192.0.2.2"]`)
		r.Beat("ann", player, `,"ips":["192.0.2.2","192.0.2.2"]`)
		r.Order("freeze", player, `,"staff":"ann"`).OK()
	}
	for range 2 {
		r.Order("freeze", "ann", "").OK()
		r.Send("store-snapshot", `{"player":"ann","server":"hub","data":1}`).OK()
		r.Order("unfreeze", "ann", "").OK()
	}
	r.Send("set-arena", `{"arena":"second","enabled":false}`).OK()
	for range 2 {
		r.Send("ban-player", `{"player":"ann","reason":"r"}`).OK()
		r.Send("unban-player", `{"player":"ann","reason":"r"}`).OK()
	}
	for _, old := range []string{"ann-1", "ann-2"} {
		r.Send("import-player", `{"player":%q}`, old).OK()
		r.Send("merge-player", `{"from":%q,"into":"ann","reason":"r"}`, old).OK()
	}
	r.Options.Webhooks = ledgertest.ToReceivers
	r.Restart()
	r.Send("resume-webhook", `{"webhook":%q}`, r.samples["webhooks"]).OK()
	r.Send("test-webhook", `{"webhook":%q}`, r.samples["webhooks"]).OK()
	r.AwaitWebhook(r.samples["webhooks"], "paused", `"gone"`)
	r.Send("start-job", `{"job":"refused","kind":"grant","reason":"r","steps":2,"digest":%q}`, strings.Repeat("0", 64)).OK()
	for step := range 2 {
		r.Send("grant", `{"player":"nobody","stars":1,"reason":"r","job":"refused","step":%d}`, step+1).Refused("unknown_player")
	}
	r.samples["jobs"] = "refused"
	r.samples["corrections"] = correctASlip(r, "gus", "hal")
	for _, player := range []string{"gus", "hal"} {
		r.Send("ban-player", `{"player":%q,"reason":"r"}`, player).OK()
	}
}

// correctASlip has some new players win too much, corrects that, and returns the correction.
func correctASlip(r *recorder, players ...string) string {
	good := r.Publish(goldenMarket()).Get("result.version").Int()
	r.Publish(goldenMarket().Replacing("POW: {S: 5,", "POW: {S: 6,"))
	for _, player := range players {
		r.Send("import-player", `{"player":%q}`, player).OK()
		r.Win(player, 1, "S")
	}
	r.Publish(goldenMarket())
	job := r.Send("correct", `{"paid_under":%d,"as_if":%d,"reason":"r"}`, good+1, good).OK().Get("result.job").Str
	for step := range players {
		r.Send("correct-player", `{"job":%q,"step":%d}`, job, step+1).OK()
	}
	return job
}

// fuzzBatches sends anything as a batch to a running ledger, whose writer and views
// must take whatever it accepts. A fault may depend on the batches before it.
func fuzzBatches(f *testing.F, setup ledgertest.Setup) {
	r := played(f, setup)
	r.Order("unfreeze", "cy", "").OK()
	for i, e := range r.exchanges {
		batch := batchOf(fmt.Sprintf(`{"name":%q,"key":"KEY","body":%s}`, strings.TrimPrefix(e.Path, "commands/"), e.Body))
		f.Add([]byte(batch), uint8(5+i%4), oddValues[i%len(oddValues)])
	}
	for _, odd := range []string{`{"commands":[1,{"a":1,"a":2},"\xff"]}`, `{"commands":[{}],"commands":[{},{}]}`,
		`[[1]]`, `{"commands":null}`, `{"commands":[{}`} {
		f.Add([]byte(odd), uint8(0), "")
	}
	f.Fuzz(func(t *testing.T, batch []byte, n uint8, value string) {
		answer := r.Do("POST", "commands", "", strings.ReplaceAll(string(withValue(batch, n, value)), "KEY", uuid.NewString()))
		if answer.Err != nil || answer.Status >= 500 || answer.Get("results.#(status>=500)").Exists() {
			t.Fatal(answer)
		}
		if read := r.Get("players/ann"); read.Status != 200 {
			t.Fatalf("%s\nafter %s", read, answer)
		}
	})
}
