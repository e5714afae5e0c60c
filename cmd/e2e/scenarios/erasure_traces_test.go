package scenarios

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"starledger/cmd/e2e/ledgertest"
	"starledger/cmd/internal/node"
	"starledger/infra/storetest/esdbtest"
)

// marked is a ledger on which the player mal, also under the old id alt, has left a marker in every personal field.
type marked struct {
	world
	*ledgertest.Node
	// double is nil unless the log is in it.
	double *esdbtest.Server
	// markers are all that must be gone after an erasure.
	markers []string
	// replays are the answers that have a marker, by how to get each again.
	replays []func() ledgertest.Response
}

const (
	oldName, newName, inventory = "Zqxoldname", "Zqxnewname", "zqxinventory"
	// keptName is another player's, which every search must find where it belongs.
	keptName = "Wvbkeptname"
)

func (w world) planted() *marked {
	s, options := &marked{world: w}, w.stores.Options(w.T, goldenGame())
	if w.stores.Log == ledgertest.ESDBDouble {
		s.double = esdbtest.Start(w.T)
		options.Log = s.double.URL()
	}
	s.Node = ledgertest.Serve(w.T, options)
	s.plant()
	// This leaves them in a snapshot too.
	s.Restart()
	return s
}

// keyed sends a command that is to be replayed later.
func (s *marked) keyed(name, body string, args ...any) ledgertest.Response {
	key := fmt.Sprint("planted-", len(s.replays))
	s.replays = append(s.replays, func() ledgertest.Response { return s.SendKeyed(key, name, body, args...) })
	return s.replays[len(s.replays)-1]().OK()
}

func (s *marked) plant() {
	const here, there = `"ip":"203.0.113.7"`, "198.51.100.7"
	s.keyed("import-player", `{"player":"mal","name":%q,"stars":70}`, oldName)
	s.keyed("player-joined", `{"player":"alt","server":"hub","name":%q,%s}`, oldName, here)
	s.Order("freeze", "alt", `,"duration":"1m"`).OK()
	s.keyed("store-snapshot", `{"player":"alt","server":"hub","data":{"sword":%q}}`, inventory)
	s.Order("unfreeze", "alt", "").OK()
	s.Send("merge-player", `{"from":"alt","into":"mal","reason":"r"}`).OK()
	s.Join("kim", "hub", fmt.Sprintf(`,"name":%q`, keptName))
	s.keyed("player-joined", `{"player":"mal","server":"hub","name":%q,%s}`, newName, here)
	for range 2 {
		match := s.keyed("start-match", `{"players":["mal","kim"],"ips":[%q,%q]}`, there, there).Get("result.match").Str
		s.keyed("store-snapshot", `{"player":"mal","server":"hub","data":{"sword":%q}}`, inventory)
		s.keyed("finish-match", `{"match":%q,"winner":"mal","ending":"played"}`, match).Has("result.snapshots.0.data.sword", `"`+inventory+`"`)
	}
	s.Order("freeze", "mal", "").OK()
	s.keyed("player-left", `{"player":"mal","server":"hub","cause":"quit"}`).Has("result.commands", `["warn `+newName+`"]`)
	// A quit that no answer carries has its commands in the event.
	const stamp = `"connection":"c","happened_at":"2027-01-06T17:00:%02dZ"`
	s.Send("player-left", `{"player":"mal","server":"hub","cause":"quit",`+stamp+`}`, 30).OK()
	s.Join("mal", "hub", ","+fmt.Sprintf(stamp, 20))
	s.Get("commits?type=FrozenPlayerQuit&limit=1").OK().Has(`items.0.events.#(type=="FrozenPlayerQuit.v1").data.commands`, `["warn `+newName+`"]`)
	s.Clock("2027-01-06T17:01:00Z")
	s.keyed("player-joined", `{"player":"mal","server":"hub","name":%q,%s}`, newName, here)

	seen := s.Get("commits?type=AddressSeen&limit=1").OK().Get(`items.0.events.#(type=="AddressSeen.v1").data.address`).Str
	shared := s.Get("flags").OK().Has("items.#", "1").Get("items.0.address").Str
	if len(seen) != 32 || len(shared) != 32 {
		s.Fatalf("the address hashes are %q and %q", seen, shared)
	}
	s.Get("commits?id=%s", shared).OK().Has("items.#", "3")
	// The views keep names in lower case and by their tails too.
	s.markers = []string{oldName[1:], newName[1:], newName[3:], inventory, seen, shared}
	for _, key := range s.Get("personal-keys").OK().Get(`items.#(player!="kim")#.secret`).Array() {
		secret, err := base64.StdEncoding.DecodeString(key.Str)
		must(s.world, err)
		s.markers = append(s.markers, key.Str, string(secret), hex.EncodeToString(secret))
	}
}

// places are bytes, by where they were found.
type places map[string][]byte

func (p places) addFolder(w world, dir string) places {
	must(w, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			// A running node may remove a file meanwhile.
			p[path], _ = os.ReadFile(path)
		}
		return err
	}))
	return p
}

// with returns the names of the places that have one of some markers.
func (p places) with(markers ...string) (found []string) {
	for place, content := range p {
		for _, marker := range markers {
			if bytes.Contains(content, []byte(marker)) {
				found = append(found, fmt.Sprintf("%s has %q", place, marker))
			}
		}
	}
	slices.Sort(found)
	return found
}

const unpackedLog = "the log, unpacked"

// stored returns every byte of the data folder and the stores.
func (s *marked) stored() places {
	found := places{}.addFolder(s.world, s.Options.Data)
	for _, url := range []string{s.Options.Log, s.Options.Views} {
		if strings.HasPrefix(url, "postgres") {
			found["the dump"] = s.stores.Server.Dump(s.world, url)
		}
	}
	// The SQL logs compress their commits. An export is read from the store, and has every byte of each.
	found[unpackedLog] = []byte(s.Get("export").OK().Body)
	if s.double != nil {
		s.double.Scavenge()
		for _, stream := range s.double.Streams() {
			for _, event := range s.double.Events(stream) {
				found[stream] = slices.Concat(found[stream], event.Data, event.Metadata)
			}
		}
	}
	return found
}

// backup takes a backup, and returns its folder.
func (s *marked) backup() string {
	dir, options := s.TempDir(), s.Options
	options.Keys, options.Logger = options.Data, slog.New(slog.DiscardHandler)
	_, err := node.Backup{Dir: dir, Keys: true, Progress: func(string, int64, int64) {}}.Take(s.Context(), options)
	must(s.world, err)
	return dir
}

// shown returns what the ledger answers to every read, to the feed from its start, and to the replays.
func (s *marked) shown() places {
	found, samples := places{"the process log": []byte(s.Logs.String())}, newSamples()
	samples["players"], samples["head-to-head"] = "mal", "kim"
	paths := []string{"commits?limit=1000", "player-search?q=zqx", "player-search?q=wvb", "player-names?players=mal,kim"}
	for _, route := range readPaths() {
		if route != "feed" {
			paths = append(paths, samples.fill(route))
		}
	}
	for _, path := range paths {
		found[path] = []byte(s.Get(path).Body)
	}
	feed := s.Feed("after=0")
	for _, c := range feed.Until(position(s.Caller)) {
		found["the feed"] = append(found["the feed"], c.Body...)
	}
	feed.Cut()
	for _, replay := range s.replays {
		answer := replay().OK()
		if !answer.Replayed() {
			s.Fatalf("%s is no replay", answer)
		}
		found["the replays"] = append(found["the replays"], answer.Body...)
	}
	return found
}

// clean fails the test if a marker is in one of some places.
func (s *marked) clean(what string, all places) {
	s.Helper()
	if found := all.with(s.markers...); len(found) > 0 {
		s.Errorf("%s: %q", what, found)
	}
}
