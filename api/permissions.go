package api

import (
	"slices"

	"starledger/aggregates/access"
	"starledger/commands/catalogue"
)

// audience says who may use a route: the keys with that permission, or one of these.
type audience access.Permission

const (
	// keyHolders are game servers and staff.
	keyHolders audience = ""
	// everyone needs no key, if the rule set is public.
	everyone audience = "everyone"
	// staff may read everything.
	staff = audience(access.Inspect)
)

func (a audience) permission() access.Permission {
	if a == keyHolders || a == everyone {
		return access.Read
	}
	return access.Permission(a)
}

func (c caller) may(permission access.Permission) bool {
	return c.role.Meets(catalogue.NeedOf(permission))
}

// require returns the answer to a caller who lacks a permission, and otherwise nil.
func (c caller) require(permission access.Permission) error {
	if c.may(permission) {
		return nil
	}
	return forbidden("this needs an admin key, or another with the permission %s; this one has the role %s", permission, c.role)
}

// permissions lists all that the caller may do.
func (c caller) permissions() []access.Permission {
	return slices.DeleteFunc(catalogue.Permissions(), func(p access.Permission) bool { return !c.may(p) })
}

func isStaff(who caller) bool { return who.may(access.Inspect) }
