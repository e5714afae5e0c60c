package player

import "starledger/aggregates/kernel/commit"

// Erasure destroys a player's display names, inventories and address hashes. Whatever
// keeps any of those must drop them when it folds this event.
type Erasure struct {
	Player  ID   `json:"player"`
	Merged  []ID `json:"merged,omitempty" doc:"The ids that were merged into the player, which are erased too."`
	InClear int  `json:"commits_in_clear,omitzero" doc:"How many commits of format 1 still hold such data, which reads now hide."`
}

// EventType implements commit.Event.
func (*Erasure) EventType() string { return "PlayerErased.v1" }

// Format implements commit.Later.
func (*Erasure) Format() int { return commit.SecondFormat }

// IDs returns every id that is erased.
func (e *Erasure) IDs() []ID { return append([]ID{e.Player}, e.Merged...) }
