package personal_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"starledger/aggregates/freeze"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ladder"
	"starledger/aggregates/personal"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/aggregates/realm"
	"starledger/aggregates/stash"
)

// accounts lists the players who can still be erased.
type accounts []player.ID

func (a accounts) Erasable(id player.ID) bool { return slices.Contains(a, id) }

var sharing = ladder.Sharing{Players: player.Pair{"bob", "ann"}, Address: "secret-shared"}

// marked has every personal event, with "secret" in its personal field.
var marked = []commit.Event{
	&player.Named{Player: "ann", Name: "secret-name"},
	&stash.Inventory{Player: "ann", Server: "hub", Data: []byte(`{"secret":9007199254740993}`)},
	&presence.AddressSeen{Player: "ann", Address: "secret-address"},
	&freeze.Quit{Notice: freeze.Notice{Player: "ann", Server: "hub"}, Commands: []string{"ban secret"}},
	&ladder.AddressShared{Sharing: sharing},
	&ladder.Flagged{Sharing: sharing},
}

var header = commit.Header{
	Format: commit.SecondFormat, Command: "player-left", Fingerprint: "secret-whole", Result: []byte(`{"commands":["kick secret"],"n":1}`),
}

func newSealer() *personal.Sealer { return personal.NewSealer(rand.NewChaCha8([32]byte{})) }

func seal(t *testing.T, s *personal.Sealer, open accounts, events ...commit.Event) (*commit.Commit, commit.Record) {
	c, record, err := s.Seal(open, commit.Mark{Position: 6}, header, events, personal.Request{Masked: "masked", About: []player.ID{"ann"}})
	if err != nil {
		t.Fatal(err)
	}
	return c, record
}

// reveal opens a record with those of its keys that are some players'.
func reveal(t *testing.T, record commit.Record, players ...string) (*commit.Commit, error) {
	c, err := realm.Open(record)
	if err != nil {
		t.Fatal(err)
	}
	return c, personal.Reveal(c, func(name commit.KeyName) []byte {
		for _, key := range record.Keys {
			if key.KeyName == name && slices.Contains(players, key.Player) {
				return key.Secret
			}
		}
		return nil
	})
}

func TestEveryPersonalEventIsSealedAndComesBackWhole(t *testing.T) {
	for _, event := range realm.Events {
		_, isPersonal := event.(personal.Event)
		if isPersonal != slices.ContainsFunc(marked, func(e commit.Event) bool { return e.EventType() == event.EventType() }) {
			t.Errorf("marked is wrong about %s", event.EventType())
		}
	}
	made, record := seal(t, newSealer(), accounts{"ann", "bob"}, marked...)
	if line := record.AppendLine(nil); bytes.Contains(line, []byte("secret")) || len(record.Keys) != 2 {
		t.Errorf("with %d keys, the log gets %s", len(record.Keys), line)
	}
	read, err := reveal(t, record, "ann", "bob")
	if diff := cmp.Diff(made, read); err != nil || diff != "" || read.WholeFingerprint != "secret-whole" {
		t.Errorf("a reader gets %v, and another commit than the writer has:\n%s", err, diff)
	}
}

func TestWhatTwoPlayersShareNeedsBothKeys(t *testing.T) {
	_, record := seal(t, newSealer(), accounts{"ann", "bob"}, marked...)
	for left, want := range map[string][]player.ID{"ann": {"ann"}, "bob": nil} {
		if c, err := reveal(t, record, left); err != nil || !slices.Equal(personal.Owners(c), want) {
			t.Errorf("the key of %s reveals data of %v (%v)", left, personal.Owners(c), err)
		}
	}
}

func TestAWrongKeyIsDamage(t *testing.T) {
	_, record := seal(t, newSealer(), accounts{"ann"}, marked[0], marked[3])
	record.Keys[0].Secret[0]++
	if _, err := reveal(t, record, "ann"); err == nil || !strings.Contains(err.Error(), "commit 7") {
		t.Errorf("got %v", err)
	}
}

func TestNothingIsKeptThatNoErasureCouldReach(t *testing.T) {
	c, record := seal(t, newSealer(), nil, &commit.Refusal{Code: "player_erased"})
	if len(c.Sealed) > 0 || len(record.Keys) > 0 || c.Fingerprint != "masked" || c.WholeFingerprint != "" {
		t.Errorf("the log gets %s", record.AppendLine(nil))
	}
}

func TestAKeyIsMadeOnceUnlessItsCommitIsTooLarge(t *testing.T) {
	s := newSealer()
	huge := &player.Named{Player: "ann", Name: strings.Repeat("n", commit.MaxBytes)}
	for i, want := range []int{1, 1, 0} {
		if _, record := seal(t, s, accounts{"ann"}, []commit.Event{huge, marked[0], marked[0]}[i]); len(record.Keys) != want {
			t.Errorf("commit %d has %d new keys, want %d", i, len(record.Keys), want)
		}
	}
}

func TestHideBlanksOnlyTheErasedInAnAnswerOfTheFirstFormat(t *testing.T) {
	c := &commit.Commit{Header: commit.Header{
		Result: []byte(`{"snapshots":[{"player":"ann","data":{"a":1}},{"player":"bob","data":2},{"data":"a","player":"ann"}],"n":1}`),
	}}
	personal.Hide(c, func(id player.ID) bool { return id == "ann" })
	const want = `{"snapshots":[{"player":"ann","data":null},{"player":"bob","data":2},{"data":null,"player":"ann"}],"n":1}`
	if string(c.Result) != want {
		t.Errorf("got %s", c.Result)
	}
}
