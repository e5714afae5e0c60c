package openapi

import (
	"fmt"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"starledger/aggregates/access"
	"starledger/api/redact"
	"starledger/commands/catalogue"
)

// Access says whether a route needs an API key.
type Access int

// The zero Access is KeyNeeded.
const (
	KeyNeeded Access = iota
	KeyOptional
	KeyOrToken
	NoKey
)

var security = map[Access][]map[string][]string{
	KeyNeeded:   {{"key": {}}},
	KeyOptional: {{"key": {}}, {}},
	KeyOrToken:  {{"key": {}}, {"player": {}}},
	NoKey:       {{}},
}

var securitySchemes = map[string]*huma.SecurityScheme{
	"key": {Type: "http", Scheme: "bearer", Description: "An API key of the realm, or the root key."},
	"player": {Type: "http", Scheme: "bearer", Description: "A token from create-token, for that player's own account and feed. " +
		"What it is sent lacks these fields, even where a schema requires them: " + strings.Join(redact.Hidden, ", ") + "."},
}

// Needs says which permission a route needs, and which roles have it.
func Needs(permission access.Permission) string {
	return fmt.Sprintf("Needs `%s` (%s).", permission, strings.Join(catalogue.RolesWith(permission), ", "))
}
