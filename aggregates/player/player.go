// Package player owns who exists in a realm, and what keeps each of them busy.
package player

import (
	"fmt"

	"starledger/aggregates/calendar"
	"starledger/aggregates/commit"
	"starledger/aggregates/table"
)

// The refusals about players.
const (
	Unknown commit.Code = "unknown_player"
	Exists  commit.Code = "player_exists"
	Busy    commit.Code = "player_busy"
	Same    commit.Code = "same_player"
)

// Registered opens a player's account.
type Registered struct {
	Player ID `json:"player"`
}

// Named sets a display name. It is an event of its own so that a name can one
// day be erased without touching the rest of its commit.
type Named struct {
	Player ID     `json:"player"`
	Name   string `json:"name"`
}

// EventType implements commit.Event.
func (*Registered) EventType() string { return "PlayerRegistered.v1" }

// EventType implements commit.Event.
func (*Named) EventType() string { return "PlayerNamed.v1" }

// Activity is something under way that a player can be in only one of.
type Activity struct {
	Kind      ActivityKind     `json:"kind" enum:"duel"`
	ID        string           `json:"id"`
	ExpiresAt calendar.Instant `json:"expires_at"`
}

// ActivityKind says what an activity is.
type ActivityKind string

// InDuel is a story or free duel.
const InDuel ActivityKind = "duel"

// Player is what decisions need to know of an account.
type Player struct {
	// Activity is nil while the player is free.
	Activity *Activity
}

// Roster is the state of all players.
type Roster struct {
	Players table.Table[ID, Player]
}

// Register folds a Registered event.
func (r *Roster) Register(e *Registered) error {
	if _, exists := r.Players.Get(e.Player); exists {
		return fmt.Errorf("player %s is registered twice", e.Player)
	}
	r.Players.Set(e.Player, Player{})
	return nil
}

// Claim folds the start of an activity.
func (r *Roster) Claim(id ID, activity Activity) error {
	p, exists := r.Players.Get(id)
	if !exists || p.Activity != nil {
		return fmt.Errorf("player %s enters %s, but is unknown or busy", id, activity.ID)
	}
	p.Activity = &activity
	r.Players.Set(id, p)
	return nil
}

// Release folds the end of an activity.
func (r *Roster) Release(id ID, activityID string) error {
	p, _ := r.Players.Get(id)
	if p.Activity == nil || p.Activity.ID != activityID {
		return fmt.Errorf("player %s leaves %s without being in it", id, activityID)
	}
	p.Activity = nil
	r.Players.Set(id, p)
	return nil
}

// Find returns a player, or refuses.
func (r *Roster) Find(id ID) (Player, error) {
	p, exists := r.Players.Get(id)
	if !exists {
		return Player{}, commit.Refuse(Unknown, "there is no player %s; send register-player first", id)
	}
	return p, nil
}

// Admit decides to open an account.
func (r *Roster) Admit(id ID, name string) ([]commit.Event, error) {
	if _, exists := r.Players.Get(id); exists {
		return nil, commit.Refuse(Exists, "player %s is already registered", id)
	}
	events := []commit.Event{&Registered{Player: id}}
	if name != "" {
		events = append(events, &Named{Player: id, Name: name})
	}
	return events, nil
}
