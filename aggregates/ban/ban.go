// Package ban owns the bans that keep a player from playing, for a time or for good.
package ban

import (
	"cmp"
	"fmt"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/player"
)

// The refusals about banning.
const (
	AlreadyBanned commit.Code = "already_banned"
	NotBanned     commit.Code = "not_banned"
)

// Banned puts a ban in force, in place of any other of that player's. It is also the state of that ban.
type Banned struct {
	Ban    string           `json:"ban" doc:"The id of the ban."`
	Player player.ID        `json:"player"`
	Reason string           `json:"reason" doc:"Why, in the staff member's words."`
	Until  calendar.Instant `json:"until,omitzero" doc:"When a timed ban ends. Absent if it has no end."`
	// Since is the time of the event's commit. Only the state's copies have it.
	Since calendar.Instant `json:"-"`
}

// Lifted ends a ban.
type Lifted struct {
	Ban     string    `json:"ban" doc:"The id of the ban."`
	Player  player.ID `json:"player"`
	Reason  string    `json:"reason,omitzero" doc:"Why, in the staff member's words. Absent if the ban ran out."`
	Expired bool      `json:"expired,omitzero" doc:"True if a timed ban ran out."`
}

// EventType implements commit.Event.
func (*Banned) EventType() string { return "PlayerBanned.v1" }

// EventType implements commit.Event.
func (*Lifted) EventType() string { return "PlayerUnbanned.v1" }

// Format implements commit.Later.
func (*Banned) Format() int { return commit.SecondFormat }

// Format implements commit.Later.
func (*Lifted) Format() int { return commit.SecondFormat }

// Ban is a ban as callers are told of it.
type Ban struct {
	Ban    string            `json:"ban" doc:"The id of the ban."`
	Reason string            `json:"reason" doc:"Why, in the staff member's words."`
	Since  calendar.Instant  `json:"since" doc:"When the ban began."`
	Until  *calendar.Instant `json:"until" doc:"When a timed ban ends. Null if it has no end."`
}

// Shown returns nil for a nil ban.
func (e *Banned) Shown() *Ban {
	if e == nil {
		return nil
	}
	shown := &Ban{Ban: e.Ban, Reason: e.Reason, Since: e.Since}
	if e.Until != 0 {
		shown.Until = &e.Until
	}
	return shown
}

// Refuse says that the ban keeps a player from playing.
func (b *Ban) Refuse(id player.ID) error {
	return commit.Refuse(player.IsBanned, "%s is banned %s", id, b.Term())
}

// Term says in words how long the ban lasts.
func (b *Ban) Term() string {
	if b.Until == nil {
		return "for good"
	}
	return "until " + b.Until.String()
}

// Bans is the feature: the bans in force.
type Bans struct {
	world   *feature.World
	players table.Table[player.ID, *Banned]
}

// runsOut is the kind of a timed ban's deadline, which has the player's id.
const runsOut feature.Kind = "ban"

// Declare registers the feature. Closing an account ends its ban with no event, since nobody is let back in.
func (b *Bans) Declare(world *feature.World) feature.Declaration {
	b.world = world
	return feature.Declaration{
		Events: []feature.Event{
			{Topic: "bans", ForServers: true, Fold: feature.Checked(b.foldBanned)},
			{Topic: "bans", ForServers: true, Fold: feature.On(func(e *Lifted) { b.remove(e.Player) })},
		},
		Follows: []feature.Fold{feature.On(func(e *player.Closed) { b.remove(e.Player) })},
		Tables:  []table.Saver{&b.players},
		Ends:    feature.Ends{runsOut: b.expire},
	}
}

func (b *Bans) foldBanned(e *Banned) error {
	if cmp.Or(b.world.Roster.AllExist(e.Player), b.world.Roster.NoneClosed(e.Player)) != nil {
		return fmt.Errorf("%s is banned, but is unknown or closed", e.Player)
	}
	b.remove(e.Player)
	banned := *e
	banned.Since = b.world.At
	b.players.Set(e.Player, &banned)
	if e.Until != 0 {
		b.world.Deadlines.Set(runsOut, string(e.Player), e.Until, feature.NoRules)
	}
	return nil
}

func (b *Bans) remove(id player.ID) {
	b.players.Delete(id)
	b.world.Deadlines.Remove(runsOut, string(id))
}

// Of returns a player's ban, or nil.
func (b *Bans) Of(id player.ID) *Banned {
	banned, _ := b.players.Get(id)
	return banned
}

// Any reports whether any player of the realm is banned.
func (b *Bans) Any() bool { return b.players.Len() > 0 }

// NoneBanned refuses the first of some players who is banned.
func (b *Bans) NoneBanned(ids ...player.ID) error {
	for _, id := range ids {
		if banned := b.Of(id); banned != nil {
			return banned.Shown().Refuse(id)
		}
	}
	return nil
}

// Ban decides the ban itself, which with a duration of 0 has no end. Package realm
// adds the end of all that the player has under way.
func (b *Bans) Ban(m feature.Moment, id player.ID, reason string, duration calendar.Duration) (*Banned, error) {
	if err := b.world.Roster.AllExist(id); err != nil {
		return nil, err
	}
	if earlier := b.Of(id); earlier != nil {
		return nil, commit.Refuse(AlreadyBanned, "%s is banned already, %s; unban them first to change that", id, earlier.Shown().Term())
	}
	banned := &Banned{Ban: b.world.NextID("ban"), Player: id, Reason: reason, Since: m.Now}
	if duration > 0 {
		banned.Until = m.Now.Add(duration)
	}
	return banned, nil
}

// Lift decides to end a player's ban.
func (b *Bans) Lift(id player.ID, reason string) (*Lifted, error) {
	if err := b.world.Roster.AllExist(id); err != nil {
		return nil, err
	}
	banned := b.Of(id)
	if banned == nil {
		return nil, commit.Refuse(NotBanned, "%s is not banned", id)
	}
	return &Lifted{Ban: banned.Ban, Player: id, Reason: reason}, nil
}

func (b *Bans) expire(_ feature.Moment, due feature.Deadline) []commit.Event {
	banned := b.Of(player.ID(due.ID))
	return []commit.Event{&Lifted{Ban: banned.Ban, Player: banned.Player, Expired: true}}
}
