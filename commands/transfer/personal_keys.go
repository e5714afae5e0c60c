package transfer

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"starledger/aggregates/kernel/charset"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/personal"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
)

// KeysSuffix follows the name of an export in that of the file with its personal keys.
const KeysSuffix = ".personal-keys"

// ErrKeysLacking refuses a move that would lose personal data.
var ErrKeysLacking = errors.New("personal keys are missing")

// NeededKeys has the names of the personal keys that an export needs, by player.
type NeededKeys map[player.ID][]commit.KeyName

// Note takes in the export's next commit. It drops the keys of an erased player, which the
// store may still have if the erasure was cut short.
func (n NeededKeys) Note(header *commit.Header, record commit.Record) error {
	for _, name := range header.NewKeys() {
		n[player.ID(name.Player)] = append(n[player.ID(name.Player)], name)
	}
	for _, event := range record.Events {
		var erasure player.Erasure
		if event.Type != erasure.EventType() {
			continue
		}
		if err := json.Unmarshal(event.Data, &erasure); err != nil {
			return commit.Damaged(record.Position, "its event %s is unreadable: %v", event.Type, err)
		}
		for _, id := range erasure.IDs() {
			delete(n, id)
		}
	}
	return nil
}

// WriteKeys writes personal keys as JSON Lines.
func WriteKeys(file io.Writer, keys []commit.PersonalKey) error {
	encoder := jsontext.NewEncoder(file)
	for _, key := range keys {
		if err := json.MarshalEncode(encoder, key); err != nil {
			return err
		}
	}
	return nil
}

// LoadKeys gives the import the personal keys of a file that WriteKeys wrote.
func (im *Import) LoadKeys(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	im.secrets = map[commit.KeyName][]byte{}
	decoder := jsontext.NewDecoder(charset.NewReader(bufio.NewReader(file), charset.UTF8))
	for line := 1; ; line++ {
		var key commit.PersonalKey
		err := json.UnmarshalDecode(decoder, &key)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil || key.Player == "" || key.ID == "" || len(key.Secret) != commit.KeyBytes {
			// The decoder's error could quote a secret.
			return fmt.Errorf("%s: line %d is not a personal key as `starledger export` writes it", path, line)
		}
		im.secrets[key.KeyName] = key.Secret
	}
}

// tryKeys checks that the given keys open a commit's boxes, and notes those that it is the first to need.
func (im *Import) tryKeys(c *commit.Commit) error {
	for _, name := range c.NewKeys() {
		im.newKeys[c.Position] = append(im.newKeys[c.Position], commit.PersonalKey{KeyName: name, Secret: im.secrets[name]})
	}
	return personal.Reveal(c, func(name commit.KeyName) []byte { return im.secrets[name] })
}

// settleKeys keeps the keys that are to be stored. An older file may have those of players
// who were erased since, which must not come back.
func (im *Import) settleKeys(state *realm.State) error {
	lacking := map[string]bool{}
	for position, keys := range im.newKeys {
		im.newKeys[position] = nil
		for _, key := range keys {
			switch {
			case !state.Erasures.Erasable(player.ID(key.Player)):
			case key.Secret == nil:
				lacking[key.Player] = true
			default:
				im.newKeys[position] = append(im.newKeys[position], key)
			}
		}
	}
	im.Keyless = len(lacking)
	if im.Keyless > 0 && !im.Restore && !im.WithoutKeys {
		return fmt.Errorf("%w for %d players, whose names, inventories and address hashes would be lost", ErrKeysLacking, im.Keyless)
	}
	return nil
}
