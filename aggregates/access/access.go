// Package access owns a realm's API keys, and what each may do. It holds only hashes:
// a key itself is derived from the master key whenever it has to be shown.
package access

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"strings"

	"starledger/aggregates/kernel/commit"
)

// Key is an API key. It is shared between goroutines and never changed.
type Key struct {
	KeyCreated
	// Maker is the sender that created it.
	Maker string
}

// Root stands for the root key, which is admin of every realm and is in no log.
var Root = &Key{KeyCreated: KeyCreated{ID: commit.SenderRoot, Role: Admin}}

// Keys are the keys in force, by id. The map is read by many goroutines, so a
// fold makes a new one.
type Keys map[string]*Key

// Of returns the key of a sender, or nil if it is not in force.
func (k Keys) Of(sender string) *Key {
	if sender == commit.SenderRoot {
		return Root
	}
	return k[sender]
}

// Check returns the key in force that a token is, or nil.
func (k Keys) Check(token Token) *Key {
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

// The codes of a Denial.
const (
	Forbidden  commit.Code = "forbidden"
	CapReached commit.Code = "cap_reached"
)

// Denial says that a command is beyond the key that sent it. Unlike a refusal it is not
// recorded, so another key can send the same command under the same idempotency key.
type Denial struct {
	Code   commit.Code
	Detail string
}

func (d *Denial) Error() string { return d.Detail }

func deny(code commit.Code, format string, args ...any) error {
	return &Denial{Code: code, Detail: fmt.Sprintf(format, args...)}
}
