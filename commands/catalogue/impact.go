package catalogue

import (
	"cmp"
	"context"
)

// defaultImpactDays is a whole week, so that it has every weekday's play.
const defaultImpactDays = 7

// Publication is the body of publish-rules.
type Publication = publishRulesBody

// ImpactRequest asks what recent play would have paid under a publication.
type ImpactRequest struct {
	Publication
	Days int `json:"days,omitzero" minimum:"1" maximum:"90" default:"7" doc:"How many days of play to replay, back from now."`
}

// CheckImpact is CheckPublication for an ImpactRequest, and returns its days too.
func CheckImpact(ctx context.Context, history History, current int, raw []byte) (draft CheckedRules, days int, err error) {
	var request ImpactRequest
	if err := Decode(raw, &request); err != nil {
		return draft, 0, err
	}
	if err := request.check(); err != nil {
		return draft, 0, err
	}
	if err := request.prepare(ctx, history); err != nil {
		return draft, 0, err
	}
	return request.draft, cmp.Or(request.Days, defaultImpactDays), request.refusal(current)
}
