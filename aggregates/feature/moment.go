package feature

import (
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
)

// Moment is what a decision is told of the world outside.
type Moment struct {
	Now calendar.Instant
	// Sender is the id of the caller's key. It is empty for what the ledger does by itself.
	Sender string
	// NewID returns a random UUID.
	NewID   func() string
	Secrets Secrets
	// Past is set for a void, and for an exchange with a ref.
	Past Past
}

// Past is what history holds of one thing, such as a duel. Finished things leave the
// state, so the writer fetches the commits of the end and of any void.
type Past struct {
	Ended  *commit.Commit
	Voided *commit.Commit
	// Repriced is the last commit in which a correction gave the thing another worth.
	Repriced *commit.Commit
}

// Secrets derives secrets from the master keys. The same arguments always give
// the same secret.
type Secrets interface {
	// Current returns the id of the master key for new secrets.
	Current() string
	// Has reports whether a master key is at hand.
	Has(masterKey string) bool
	// Derive needs a master key that is at hand.
	Derive(masterKey string, purpose Purpose, realmUUID string, subject []byte) commit.Hash
}

// Purpose keeps secrets for different uses apart.
type Purpose string

// The purposes of secrets.
const (
	ForDraw        Purpose = "draw"
	ForAPIKey      Purpose = "api-key"
	ForFingerprint Purpose = "fingerprint"
	ForSeed        Purpose = "match-seed"
	ForAddress     Purpose = "address"
	ForPlayerToken Purpose = "player-token"
	ForCheckpoint  Purpose = "checkpoint"
)
