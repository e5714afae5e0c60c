// Package realm owns one game world as a whole: the list of its features, the fold
// of commits into them, and the few decisions that cross features.
//
// A decision reads the state and returns events, or a *commit.Refusal. It never
// changes the state: only Apply does.
package realm

import (
	"fmt"
	"regexp"

	"starledger/aggregates/access"
	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/pack"
	"starledger/aggregates/player"
	"starledger/aggregates/reprice"
	"starledger/aggregates/rulebook"
	"starledger/aggregates/webhook"
)

// IDPattern is what a realm's id looks like. Ids become the names of files,
// streams and schemas, so they are plain.
const IDPattern = `^[a-z0-9][a-z0-9-]{0,39}$`

var idPattern = regexp.MustCompile(IDPattern)

// CheckID says why a text is not a realm's id, or returns nil.
func CheckID(id string) error {
	if !idPattern.MatchString(id) {
		return fmt.Errorf("%.64q is not a realm id: use 1 to 40 lower-case letters, digits and hyphens, starting with a letter or digit",
			id)
	}
	return nil
}

// Created is the first event of a realm.
type Created struct {
	Realm string `json:"realm" doc:"The realm's id."`
	// UUID goes into every secret, so that no two realms ever share one.
	UUID string `json:"uuid" doc:"Tells the realm from any other with the same id."`
	// Test is true for a realm that runs on the test clock.
	Test bool `json:"test" doc:"True if the realm runs on the test clock."`
	// PublicKey checks the realm's checkpoints.
	PublicKey string `json:"public_key,omitzero" doc:"The key that checks the realm's checkpoints."`
}

// WriterElected names the only process that appends from here on.
type WriterElected struct {
	// Node is new at each start of a process.
	Node string `json:"node" doc:"The id of the writer, which is new at each start of a process."`
	// Address is where other nodes reach it. An embedded log has none.
	Address string `json:"address,omitzero" doc:"Where other nodes reach it. Absent on an embedded log."`
}

// ClockMoved records that the test clock was moved to its commit's time.
type ClockMoved struct{}

// Restored records that the log was put back from a copy that may lack its tail.
type Restored struct{}

// EventType implements commit.Event.
func (*Restored) EventType() string { return "RealmRestored.v1" }

// EventType implements commit.Event.
func (*Created) EventType() string { return "RealmCreated.v1" }

// EventType implements commit.Event.
func (*WriterElected) EventType() string { return "WriterElected.v1" }

// EventType implements commit.Event.
func (*ClockMoved) EventType() string { return "ClockMoved.v1" }

// Facts are the small part of the state. Nothing that they point to is ever
// changed, so a copy can be handed to other goroutines.
type Facts struct {
	Created
	// Format, Mark, At and Sender are those of the last commit.
	Format int
	Mark   commit.Mark
	At     calendar.Instant
	Sender string
	Writer WriterElected
	// MasterKeys are the ids of the master keys that history depends on.
	MasterKeys []string
	Keys       access.Keys
	Rulebook   rulebook.Rulebook
	Hooks      webhook.Hooks
	Corrected  reprice.Corrected
}

// What a realm's callers give its decisions.
type (
	Moment   = feature.Moment
	Past     = feature.Past
	Deadline = feature.Deadline
	Wait     = feature.Wait
	Secrets  = feature.Secrets
	Purpose  = feature.Purpose
)

// The purposes of the secrets that are derived outside a decision.
const (
	ForDraw        = feature.ForDraw
	ForAPIKey      = feature.ForAPIKey
	ForFingerprint = feature.ForFingerprint
)

// Restore decides the commit that follows a restore, whether from a backup or an
// import: unless the operator says that it is a move with nothing lost, the lost
// tail may have revealed secrets. After this commit the writer replaces every open
// commitment, each before any command that touches it.
func (s *State) Restore(Moment) []commit.Event {
	return []commit.Event{&Restored{}, &pack.SweepStarted{Replace: true}}
}

// Book returns what a player owns.
func (s *State) Book(id player.ID) ledger.Book { return s.world.Books.Book(id) }

// Balance returns what a player can spend of a currency.
func (s *State) Balance(id player.ID, currency ledger.Currency) int64 {
	return s.world.Books.Purse(id).Amount(ledger.Money(currency))
}

// Stars returns a player's spendable stars.
func (s *State) Stars(id player.ID) int64 { return s.Balance(id, ledger.Stars.Currency) }

// InCirculation reports whether any player has some of one of the game's own currencies.
func (s *State) InCirculation(currency ledger.Currency) bool {
	return s.world.Books.InCirculation(currency)
}
