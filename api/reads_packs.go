package api

import (
	"fmt"
	"net/http"
	"net/url"
	"reflect"

	"github.com/labstack/echo/v4"

	"starledger/aggregates/ruleset"
	"starledger/projections/packs"
)

type packsParams struct {
	Cards string `json:"cards,omitzero" enum:"listed,counted" default:"listed" doc:"With counted, the lists of cards are empty."`
}

var packReads = []*read{
	{
		id: "get-packs", path: "/packs", audience: everyone,
		summary: "The odds of the welcome pack and of each shop pack",
		params:  reflect.TypeFor[packsParams](), result: reflect.TypeFor[packs.Packs](),
		run: func(params any, v *viewer) (any, error) {
			listing, err := packs.List(v.Reader)
			if err != nil {
				return nil, err
			}
			if params.(*packsParams).Cards == "counted" {
				return listing.Packs, nil
			}
			return packsWithCards{listing: listing, known: v.known(), toStaff: v.staff}, nil
		},
	},

	defineRead(read{
		id: "get-player-packs", path: "/players/:player/packs", audience: owner,
		summary: "A player's commitments for their next packs, their pity counters and what is left of their purchase limits",
	}, func(p *playerParams, v *viewer) (packs.PlayerPacks, error) {
		return packs.OfPlayer(v.Reader, p.Player, v.now)
	}),
}

// listedCardBytes is what an entry of a pack's list takes while the answer is made: its
// number, and some six bytes of JSON that are copied once.
const listedCardBytes = 20

// packsWithCards is an answer whose lists of cards are made only once there is room for them.
type packsWithCards struct {
	listing *packs.Listing
	known   ruleset.Known
	toStaff bool
}

func (a packsWithCards) send(c echo.Context) error {
	pass := passOf(c)
	size := a.listing.Cards() * listedCardBytes
	path := fmt.Sprintf("/v1/realms/%s/packs?cards=counted", url.PathEscape(c.Param("realm")))
	if limit := pass.mostToBuild(); size > limit {
		tooLarge := newProblem(http.StatusNotAcceptable, "answer_too_large",
			"the packs list %d cards together, and the most is %d", a.listing.Cards(), limit/listedCardBytes)
		return withAlternative(c, tooLarge, "the form without the lists", path)
	}
	held := pass.bytes
	if !pass.holdToBuild(size) {
		return withAlternative(c, errNoRoom, "the form without the lists", path)
	}
	body, err := a.known.MarshalAnswer(a.listing.WithCards())
	// Only the JSON is left now, and sending it charges for that.
	pass.memory.Give(pass.tenant, pass.bytes-held)
	pass.bytes = held
	if err != nil {
		return err
	}
	return newPublicAnswer(append(body, '\n')).send(c, a.toStaff)
}
