package catalogue

import (
	"cmp"
	"slices"

	"starledger/aggregates/access"
	"starledger/aggregates/ban"
	"starledger/aggregates/freeze"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/aggregates/realm"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/starter"
	"starledger/aggregates/stash"
)

func permissionsOf(names []string) presence.Permissions {
	return presence.Permissions{Freeze: slices.Contains(names, "freeze"), FreezeBypass: slices.Contains(names, "freeze_bypass")}
}

// Stamped is part of a join and a leave, and lets them arrive in any order.
type Stamped struct {
	Connection string            `json:"connection,omitzero" minLength:"1" maxLength:"128" pattern:"^[ -~]*$" patternDescription:"printable ASCII" doc:"The game's id for the login, the same in its join and its leave."`
	HappenedAt *calendar.Instant `json:"happened_at,omitzero" doc:"When it happened. Over a minute ahead, it counts as left out."`
}

func (s Stamped) check() error {
	if s.HappenedAt != nil && *s.HappenedAt <= 0 {
		return malformed("happened_at must be after the start of 1970, or be left out")
	}
	return nil
}

func (s Stamped) stamp() presence.Stamp {
	stamp := presence.Stamp{Connection: s.Connection}
	if s.HappenedAt != nil {
		stamp.HappenedAt = *s.HappenedAt
	}
	return stamp
}

var playerJoined = define[playerJoinedBody, playerJoinedResult](Command{
	Name:        "player-joined",
	Summary:     "Report that a player has joined a server, and register one who is unknown",
	Example:     `{"player": "ann", "server": "lobby-1", "name": "Ann", "connection": "login-7f3a", "happened_at": "2027-01-06T17:00:00Z"}`,
	Role:        access.Server,
	Refusals:    []commit.Code{starter.UnknownStyle},
	WhileFrozen: true,
	Personal:    []string{"name", "ip"},
})

type playerJoinedBody struct {
	Player      player.ID       `json:"player"`
	Server      presence.Server `json:"server"`
	Name        string          `json:"name,omitzero" maxLength:"100" doc:"A display name."`
	Style       string          `json:"style,omitzero" maxLength:"64" doc:"The starter style, if the player is new."`
	IP          string          `json:"ip,omitzero" maxLength:"100" doc:"Only a keyed hash is stored."`
	Hidden      bool            `json:"hidden,omitzero" doc:"Keeps the player off opponent lists."`
	Permissions []string        `json:"permissions,omitempty" enum:"freeze,freeze_bypass" maxItems:"16" doc:"All that the player has now. Left out, they have none."`
	Stamped
}

type playerJoinedResult struct {
	Freeze    *freeze.Freeze    `json:"freeze" doc:"The freeze to apply, or null if the player is not frozen."`
	Ban       *ban.Ban          `json:"ban,omitzero" doc:"Set if the player is banned. The game decides whether they may stay."`
	Snapshots []stash.Inventory `json:"snapshots" doc:"What no server has restored yet, newest first."`
	Ignored   bool              `json:"ignored,omitzero" doc:"True if a later join is known, its leave came first, or its server has ended."`

	Registered  bool             `json:"registered" doc:"True if the player was new, and has been registered as by register-player."`
	Cards       []ruleset.CardID `json:"cards,omitempty" doc:"The starter deck, if this join dealt one."`
	Draw        string           `json:"draw,omitzero" doc:"The id of that deal's receipt."`
	WelcomePack *draw.Promise    `json:"welcome_pack,omitzero" doc:"For a new player, the commitment of a welcome pack that is on offer."`
	NextPack    *draw.Promise    `json:"next_pack,omitzero" doc:"For a new player, the commitment for their first shop pack."`

	AwaitingStyle bool `json:"awaiting_style,omitzero" doc:"True on every join until choose-style has dealt the starter deck."`
}

func (b *playerJoinedBody) check() error {
	return cmp.Or(checkText("name", b.Name, false), checkAddress("ip", &b.IP), b.Stamped.check())
}

func (b *playerJoinedBody) decide(s *realm.State, m realm.Moment) (playerJoinedResult, Outcome, error) {
	joined := presence.Joined{
		Player: b.Player, Server: b.Server, Hidden: b.Hidden, Permissions: permissionsOf(b.Permissions), Stamp: b.stamp(),
	}
	arrival, err := s.JoinServer(m, realm.Join{Joined: joined, Name: b.Name, Style: b.Style, IP: identifying(b.IP)})
	result := playerJoinedResult{Freeze: arrival.Freeze, Ban: arrival.Ban, Snapshots: arrival.Inventories, Ignored: arrival.Ignored}
	result.AwaitingStyle = s.Signups.AwaitsStyle(b.Player)
	if r := arrival.Registration; r != nil {
		result.AwaitingStyle = r.AwaitingStyle
		result.Registered, result.Cards, result.Draw = true, r.Cards, r.Draw
		result.WelcomePack, result.NextPack = r.Welcome.Promise(), r.Shop.Promise()
	}
	return result, emit(arrival.Events...), err
}

var playerLeft = define[playerLeftBody, playerLeftResult](Command{
	Name:        "player-left",
	Summary:     "Report that a player has left a server",
	Example:     `{"player": "ann", "server": "lobby-1", "cause": "quit", "connection": "login-7f3a", "happened_at": "2027-01-06T17:42:10Z"}`,
	Role:        access.Server,
	Refusals:    []commit.Code{player.Unknown},
	WhileFrozen: true,
})

type playerLeftBody struct {
	Player player.ID       `json:"player"`
	Server presence.Server `json:"server"`
	Cause  presence.Cause  `json:"cause" enum:"quit,transfer,shutdown" doc:"With transfer, they are moving to another server."`
	Stamped
}

type playerLeftResult struct {
	Commands []string `json:"commands" doc:"What to run, if the player quit while frozen."`
	Ignored  bool     `json:"ignored,omitzero" doc:"True if it does not end the player's latest join, so that nothing changed."`
}

func (b *playerLeftBody) decide(s *realm.State, m realm.Moment) (playerLeftResult, Outcome, error) {
	departure, err := s.LeaveServer(m, presence.Left{Player: b.Player, Server: b.Server, Cause: b.Cause, Stamp: b.stamp()})
	return playerLeftResult{Commands: departure.Commands, Ignored: departure.Ignored}, emit(departure.Events...), err
}

var updatePresence = define[updatePresenceBody, done](Command{
	Name:        "update-presence",
	Summary:     "Change a player's permissions, or whether they are hidden, between two joins",
	Example:     `{"player": "ann", "hidden": true}`,
	Role:        access.Server,
	Refusals:    []commit.Code{player.Unknown},
	WhileFrozen: true,
})

type updatePresenceBody struct {
	Player      player.ID `json:"player"`
	Hidden      *bool     `json:"hidden,omitzero" doc:"Keeps the player off opponent lists. Left out, it stays as it is."`
	Permissions []string  `json:"permissions,omitzero" enum:"freeze,freeze_bypass" maxItems:"16" doc:"All that the player has now. Left out, they stay as they are."`
}

func (b *updatePresenceBody) check() error {
	if b.Hidden == nil && b.Permissions == nil {
		return malformed("an update needs hidden or permissions")
	}
	return nil
}

func (b *updatePresenceBody) decide(s *realm.State, _ realm.Moment) (done, Outcome, error) {
	var permissions *presence.Permissions
	if b.Permissions != nil {
		permissions = new(permissionsOf(b.Permissions))
	}
	updated, err := s.Lobby.Update(b.Player, b.Hidden, permissions)
	return done{}, emit(updated), err
}
