package api

import (
	"strings"

	"starledger/projections"
	"starledger/projections/keys"
)

type sendersParams struct {
	Senders string `json:"senders" maxLength:"6500" pattern:"^[ -~]*$" patternDescription:"printable ASCII" doc:"The ids of keys, with commas between."`
}

var keyReads = []*read{
	defineRead(read{
		id: "list-keys", path: "/keys", audience: staff,
		summary: "The realm's API keys, newest first",
	}, func(p *PageParams, v *viewer) (projections.Page[keys.Key], error) {
		return keys.List(v.Reader, p.paging())
	}),

	defineRead(read{
		id: "get-sender-names", path: "/sender-names", audience: staff,
		summary: "The names of the keys that sent some commands",
	}, func(p *sendersParams, v *viewer) (keys.SenderNames, error) {
		return keys.NamesOf(v.Reader, strings.Split(p.Senders, ","))
	}),
}
