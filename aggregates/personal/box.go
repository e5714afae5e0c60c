package personal

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"starledger/aggregates/kernel/commit"
)

// padTo is the step in which boxes grow, so that their size does not give a name's length away.
const padTo = 32

// content is what a box holds.
type content struct {
	// Fingerprint is that of the whole request.
	Fingerprint string `json:"fingerprint,omitzero"`
	// Commands belong in the result.
	Commands jsontext.Value `json:"commands,omitzero"`
	// Events has the personal field of each event, by the event's index.
	Events map[int]jsontext.Value `json:"events,omitempty"`
}

// cipherOf returns AES-256-GCM under the hash of a box's secrets, and the box's nonce. A key
// seals only during one writer's term, in which no position is stored twice.
func cipherOf(secrets []byte, position int64, box int) (aead cipher.AEAD, nonce []byte) {
	key := sha256.Sum256(secrets)
	block, _ := aes.NewCipher(key[:]) // It refuses only a key of another length.
	aead, _ = cipher.NewGCM(block)    // It refuses only a block of another size.
	return aead, binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint64(make([]byte, 0, 12), uint64(position)), uint32(box))
}

func (c *content) encrypt(secrets []byte, position int64, box int) ([]byte, error) {
	plain, err := json.Marshal(c, json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	for len(plain)%padTo != 0 {
		plain = append(plain, ' ')
	}
	aead, nonce := cipherOf(secrets, position, box)
	return aead.Seal(nil, nonce, plain, nil), nil
}

// Reveal puts personal data back into a commit that nobody else has yet. secretOf returns nil
// for a key that is gone, whose data stays blank. An error is a *commit.DamageError.
func Reveal(c *commit.Commit, secretOf func(commit.KeyName) []byte) error {
	for i, box := range c.Sealed {
		var secrets []byte
		for _, key := range box.Keys {
			secrets = append(secrets, secretOf(key.KeyName)...)
		}
		if len(secrets) != len(box.Keys)*commit.KeyBytes {
			c.Blanks++
			continue
		}
		aead, nonce := cipherOf(secrets, c.Position, i)
		plain, err := aead.Open(nil, nonce, box.Data, nil)
		if err != nil {
			return commit.Damaged(c.Position, "its personal data does not open with the keys that it names")
		}
		if err := putBack(c, plain); err != nil {
			return commit.Damaged(c.Position, "its personal data is unreadable: %v", err)
		}
	}
	return nil
}

func putBack(c *commit.Commit, plain []byte) error {
	var found content
	if json.Unmarshal(plain, &found, json.RejectUnknownMembers(true)) != nil {
		// The decoder's error could quote the data.
		return errors.New("this build does not know its layout; upgrade starledger")
	}
	if found.Fingerprint != "" {
		c.WholeFingerprint = found.Fingerprint
	}
	if found.Commands != nil {
		c.Result = spliced(c.Result, gjson.GetBytes(c.Result, commandsPath), found.Commands)
	}
	for i, value := range found.Events {
		if i < 0 || i >= len(c.Events) {
			return fmt.Errorf("there is no event %d", i)
		}
		holder, ok := c.Events[i].(Event)
		if !ok {
			return fmt.Errorf("%s has none", c.Events[i].EventType())
		}
		if field, _ := holder.Personal(); json.Unmarshal(value, field) != nil {
			return fmt.Errorf("it does not fit %s", holder.EventType())
		}
	}
	return nil
}
