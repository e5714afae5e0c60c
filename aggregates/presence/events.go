package presence

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
)

// Server is a game server's own name for itself.
type Server string

// MaxServerLength is the most characters that a server's name may have.
const MaxServerLength = 64

// UnmarshalText checks a name.
func (s *Server) UnmarshalText(text []byte) error {
	name := string(text)
	if strings.TrimSpace(name) == "" || utf8.RuneCountInString(name) > MaxServerLength || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("%.80q is not a server's name: use 1 to %d characters, none of them a control character", name, MaxServerLength)
	}
	*s = Server(name)
	return nil
}

// Permissions are what a game server says that a player may do.
type Permissions struct {
	// Freeze lets the player freeze others, and talk with frozen players.
	Freeze bool `json:"freeze,omitzero" doc:"True if the player may freeze others, and talk with frozen players."`
	// FreezeBypass keeps the player from being frozen.
	FreezeBypass bool `json:"freeze_bypass,omitzero" doc:"True if the player cannot be frozen."`
}

// Joined puts a player on a server, and takes them off any other.
type Joined struct {
	Player      player.ID   `json:"player"`
	Server      Server      `json:"server"`
	Hidden      bool        `json:"hidden,omitzero" doc:"True if the player is kept off opponent lists."`
	Permissions Permissions `json:"permissions,omitzero" doc:"All that the player has now. Absent if none."`
	Stamp
}

// JoinedLate is a join that is older than what is known of the player. It changes nothing.
type JoinedLate Joined

// AddressSeen follows a join that came with an address.
type AddressSeen struct {
	Player player.ID `json:"player"`
	// Address is a keyed hash. The address itself is stored nowhere.
	Address string `json:"address" doc:"A keyed hash of the IP address, which is itself stored nowhere. Empty once it is erased."`
}

// Personal implements personal.Event.
func (e *AddressSeen) Personal() (any, []player.ID) { return &e.Address, []player.ID{e.Player} }

// Updated changes a player's standing between two joins.
type Updated struct {
	Player      player.ID   `json:"player"`
	Hidden      bool        `json:"hidden,omitzero" doc:"True if the player is kept off opponent lists."`
	Permissions Permissions `json:"permissions,omitzero" doc:"All that the player has now. Absent if none."`
}

// Cause says why a player left a server.
type Cause string

// The causes.
const (
	Quit     Cause = "quit"
	Transfer Cause = "transfer"
	Shutdown Cause = "shutdown"
)

// Left takes a player off a server.
type Left struct {
	Player player.ID `json:"player"`
	Server Server    `json:"server"`
	Cause  Cause     `json:"cause" doc:"Why the player left: quit, transfer or shutdown."`
	Stamp
}

// LeftLate is a leave that does not end the player's latest join. It leaves them where they are.
type LeftLate Left

// ServerReset takes every player off a server that has stopped, is lost, or has started
// and so may have crashed. The commits after it cancel what that server hosted.
type ServerReset struct {
	Server    Server            `json:"server"`
	Started   bool              `json:"started" doc:"True if the server has started, and false if it has ended."`
	Heartbeat calendar.Duration `json:"heartbeat,omitzero" doc:"How often a server that has started will send one. Absent if never."`
	Lost      bool              `json:"lost,omitzero" doc:"True if the ledger ended it after three missed heartbeats."`
}

// EventType implements commit.Event.
func (*Joined) EventType() string { return "PlayerJoined.v1" }

// EventType implements commit.Event.
func (*JoinedLate) EventType() string { return "LateJoinIgnored.v1" }

// EventType implements commit.Event.
func (*AddressSeen) EventType() string { return "AddressSeen.v1" }

// EventType implements commit.Event.
func (*Updated) EventType() string { return "PresenceUpdated.v1" }

// EventType implements commit.Event.
func (*Left) EventType() string { return "PlayerLeft.v1" }

// EventType implements commit.Event.
func (*LeftLate) EventType() string { return "LateLeaveIgnored.v1" }

// EventType implements commit.Event.
func (*ServerReset) EventType() string { return "ServerReset.v1" }

// Format implements commit.Later for each report that has a stamp.
func (s Stamp) Format() int { return commit.SecondFormatIf(s.Given()) }

// Format implements commit.Later.
func (*JoinedLate) Format() int { return commit.SecondFormat }

// Format implements commit.Later.
func (e *ServerReset) Format() int { return commit.SecondFormatIf(e.Heartbeat != 0 || e.Lost) }
