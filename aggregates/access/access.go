// Package access owns a realm's API keys and their roles. It holds only hashes:
// a key itself is derived from the master key whenever it has to be shown.
package access

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"maps"
	"strings"

	"starledger/aggregates/kernel/commit"
)

// The refusals about keys.
const (
	UnknownKey  commit.Code = "unknown_key"
	TooManyKeys commit.Code = "too_many_keys"
)

// MaxKeys is how many keys of a realm can be in force at once.
const MaxKeys = 1000

// KeyCreated puts a key in force. It is also the state of that key.
type KeyCreated struct {
	ID   string `json:"id" doc:"Names the key as a commit's sender. It is no secret."`
	Name string `json:"name" doc:"Who or what the key is for."`
	Role Role   `json:"role" doc:"What it may do: server, admin or auditor."`
	// Hash is SHA-256 of the key's text.
	Hash      commit.Hash `json:"hash" doc:"SHA-256 of the key's text."`
	MasterKey string      `json:"master_key" doc:"The id of the master key that the key derives from."`
}

// KeyRevoked ends a key for good.
type KeyRevoked struct {
	ID string `json:"id" doc:"The id of the key."`
}

// EventType implements commit.Event.
func (*KeyCreated) EventType() string { return "KeyCreated.v1" }

// EventType implements commit.Event.
func (*KeyRevoked) EventType() string { return "KeyRevoked.v1" }

// Keys are the keys in force, by id. The map is read by many goroutines, so a
// fold returns a new one.
type Keys map[string]*KeyCreated

// With folds a KeyCreated event.
func (k Keys) With(e *KeyCreated) Keys {
	next := make(Keys, len(k)+1)
	maps.Copy(next, k)
	next[e.ID] = e
	return next
}

// Without folds a KeyRevoked event.
func (k Keys) Without(e *KeyRevoked) Keys {
	next := maps.Clone(k)
	delete(next, e.ID)
	return next
}

// Create decides to put a key in force.
func (k Keys) Create(token Token, name string, role Role, masterKey string) (*KeyCreated, error) {
	if len(k) >= MaxKeys {
		return nil, commit.Refuse(TooManyKeys, "the realm has %d keys in force, which is the most; revoke one first", len(k))
	}
	return &KeyCreated{ID: token.ID, Name: name, Role: role, Hash: token.hash(), MasterKey: masterKey}, nil
}

// Revoke decides to end a key.
func (k Keys) Revoke(id string) (*KeyRevoked, error) {
	if k[id] == nil {
		return nil, commit.Refuse(UnknownKey, "no key in force has the id %q", id)
	}
	return &KeyRevoked{ID: id}, nil
}

// Check returns the key in force that a token is, or nil.
func (k Keys) Check(token Token) *KeyCreated {
	key, hash := k[token.ID], token.hash()
	if key == nil || subtle.ConstantTimeCompare(key.Hash[:], hash[:]) != 1 {
		return nil
	}
	return key
}

// Token is a key as its holder has it: sl_<realm>_<id>_<secret>. It names its
// realm, so that a key used on another realm can be told from a wrong one.
type Token struct {
	Realm string
	ID    string
	Text  string
}

// NewToken spells out a key.
func NewToken(realm, id string, secret commit.Hash) Token {
	return Token{Realm: realm, ID: id, Text: fmt.Sprintf("sl_%s_%s_%s", realm, id, secret)}
}

// ParseToken reads the realm and id that a key claims.
func ParseToken(text string) (Token, bool) {
	parts := strings.SplitN(text, "_", 4)
	if len(parts) != 4 || parts[0] != "sl" {
		return Token{}, false
	}
	return Token{Realm: parts[1], ID: parts[2], Text: text}, true
}

func (t Token) hash() commit.Hash { return sha256.Sum256([]byte(t.Text)) }
