package catalogue

import (
	"slices"

	"starledger/aggregates/access"
	"starledger/aggregates/realm"
)

// Permissions lists every permission.
func Permissions() []access.Permission {
	all := slices.Clone(access.Others)
	for _, command := range Commands {
		all = append(all, access.Permission(command.Name))
	}
	return all
}

// PermissionsOf lists all that a key or a role may do, with no permission standing for others.
func PermissionsOf(meets func(access.Need) bool) []access.Permission {
	return slices.DeleteFunc(Permissions(), func(p access.Permission) bool { return !meets(NeedOf(p)) })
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

// decideWithinScope holds a request to its sender's game server and daily cap.
func (r *Request) decideWithinScope(s *realm.State, m realm.Moment) (Outcome, error) {
	if key := s.Keys[m.Sender]; key != nil && key.Server != "" {
		if err := key.MayName(realm.MentionedServers(nil, r.body)...); err != nil {
			return Outcome{}, err
		}
	}
	outcome, err := r.decideStep(s, m)
	if err != nil {
		return outcome, err
	}
	charges, err := s.Keyring.Charge(m, r.Command.Role, outcome.Events)
	outcome.Events = append(outcome.Events, charges...)
	return outcome, err
}

// RolesWith returns the names of the roles that have a permission.
func RolesWith(permission access.Permission) (names []string) {
	need := NeedOf(permission)
	for _, role := range access.Roles {
		if role.Meets(need) {
			names = append(names, string(role))
		}
	}
	return names
}
