package api

import (
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"starledger/aggregates/access"
	"starledger/aggregates/player"
	"starledger/commands/catalogue"
)

// audience says who may use a route: the keys with that permission, or one of these.
type audience access.Permission

const (
	// keyHolders are game servers and staff.
	keyHolders audience = ""
	// everyone needs no key, if the rule set is public.
	everyone audience = "everyone"
	// owner is keyHolders, and the token of the player whom the path names.
	owner audience = "owner"
	// staff may read everything.
	staff = audience(access.Inspect)
)

func (a audience) permission() access.Permission {
	if a == keyHolders || a == everyone || a == owner {
		return access.Read
	}
	return access.Permission(a)
}

// admits returns the answer to a caller who is not of the audience, and otherwise nil.
func (a audience) admits(c echo.Context, who caller, public bool) error {
	switch {
	case who.token != nil && a == owner && namesOnly(c, who.token.Player):
		return nil
	case who.key != nil && a == everyone && public:
		return nil
	}
	return who.require(a.permission())
}

// namesOnly reports whether a request's path names no player but one.
func namesOnly(c echo.Context, id player.ID) bool {
	if !slices.Contains(c.ParamNames(), "player") {
		return true
	}
	named, err := player.ParseID(pathValue(c, c.Param("player")))
	return err == nil && named == id
}

func (c caller) may(permission access.Permission) bool {
	return c.key != nil && c.key.Meets(catalogue.NeedOf(permission))
}

var errOnlyOwn = forbidden("a player token reads that player's own account and feed, and nothing else")

// require returns the answer to a caller who lacks a permission, and otherwise nil.
func (c caller) require(permission access.Permission) error {
	switch {
	case c.may(permission):
		return nil
	case c.key == nil:
		return errOnlyOwn
	case c.key.Permissions != nil:
		return forbidden("this needs the permission %s, and the key has only %v", permission, c.key.Permissions)
	}
	return forbidden("this needs the permission %s, as in the role %s; this key has the role %s",
		permission, strings.Join(catalogue.RolesWith(permission), " or "), c.key.Role)
}

func isStaff(who caller) bool { return who.may(access.Inspect) }
