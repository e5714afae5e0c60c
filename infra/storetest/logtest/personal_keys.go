package logtest

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"

	"starledger/aggregates/kernel/commit"
	"starledger/commands"
)

// Key returns a player's personal key with a number, whose secret is its id over and over.
func Key(player string, number int) commit.PersonalKey {
	id := fmt.Sprintf("%07d.", number)
	return commit.PersonalKey{KeyName: commit.KeyName{Player: player, ID: id}, Secret: bytes.Repeat([]byte(id), commit.KeyBytes/len(id))}
}

// hasKeys asks a realm for some keys, and checks that it gets the wanted ones.
func (f *fixture) hasKeys(log commands.Log, realm string, asked []commit.PersonalKey, want ...commit.PersonalKey) {
	f.Helper()
	var names []commit.KeyName
	for _, key := range asked {
		names = append(names, key.KeyName)
	}
	got, err := log.Keys(f.ctx, realm, names)
	f.must(err)
	slices.SortFunc(got, func(a, b commit.PersonalKey) int { return strings.Compare(a.ID, b.ID) })
	if diff := cmp.Diff(want, got); diff != "" && len(want)+len(got) > 0 {
		f.Fatalf("the keys differ:\n%s", diff)
	}
}

func keysAreKeptUntilForgotten(f *fixture) {
	const ann, bob = "[ann]@a#1", "bob"
	keys := []commit.PersonalKey{Key(ann, 1), Key(bob, 2), Key(ann, 3)}
	f.must(f.log.Forget(f.ctx, f.realm, []string{"nobody"}))
	f.hasKeys(f.log, f.realm, keys)

	records, other := Records(commit.Mark{}, 2), NewRealm()
	records[0].Keys, records[1].Keys = keys[:2], keys[2:]
	for _, realm := range []string{f.realm, f.realm, other} {
		f.must(f.log.Append(f.ctx, realm, commit.Mark{}, records))
	}
	f.hasKeys(f.open(), f.realm, keys, keys...)
	f.hasKeys(f.log, f.realm, []commit.PersonalKey{keys[2], Key(bob, 4)}, keys[2])

	for range 2 {
		f.must(f.log.Forget(f.ctx, f.realm, []string{ann}))
		f.must(f.log.Append(f.ctx, f.realm, commit.Mark{}, records))
		f.hasKeys(f.open(), f.realm, keys, keys[1])
	}
	f.hasKeys(f.log, other, keys, keys...)
	f.holds(f.log, f.realm, records)

	late := Records(commit.Mark{}, 1)
	late[0].Keys = []commit.PersonalKey{Key(ann, 5)}
	if err := f.log.Append(f.ctx, f.realm, commit.Mark{}, late); !errors.Is(err, commands.ErrConflict) {
		f.Fatalf("a deposed writer got %v", err)
	}
	f.hasKeys(f.log, f.realm, late[0].Keys)
}
