package commands

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/personal"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
)

// maxCachedKeys bounds a vault's keys to about 30 MB.
const maxCachedKeys = 200_000

// vault is what a node needs to show the personal data of a realm's commits: the keys
// that it used last, and the players who are erased.
type vault struct {
	mu      sync.RWMutex
	secrets map[commit.KeyName][]byte
	erased  map[player.ID]bool
}

// reset starts again from a state that was just loaded.
func (v *vault) reset(erased []player.ID) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.erased = map[player.ID]bool{}
	v.add(erased)
}

// erase hides the data of some players from now on.
func (v *vault) erase(ids []player.ID) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.add(ids)
}

func (v *vault) add(erased []player.ID) {
	for _, id := range erased {
		v.erased[id] = true
	}
	maps.DeleteFunc(v.secrets, func(name commit.KeyName, _ []byte) bool { return v.erased[player.ID(name.Player)] })
}

func (v *vault) isErased(id player.ID) bool {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return v.erased[id]
}

// lookUp returns the secrets of the keys that some commits name, and the names that it lacks.
func (v *vault) lookUp(commits []*commit.Commit) (secrets map[commit.KeyName][]byte, lacking []commit.KeyName) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	secrets = map[commit.KeyName][]byte{}
	for _, c := range commits {
		for _, box := range c.Sealed {
			for _, key := range box.Keys {
				if _, seen := secrets[key.KeyName]; seen {
					continue
				}
				secrets[key.KeyName] = v.secrets[key.KeyName]
				if secrets[key.KeyName] == nil {
					lacking = append(lacking, key.KeyName)
				}
			}
		}
	}
	return secrets, lacking
}

func (v *vault) keep(keys []commit.PersonalKey) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.secrets == nil || len(v.secrets) >= maxCachedKeys {
		v.secrets = map[commit.KeyName][]byte{}
	}
	for _, key := range keys {
		if !v.erased[player.ID(key.Player)] {
			v.secrets[key.KeyName] = key.Secret
		}
	}
}

// reveal checks and decodes records, with all the personal data that can still be had.
// Its errors are those of Store.Read.
func (r *Realm) reveal(ctx context.Context, records []commit.Record) (commits []*commit.Commit, err error) {
	commits = make([]*commit.Commit, len(records))
	for i, record := range records {
		if commits[i], err = realm.Open(record); err != nil {
			return nil, err
		}
	}
	secrets, lacking := r.vault.lookUp(commits)
	if len(lacking) > 0 {
		keys, err := r.node.store.Keys(ctx, r.id, lacking)
		if err != nil {
			return nil, err
		}
		r.vault.keep(keys)
		for _, key := range keys {
			secrets[key.KeyName] = key.Secret
		}
	}
	for _, c := range commits {
		if err := personal.Reveal(c, func(name commit.KeyName) []byte { return secrets[name] }); err != nil {
			return nil, err
		}
	}
	return commits, nil
}

// Open checks and decodes records of the realm for a reader. The commits have their
// personal data, but for that of erased players, even where the log has it in clear.
func (r *Realm) Open(ctx context.Context, records []commit.Record) ([]*commit.Commit, error) {
	commits, err := r.reveal(ctx, records)
	for _, c := range commits {
		personal.Hide(c, r.vault.isErased)
	}
	return commits, err
}

// keysStretch is the most commits that one call of PersonalKeys looks at.
const keysStretch = 16_384

// PersonalKeys returns the keys that the commits after one position were the first to need, but
// for those of erased players. It looks as far as reached, which is no further than until.
func (r *Realm) PersonalKeys(ctx context.Context, after, until int64) (keys []commit.PersonalKey, reached int64, err error) {
	records, reached, err := r.Search(ctx, after, min(until, after+keysStretch), []string{`"new":true`})
	if err != nil {
		return nil, 0, &UnavailableError{Cause: err}
	}
	var names []commit.KeyName
	for _, record := range records {
		var header commit.Header
		if err := json.Unmarshal(record.Header, &header); err != nil {
			return nil, 0, &UnavailableError{Cause: commit.Damaged(record.Position, "its header is unreadable: %v", err)}
		}
		names = append(names, header.NewKeys()...)
	}
	names = slices.DeleteFunc(names, func(name commit.KeyName) bool { return r.vault.isErased(player.ID(name.Player)) })
	keys, err = r.node.store.Keys(ctx, r.id, names)
	return keys, reached, err
}
