package catalogue

import (
	"github.com/go-json-experiment/json/jsontext"

	"starledger/aggregates/access"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/match"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/aggregates/realm"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/stash"
)

var storeSnapshot = define[storeSnapshotBody, storeSnapshotResult](Command{
	Name:        "store-snapshot",
	Summary:     "Keep a player's armour or inventory with their freeze, match or training",
	Example:     `{"player": "bob", "server": "lobby-1", "data": {"helmet": "iron"}}`,
	Role:        access.Server,
	Refusals:    []commit.Code{player.Unknown, match.NotInMatch, stash.TooMany},
	WhileFrozen: true,
	// The size of the data is that without white space, which the body may have.
	MaxBytes: 2 * ruleset.MaxSnapshotBytes,
	Personal: []string{"data"},
})

type storeSnapshotBody struct {
	Player player.ID       `json:"player"`
	Server presence.Server `json:"server"`
	Data   jsontext.Value  `json:"data" doc:"Any JSON of up to the rule set's snapshots.max_bytes, which is 32 KiB by default."`
}

type storeSnapshotResult struct {
	Snapshot string `json:"snapshot" doc:"The id to confirm its restoring by."`
	With     string `json:"with" doc:"The id of the freeze, match or training session."`
}

func (b *storeSnapshotBody) check() error {
	if b.Data.Kind() == 'n' {
		return malformed("data is null; send what is to be restored")
	}
	return checkJSON("data", &b.Data, ruleset.MaxSnapshotBytes)
}

func (b *storeSnapshotBody) decide(s *realm.State, m realm.Moment) (storeSnapshotResult, Outcome, error) {
	if most := s.Rulebook.Current().Rules.SnapshotBytes(); len(b.Data) > most {
		return storeSnapshotResult{}, Outcome{}, malformed(
			"data takes %d bytes as JSON; the most is %d, which snapshots.max_bytes in the rule set can change", len(b.Data), most)
	}
	stored, err := s.StoreInventory(m, b.Player, b.Server, b.Data)
	if err != nil {
		return storeSnapshotResult{}, Outcome{}, err
	}
	return storeSnapshotResult{Snapshot: stored.Snapshot, With: stored.With}, emit(stored), nil
}

var confirmRestored = define[confirmRestoredBody, done](Command{
	Name:        "confirm-restored",
	Summary:     "Say that a snapshot has been given back, so that it comes back no more",
	Example:     `{"player": "bob", "snapshot": "snapshot-01a2"}`,
	Role:        access.Server,
	Refusals:    []commit.Code{player.Unknown, stash.Unknown},
	WhileFrozen: true,
})

type confirmRestoredBody struct {
	Player   player.ID `json:"player"`
	Snapshot string    `json:"snapshot" minLength:"1" maxLength:"128" doc:"The id of one of the player's pending snapshots."`
}

func (b *confirmRestoredBody) decide(s *realm.State, _ realm.Moment) (done, Outcome, error) {
	restored, err := s.Stashes.Confirm(b.Player, b.Snapshot)
	return done{}, emit(restored), err
}
