package player

import (
	"cmp"
	"fmt"
	"slices"

	"starledger/aggregates/kernel/commit"
)

// Standing says whether an account can be used.
type Standing string

// The standings. A ban can end, but an account that is merged or erased is closed for good.
const (
	Open   Standing = "open"
	Banned Standing = "banned"
	Merged Standing = "merged"
	Erased Standing = "erased"
)

// Closed reports whether the standing is that of a closed account.
func (s Standing) Closed() bool { return s == Merged || s == Erased }

// The refusals about a player's standing.
const (
	IsBanned commit.Code = "player_banned"
	IsMerged commit.Code = "player_merged"
	IsErased commit.Code = "player_erased"
)

// Closed closes an account for good. It is also the state of that closure.
type Closed struct {
	Player   ID       `json:"player"`
	Standing Standing `json:"standing" enum:"merged,erased" doc:"Why the account is closed."`
	Into     ID       `json:"into,omitzero" doc:"For a merge, the id that the player goes on with."`
	Reason   string   `json:"reason" doc:"Why, in the staff member's words."`
}

// Merge hands what a closed account had to another. Each feature that keeps something
// for a player follows it. The goods are in the movements after it.
type Merge struct {
	Merge string `json:"merge" doc:"The id of the merge, which is the cause of its movements."`
	From  ID     `json:"from" doc:"The old id."`
	Into  ID     `json:"into" doc:"The id that the player goes on with."`

	Freeze string `json:"freeze,omitzero" doc:"The freeze that the new id is under, if any. Snapshots that were stored with a freeze now wait for this one."`
}

// EventType implements commit.Event.
func (*Closed) EventType() string { return "AccountClosed.v1" }

// EventType implements commit.Event.
func (*Merge) EventType() string { return "PlayersMerged.v1" }

// Format implements commit.Later.
func (*Closed) Format() int { return commit.SecondFormat }

// Format implements commit.Later.
func (*Merge) Format() int { return commit.SecondFormat }

// Refuse says that an id is closed. heir is the id that has the account now.
func (s Standing) Refuse(id, heir ID) error {
	if s == Erased {
		return commit.Refuse(IsErased, "%s has been erased, and the id cannot be used again", id)
	}
	detail := fmt.Sprintf("%s has been merged into %s; use that id", id, heir)
	return &commit.Refusal{Code: IsMerged, Detail: detail, MergedInto: string(heir)}
}

// Close folds a Closed event.
func (r *Roster) Close(e *Closed) error {
	named := []ID{e.Player}
	if e.Standing == Merged {
		named = append(named, e.Into)
	}
	if r.AllExist(named...) != nil || r.NoneClosed(named...) != nil || !e.Standing.Closed() || e.Into == e.Player {
		return fmt.Errorf("the account of %s cannot be closed as %s", e.Player, e.Standing)
	}
	r.Closures.Set(e.Player, e)
	if e.Standing == Merged {
		r.OldIDs.Set(e.Into, slices.Concat(r.MergedInto(e.Into), r.MergedInto(e.Player), []ID{e.Player}))
		r.OldIDs.Delete(e.Player)
	}
	return nil
}

// Closure returns how an account was closed, or nil if it is not.
func (r *Roster) Closure(id ID) *Closed {
	closed, _ := r.Closures.Get(id)
	return closed
}

// Heir returns the id that has a player's account now, which is their own unless it was merged.
func (r *Roster) Heir(id ID) ID {
	for closed := r.Closure(id); closed != nil && closed.Into != ""; closed = r.Closure(id) {
		id = closed.Into
	}
	return id
}

// MergedInto returns every id whose heir a player is. The caller must not change the list.
func (r *Roster) MergedInto(id ID) []ID {
	old, _ := r.OldIDs.Get(id)
	return old
}

// NoneClosed refuses the first of some players whose account is closed.
func (r *Roster) NoneClosed(ids ...ID) error {
	for _, id := range ids {
		closed := r.Closure(id)
		if closed == nil {
			continue
		}
		// An id is erased with the account that it was merged into.
		heir := r.Heir(id)
		return cmp.Or(r.Closure(heir), closed).Standing.Refuse(id, heir)
	}
	return nil
}
