package freeze

import (
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/aggregates/ruleset"
)

// Notice is what every event of a freeze tells the staff on all servers.
type Notice struct {
	Freeze string    `json:"freeze" doc:"The id of the freeze."`
	Player player.ID `json:"player"`
	// Staff froze the player, or in a release let them go. None is the console.
	Staff player.ID `json:"staff,omitzero" doc:"Who froze the player, or in a release let them go. Absent for the console."`
	// Server is where it happened.
	Server presence.Server `json:"server" doc:"The game server where it happened."`
}

// Frozen puts a freeze in force. It is also the state of that freeze.
type Frozen struct {
	Notice
	Reason string           `json:"reason,omitzero" doc:"The words of whoever froze the player, if they gave any."`
	Since  calendar.Instant `json:"since" doc:"When the freeze began."`
	// Until is set for a timed freeze.
	Until calendar.Instant `json:"until,omitzero" doc:"When a timed freeze ends. Absent if it has no end."`
}

// Released ends a freeze.
type Released struct {
	Notice
	FrozenBy player.ID `json:"frozen_by,omitzero" doc:"Who had frozen the player. Absent for the console."`
	Reason   string    `json:"reason,omitzero" doc:"The words of whoever released the player, if they gave any."`
	// Expired is true if a timed freeze ran out.
	Expired bool `json:"expired,omitzero" doc:"True if a timed freeze ran out."`
}

// Quit says that a frozen player has disconnected.
type Quit struct {
	Notice
	// Alert is the rule set's alert_quit.
	Alert    bool     `json:"alert" doc:"True if the rule set wants staff to be alerted."`
	Commands []string `json:"commands,omitempty" doc:"What the named server is to run. Absent if player-left was answered with them."`
}

// Personal implements personal.Event. The commands can have the player's name.
func (e *Quit) Personal() (any, []player.ID) { return &e.Commands, []player.ID{e.Player} }

// Awaited says that a frozen player has left by transfer, and has quit unless they arrive in time.
type Awaited struct {
	Notice
	Within calendar.Duration `json:"within" doc:"How long they have to join a server."`
}

// Returned says that a frozen player has joined a server.
type Returned struct {
	Notice
}

// EventType implements commit.Event.
func (*Frozen) EventType() string { return "PlayerFrozen.v1" }

// EventType implements commit.Event.
func (*Released) EventType() string { return "PlayerReleased.v1" }

// EventType implements commit.Event.
func (*Quit) EventType() string { return "FrozenPlayerQuit.v1" }

// EventType implements commit.Event.
func (*Returned) EventType() string { return "FrozenPlayerReturned.v1" }

// EventType implements commit.Event.
func (*Awaited) EventType() string { return "FrozenPlayerAwaited.v1" }

// Format implements commit.Later.
func (*Awaited) Format() int { return commit.SecondFormat }

// Format implements commit.Later.
func (e *Quit) Format() int { return commit.SecondFormatIf(len(e.Commands) > 0) }

// On returns the freeze's notice for something that happens on a server.
func (f *Frozen) On(server presence.Server) Notice {
	notice := f.Notice
	notice.Server = server
	return notice
}

// Release returns the end of the freeze.
func (f *Frozen) Release(staff player.ID, server presence.Server, reason string) *Released {
	return &Released{
		Notice:   Notice{Freeze: f.Freeze, Player: f.Player, Staff: staff, Server: server},
		FrozenBy: f.Staff,
		Reason:   reason,
	}
}

// Freeze is a freeze as game servers are told of it.
type Freeze struct {
	Freeze   string            `json:"freeze" doc:"The id of the freeze."`
	Staff    *player.ID        `json:"staff" doc:"Who froze the player. Null for the console."`
	Server   presence.Server   `json:"server" doc:"Where the player was frozen."`
	Reason   string            `json:"reason,omitzero" doc:"The words of whoever froze the player, if they gave any."`
	Since    calendar.Instant  `json:"since" doc:"When the freeze began."`
	Until    *calendar.Instant `json:"until" doc:"When a timed freeze ends. Null if it has no end."`
	Settings *ruleset.Freeze   `json:"settings,omitzero" doc:"What to apply to the player, from the current rule set."`
}

// Shown returns nil for a nil freeze.
func (f *Frozen) Shown(settings *ruleset.Freeze) *Freeze {
	if f == nil {
		return nil
	}
	shown := &Freeze{Freeze: f.Freeze, Server: f.Server, Reason: f.Reason, Since: f.Since, Settings: settings}
	if f.Staff != "" {
		shown.Staff = &f.Staff
	}
	if f.Until != 0 {
		shown.Until = &f.Until
	}
	return shown
}

// Refuse says that the freeze keeps its player from doing something.
func (f *Frozen) Refuse() error {
	return commit.Refuse(player.Frozen, "%s has been frozen since %s, and must be released first", f.Player, f.Since)
}
