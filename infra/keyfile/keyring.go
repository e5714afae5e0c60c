package keyfile

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"path/filepath"
	"strings"
	"sync"

	"starledger/aggregates/commit"
	"starledger/aggregates/realm"
)

// Keyring is the master keys of a ledger. It implements realm.Secrets.
//
// Its file has one key a line, as 64 hex digits, and may have comments that
// start with #. The last key makes new secrets; the others keep old ones good.
type Keyring struct {
	current string
	// macs has a pool of keyed hashes for each key's id. Setting one up costs more
	// than using it, and every command needs one.
	macs map[string]*sync.Pool
}

// CreateMaster makes a keyring in a folder, unless there is one.
func CreateMaster(dir string) error {
	_, err := createOnce(filepath.Join(dir, MasterName), randomHex()+"\n")
	return err
}

// OpenMaster reads the keyring of a folder. Its errors never quote the file.
func OpenMaster(dir string) (*Keyring, error) {
	path := filepath.Join(dir, MasterName)
	text, err := read(path)
	if err != nil {
		return nil, err
	}
	ring := &Keyring{macs: map[string]*sync.Pool{}}
	for i, line := range strings.Split(text, "\n") {
		line, _, _ = strings.Cut(line, "#")
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		key, err := hex.DecodeString(line)
		if err != nil || len(key) != sha256.Size {
			return nil, fmt.Errorf("%s:%d: a master key is 64 hex digits, as plain ASCII text", path, i+1)
		}
		id := sha256.Sum256(append([]byte("starledger master key id\n"), key...))
		ring.current = hex.EncodeToString(id[:4])
		ring.macs[ring.current] = &sync.Pool{New: func() any { return hmac.New(sha256.New, key) }}
	}
	if ring.current == "" {
		return nil, fmt.Errorf("%s holds no key", path)
	}
	return ring, nil
}

// Current returns the id of the last key.
func (k *Keyring) Current() string { return k.current }

// Has reports whether the keyring holds the key with an id.
func (k *Keyring) Has(masterKey string) bool { return k.macs[masterKey] != nil }

// Derive returns HMAC-SHA256 of the purpose, the realm's UUID and the subject,
// with a line feed after each of the first two.
func (k *Keyring) Derive(masterKey string, purpose realm.Purpose, realmUUID string, subject []byte) commit.Hash {
	pool := k.macs[masterKey]
	mac := pool.Get().(hash.Hash)
	defer pool.Put(mac)
	mac.Reset()
	prefix := make([]byte, 0, 64)
	mac.Write(append(append(append(append(prefix, purpose...), '\n'), realmUUID...), '\n'))
	mac.Write(subject)
	return commit.Hash(mac.Sum(prefix))
}
