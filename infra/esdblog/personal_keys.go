package esdblog

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/EventStore/EventStore-Client-Go/v4/esdb"
	"github.com/go-json-experiment/json"
	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"starledger/aggregates/kernel/commit"
)

// keyMade is the type of the events of a player's stream of keys.
const keyMade = "PersonalKeyMade.v1"

// keyCalls is how many of those streams are used at once. It leaves half of the pool to the log.
const keyCalls = maxCalls / 2

// keysOf names a stream for each player, since only a whole stream can be destroyed.
// No realm's id has a dot.
func (l *Log) keysOf(realm, player string) string {
	return l.prefix + "starledger-keys-" + realm + "." + player
}

// eachAtOnce calls work for some items, several at a time.
func eachAtOnce[T any](ctx context.Context, items []T, work func(context.Context, T) error) error {
	var calls errgroup.Group
	calls.SetLimit(keyCalls)
	var failed atomic.Bool
	for _, item := range items {
		if failed.Load() {
			break
		}
		calls.Go(func() error {
			err := work(ctx, item)
			failed.CompareAndSwap(false, err != nil)
			return err
		})
	}
	return calls.Wait()
}

// addKeys must come before the append of their commits. If that fails, the keys open nothing.
func (l *Log) addKeys(ctx context.Context, realm string, keys []commit.PersonalKey) error {
	return eachAtOnce(ctx, keys, func(ctx context.Context, key commit.PersonalKey) error {
		stream := l.keysOf(realm, key.Player)
		data, err := json.Marshal(key)
		if err != nil {
			return err
		}
		// The id lets the server recognise a key that is sent again.
		id := uuid.NewSHA1(uuid.Nil, []byte(stream+"\n"+key.ID))
		event := esdb.EventData{EventID: id, EventType: keyMade, ContentType: esdb.ContentTypeJson, Data: data}
		return l.do(ctx, "append to", stream, func(ctx context.Context, c *connection) error {
			return unlessForgotten(c.append(ctx, stream, esdb.Any{}, time.Now(), []esdb.EventData{event}))
		})
	})
}

// Keys implements commands.Log.
func (l *Log) Keys(ctx context.Context, realm string, names []commit.KeyName) (keys []commit.PersonalKey, err error) {
	var mu sync.Mutex
	wanted, players := map[commit.KeyName]bool{}, map[string]bool{}
	for _, name := range names {
		wanted[name], players[name.Player] = true, true
	}
	err = eachAtOnce(ctx, slices.Collect(maps.Keys(players)), func(ctx context.Context, player string) error {
		stream := l.keysOf(realm, player)
		return l.do(ctx, "read", stream, func(ctx context.Context, c *connection) error {
			return unlessForgotten(c.scan(ctx, stream, esdb.ReadStreamOptions{}, math.MaxInt32, func(event *esdb.RecordedEvent) (bool, error) {
				var key commit.PersonalKey
				if json.Unmarshal(event.Data, &key) != nil {
					return false, fmt.Errorf("its event %d was not written there by starledger", event.EventNumber)
				}
				mu.Lock()
				defer mu.Unlock()
				if wanted[key.KeyName] {
					keys, wanted[key.KeyName] = append(keys, key), false
				}
				return true, nil
			}))
		})
	})
	return keys, err
}

// Forget implements commands.Log. It tombstones, since a soft delete keeps a stream's last
// event even through a scavenge.
func (l *Log) Forget(ctx context.Context, realm string, players []string) error {
	return eachAtOnce(ctx, players, func(ctx context.Context, player string) error {
		stream := l.keysOf(realm, player)
		return l.do(ctx, "delete", stream, func(ctx context.Context, c *connection) error {
			_, err := c.client.TombstoneStream(ctx, stream, esdb.TombstoneStreamOptions{ExpectedRevision: esdb.Any{}})
			return unlessForgotten(err)
		})
	})
}

// unlessForgotten drops the errors of a stream that was never written, or is tombstoned.
func unlessForgotten(err error) error {
	_, tombstone := errors.AsType[*commit.DamageError](err)
	if tombstone || errors.Is(err, errNoStream) || hasCode(err, esdb.ErrorCodeStreamDeleted) {
		return nil
	}
	return err
}
