package api

import (
	"strings"

	"starledger/aggregates/access"
	"starledger/commands/catalogue"
	"starledger/projections"
	"starledger/projections/keys"
)

type sendersParams struct {
	Senders string `json:"senders" maxLength:"6500" pattern:"^[ -~]*$" patternDescription:"printable ASCII" doc:"The ids of keys, with commas between."`
}

type roleList struct {
	Items []rolePermissions `json:"items" doc:"Every role."`
}

type rolePermissions struct {
	Role        access.Role         `json:"role" doc:"Its name, as create-key takes it."`
	Permissions []access.Permission `json:"permissions" doc:"All that it allows, with none standing for others."`
	Extras      []access.Permission `json:"extras,omitempty" doc:"What a key of the role has only if its permissions name it."`
}

var keyReads = []*read{
	defineRead(read{
		id: "list-keys", path: "/keys", audience: staff,
		summary: "The realm's API keys, newest first",
	}, func(p *PageParams, v *viewer) (projections.Page[keys.Key], error) {
		return keys.List(v.Reader, v.now, p.paging())
	}),

	defineRead(read{
		id: "list-roles", path: "/roles", audience: staff,
		summary: "The permissions of each role",
	}, func(*struct{}, *viewer) (list roleList, err error) {
		for _, role := range access.Roles {
			list.Items = append(list.Items, rolePermissions{Role: role, Permissions: catalogue.PermissionsOf(role.Meets), Extras: role.Extras()})
		}
		return list, nil
	}),

	defineRead(read{
		id: "get-sender-names", path: "/sender-names", audience: staff,
		summary: "The names of the keys that sent some commands",
	}, func(p *sendersParams, v *viewer) (keys.SenderNames, error) {
		return keys.NamesOf(v.Reader, strings.Split(p.Senders, ","))
	}),
}
