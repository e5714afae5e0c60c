package realm

import (
	"starledger/aggregates/access"
	"starledger/aggregates/kernel/draw"
)

// Accepts reports whether a sender is the root key or a key that is in force.
func (f *Facts) Accepts(sender string) bool { return f.Keys.Of(sender) != nil }

// Token derives the text of an API key, which is stored nowhere.
func (f *Facts) Token(secrets Secrets, masterKey, id string) access.Token {
	return access.NewToken(f.Realm, id, secrets.Derive(masterKey, ForAPIKey, f.UUID, []byte(id)))
}

// CreateKey decides to put a new API key in force.
func (s *State) CreateKey(m Moment, order access.Order) (*access.KeyCreated, error) {
	// A key's id is in every commit that it sends, so it is kept short: the last
	// group of a UUID is 48 random bits.
	id := m.NewID()
	id = "key-" + id[len(id)-12:]
	return s.Keyring.Create(m, order, s.Token(m.Secrets, m.Secrets.Current(), id))
}

// DrawSecret derives the secret of a draw.
func (f *Facts) DrawSecret(secrets Secrets, masterKey, id string) draw.Secret {
	return secrets.Derive(masterKey, ForDraw, f.UUID, []byte(id))
}
