package api

import (
	"starledger/projections"
	"starledger/projections/corrections"
)

// CorrectionParams name a correction.
type CorrectionParams struct {
	ID string `json:"id" maxLength:"128" pattern:"^[ -~]*$" patternDescription:"printable ASCII" example:"correct-v7" doc:"The correction's id."`
}

type correctedPlayersParams struct {
	CorrectionParams
	Only string `json:"only,omitzero" enum:"shortfalls" doc:"Only those of whom something was written off, is owed or was withheld."`
	PageParams
}

var correctionReads = []*read{
	defineRead(read{
		id: "list-corrections", path: "/corrections", audience: staff,
		summary: "The corrections of rule-set versions, newest first",
	}, func(p *PageParams, v *viewer) (projections.Page[corrections.Correction], error) {
		return corrections.List(v.Reader, p.paging())
	}),

	defineRead(read{
		id: "get-correction", path: "/corrections/:id", audience: staff,
		summary: "One correction: how far it got, and what it has paid, taken and written off",
	}, func(p *CorrectionParams, v *viewer) (corrections.Correction, error) {
		return corrections.Get(v.Reader, p.ID)
	}),

	defineRead(read{
		id: "list-corrected-players", path: "/corrections/:id/players", audience: staff,
		summary: "The players whom a correction has settled, the latest first",
	}, func(p *correctedPlayersParams, v *viewer) (projections.Page[corrections.CorrectedPlayer], error) {
		return corrections.Players(v.Reader, p.ID, p.Only != "", p.paging())
	}),
}
