package access

import "slices"

// Permission names something that a key may do. The name of each command is one.
type Permission string

// The permissions that are not the name of a command.
const (
	// Read is for the reads and the feed that a game server needs.
	Read Permission = "read"
	// Inspect is for every read, and all of the feed. It covers Read.
	Inspect Permission = "inspect"
	// Play covers every play command.
	Play Permission = "play"
	// CreateToken is for making player tokens.
	CreateToken Permission = "create-token"
	// ReadPersonalKeys is for the keys that go with an export in a move.
	ReadPersonalKeys Permission = "read-personal-keys"
	// Rebuild is for rebuilding the views.
	Rebuild Permission = "rebuild"
)

// Others lists the permissions that are not the name of a command.
var Others = []Permission{Read, Inspect, Play, CreateToken, ReadPersonalKeys, Rebuild}

// Need lists the permissions of which any one allows something.
type Need []Permission

// Role names a set of permissions.
type Role string

// The roles.
const (
	Server    Role = "server"
	Admin     Role = "admin"
	Auditor   Role = "auditor"
	Support   Role = "support"
	Moderator Role = "moderator"
	Designer  Role = "designer"
)

// Roles lists every role.
var Roles = []Role{Server, Admin, Auditor, Support, Moderator, Designer}

// rolePermissions has every role but Admin, which has all permissions. Old logs are
// verified against it, so a released role may gain a permission and never lose one.
var rolePermissions = map[Role][]Permission{
	Server:  {Read, Play, CreateToken},
	Auditor: {Inspect},
	Support: {
		Inspect,
		"grant", "remove", "transfer-stars",
		"start-job",
	},
	Moderator: {
		Inspect,
		"freeze", "unfreeze", "toggle-freeze",
		"ban-player", "unban-player",
		"cancel-match", "void-duel", "void-trade", "void-match", "void-exchange", "void-purchase", "void-prize",
		"start-job",
	},
	Designer: {
		Inspect,
		"publish-rules", "withdraw-rules",
	},
}

// Permissions returns those of a role. Admin has no list.
func (r Role) Permissions() []Permission { return rolePermissions[r] }

// Extras returns what a key of the role can be given, and does not have unless it is.
func (r Role) Extras() []Permission {
	if r == Server {
		return []Permission{"set-arena"}
	}
	return nil
}

// Meets reports whether a role has one of the permissions that are needed.
func (r Role) Meets(need Need) bool { return r == Admin || need.metBy(r.Permissions()) }

func (n Need) metBy(held []Permission) bool {
	return slices.ContainsFunc(n, func(p Permission) bool { return slices.Contains(held, p) })
}
