// Package player owns who exists in a realm, and what keeps each of them busy.
package player

import (
	"fmt"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/ruleset"
)

// The refusals about players.
const (
	Unknown commit.Code = "unknown_player"
	Exists  commit.Code = "player_exists"
	Busy    commit.Code = "player_busy"
	Same    commit.Code = "same_player"
	Frozen  commit.Code = "player_frozen"

	AlreadyImported commit.Code = "already_imported"
	FutureDate      commit.Code = "future_date"
)

// Registered opens a player's account.
type Registered struct {
	Player ID `json:"player"`
}

// Named sets a display name.
type Named struct {
	Player ID     `json:"player"`
	Name   string `json:"name" doc:"The player's display name from now on. Empty once it is erased."`
}

// Personal implements personal.Event.
func (e *Named) Personal() (any, []ID) { return &e.Name, []ID{e.Player} }

// Imported follows Registered for a player whom the game already had. Their stars
// and cards are in the commit's movements.
type Imported struct {
	Player ID `json:"player"`
	// Since is the account's date.
	Since         calendar.Instant     `json:"since" doc:"The account's date in the game."`
	Beaten        []ruleset.OpponentID `json:"beaten,omitempty" doc:"The numbers of the opponents beaten in the story before."`
	OnlineWins    int                  `json:"online_wins,omitzero" doc:"Earlier match wins, which count for the level."`
	WelcomeOpened bool                 `json:"welcome_pack_opened,omitzero" doc:"True if the player has had the welcome pack."`
}

// EventType implements commit.Event.
func (*Imported) EventType() string { return "PlayerImported.v1" }

// EventType implements commit.Event.
func (*Registered) EventType() string { return "PlayerRegistered.v1" }

// EventType implements commit.Event.
func (*Named) EventType() string { return "PlayerNamed.v1" }

// Player is what decisions need to know of an account.
type Player struct {
	Name string
	// Since is the account's date.
	Since    calendar.Instant
	Imported bool
	// StoryOpponents and OnlineWins are what counts for the level: the different
	// opponents beaten in the story, and the match wins.
	StoryOpponents int
	OnlineWins     int
	// Activity is nil while the player is free.
	Activity *Activity
}

// Roster is the state of all players.
type Roster struct {
	Players table.Packed[ID, Player]
	// Closures has the closed accounts, and OldIDs all the ids that were merged into each of the others.
	Closures table.Table[ID, *Closed]
	OldIDs   table.Table[ID, []ID]
}

// Register folds a Registered event.
func (r *Roster) Register(e *Registered, at calendar.Instant) error {
	if _, exists := r.Players.Get(e.Player); exists {
		return fmt.Errorf("player %s is registered twice", e.Player)
	}
	r.Players.Set(e.Player, Player{Since: at})
	return nil
}

// Change folds a change to a player, who must exist.
func (r *Roster) Change(id ID, change func(*Player)) error {
	p, exists := r.Players.Get(id)
	if !exists {
		return fmt.Errorf("there is no player %s", id)
	}
	change(&p)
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

// AllExist refuses the first player who is unknown.
func (r *Roster) AllExist(ids ...ID) error {
	for _, id := range ids {
		if _, err := r.Find(id); err != nil {
			return err
		}
	}
	return nil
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

// Format implements commit.Later. Every other event about a player comes after this one.
func (e *Registered) Format() int { return e.Player.Format() }
