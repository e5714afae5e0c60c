package access

import (
	"crypto/hmac"
	"encoding/base64"
	"strings"

	"github.com/go-json-experiment/json"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
)

// PlayerTokenPrefix starts the text of every player token.
const PlayerTokenPrefix = "slp_"

// PlayerToken lets one player read their own account for a while. It is stored nowhere:
// its text is these fields, and a signature that any node can check.
type PlayerToken struct {
	Realm  string    `json:"realm"`
	Player player.ID `json:"player"`
	// Maker is the id of the key that it ends with.
	Maker     string           `json:"maker"`
	ExpiresAt calendar.Instant `json:"expires_at"`
	MasterKey string           `json:"master_key"`
}

// Text spells the token out. Its signature covers the hash of the maker's key, which
// is how the tokens of a root key end when that is replaced.
func (t PlayerToken) Text(secrets feature.Secrets, realmUUID string, maker commit.Hash) string {
	claims, _ := json.Marshal(t) // Its texts are all checked ids.
	signature := secrets.Derive(t.MasterKey, feature.ForPlayerToken, realmUUID, append(maker[:], claims...))
	return PlayerTokenPrefix + base64.RawURLEncoding.EncodeToString(claims) + "." + signature.String()
}

// ParsePlayerToken reads what a text claims. Only Is says whether that is true.
func ParsePlayerToken(text string) (t PlayerToken, ok bool) {
	encoded, _, _ := strings.Cut(strings.TrimPrefix(text, PlayerTokenPrefix), ".")
	claims, err := base64.RawURLEncoding.DecodeString(encoded)
	ok = err == nil && json.Unmarshal(claims, &t) == nil
	return t, ok
}

// Is reports whether a text is the one that was issued for the token.
func (t PlayerToken) Is(text string, secrets feature.Secrets, realmUUID string, maker commit.Hash) bool {
	return secrets.Has(t.MasterKey) && hmac.Equal([]byte(text), []byte(t.Text(secrets, realmUUID, maker)))
}
