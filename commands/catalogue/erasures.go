package catalogue

import (
	"starledger/aggregates/access"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
)

var erasePlayer = define[erasePlayerBody, erasePlayerResult](Command{
	Name:     "erase-player",
	Summary:  "Close an account for good, and destroy its display names, stored inventories and address hashes",
	Example:  `{"player": "bob", "reason": "Ticket 4711"}`,
	Role:     access.Admin,
	Refusals: []commit.Code{player.Unknown},
	Previews: true,
})

type erasePlayerBody struct {
	Player player.ID `json:"player"`
	Reason string    `json:"reason" maxLength:"1000" doc:"Why. It stays in the log, so it should not name the person."`
}

type erasePlayerResult struct {
	Player  player.ID   `json:"player"`
	Merged  []player.ID `json:"merged" doc:"The ids that were merged into the player, which are erased too."`
	InClear int         `json:"commits_in_clear" doc:"How many commits of format 1 still hold such data. Reads hide it, but exports and backups have it."`
	Notice  string      `json:"notice" doc:"What is left for the operator to do."`
}

// erasureNotice covers every store, since a replay of the answer may come from another.
const erasureNotice = "Earlier backups and exports are not changed. On EventStoreDB the player's keys stay on disk until each node " +
	"is scavenged. On PostgreSQL old rows stay on disk until VACUUM FULL, and in its archived WAL."

func (b *erasePlayerBody) check() error { return checkReason(b.Reason) }

func (b *erasePlayerBody) decide(s *realm.State, m realm.Moment) (erasePlayerResult, Outcome, error) {
	erasure, events, err := s.Erase(m, b.Player, b.Reason)
	if err != nil {
		return erasePlayerResult{}, Outcome{}, err
	}
	return erasePlayerResult{Player: b.Player, Merged: erasure.Merged, InClear: erasure.InClear, Notice: erasureNotice}, emit(events...), nil
}

// Erases reports whether the command destroys data, which must be gone from the views before it is answered.
func (c *Command) Erases() bool { return c == erasePlayer }
