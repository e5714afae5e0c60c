package catalogue

import (
	"slices"

	"starledger/aggregates/access"
)

// Permissions lists every permission.
func Permissions() []access.Permission {
	all := slices.Clone(access.Others)
	for _, command := range Commands {
		all = append(all, access.Permission(command.Name))
	}
	return all
}

// NeedOf returns a permission, with the wider one that covers it, if any.
func NeedOf(permission access.Permission) access.Need {
	if permission == access.Read {
		return access.Need{access.Read, access.Inspect}
	}
	if command := Find(string(permission)); command != nil {
		return command.Need()
	}
	return access.Need{permission}
}

// Need returns the permissions that allow the command.
func (c *Command) Need() access.Need {
	if c.Role == access.Server {
		return access.Need{access.Permission(c.Name), access.Play}
	}
	return access.Need{access.Permission(c.Name)}
}

// Allows reports whether a role may send the command.
func (c *Command) Allows(role access.Role) bool { return role.Meets(c.Need()) }
