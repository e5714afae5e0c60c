package matches

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/player"
	"starledger/projections"
	"starledger/projections/players"
	"starledger/projections/profiles"
)

// MaxVoidSteps is the most matches that one plan voids.
const MaxVoidSteps = 10_000

// VoidPlan is a job that voids a player's matches. It lacks only the reason.
type VoidPlan struct {
	Job    string     `json:"job" doc:"A name for start-job, which no earlier job has."`
	Kind   string     `json:"kind" doc:"It is void."`
	Source string     `json:"source" doc:"The player and the period, in words."`
	Digest string     `json:"digest" doc:"SHA-256 of the steps, in hex."`
	Steps  []VoidStep `json:"steps" doc:"One for each result that is not void yet, newest first."`
}

// VoidStep is one command of a VoidPlan, and the result that it undoes.
type VoidStep struct {
	Name     string           `json:"name" doc:"It is void-match."`
	Body     VoidStepBody     `json:"body" doc:"Send it with reason, job and step."`
	Opponent player.ID        `json:"opponent" doc:"The other player."`
	Outcome  profiles.Outcome `json:"outcome" enum:"win,loss,draw" doc:"The result for the player."`
	EndedAt  calendar.Instant `json:"ended_at" doc:"When the match ended."`

	position int64
}

// VoidStepBody is what a VoidStep asks of void-match.
type VoidStepBody struct {
	Match          string `json:"match" doc:"The id of the match."`
	TakeWhatIsLeft bool   `json:"take_what_is_left,omitzero" doc:"As the plan was asked for."`
}

// PlanVoids lists the results that a player, or an id merged into theirs, got in a period. The
// newest comes first, so that winnings which were staked again are back by the time of their turn.
func PlanVoids(r *projections.Reader, id player.ID, period projections.Period, takeWhatIsLeft bool) (VoidPlan, error) {
	_, missing := players.Find(r, id)
	family, err := players.Family(r, id, projections.Present)
	if err := cmp.Or(period.Check(), missing, err); err != nil {
		return VoidPlan{}, err
	}
	from, fromPosition := period.Start()
	end := period.End()
	var steps []VoidStep
	for _, member := range family {
		found, err := projections.ReadAll(r, `
			select match_id, opponent, outcome, at, position from results
			where player = $1 and at >= $2 and at <= $3 and position >= $4 and position <= $5 and voided_position is null
			order by position desc limit $6`,
			func(row projections.Row, s *VoidStep) error {
				s.Name, s.Body.TakeWhatIsLeft = "void-match", takeWhatIsLeft
				return row.Scan(&s.Body.Match, &s.Opponent, &s.Outcome, &s.EndedAt, &s.position)
			}, string(member), from, end.At, fromPosition, end.Position, int64(MaxVoidSteps+1))
		if err != nil {
			return VoidPlan{}, err
		}
		steps = append(steps, found...)
		if len(steps) > MaxVoidSteps {
			return VoidPlan{}, projections.Invalid("%s has more than %d matches in that period; choose a shorter one", id, MaxVoidSteps)
		}
	}
	slices.SortStableFunc(steps, func(a, b VoidStep) int { return cmp.Compare(b.position, a.position) })
	// A match between two ids of one player was found for both.
	steps = slices.CompactFunc(steps, func(a, b VoidStep) bool { return a.position == b.position })
	var lastJob int64
	if _, err := r.One(`select coalesce(max(position), 0) from jobs`, nil, &lastJob); err != nil {
		return VoidPlan{}, err
	}
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(projections.ToJSON(steps))))
	return VoidPlan{
		Job:  fmt.Sprintf("void-matches-%d-%.8s", lastJob, digest),
		Kind: "void", Source: describe(id, period), Digest: digest, Steps: steps,
	}, nil
}

func describe(id player.ID, period projections.Period) string {
	words := "the matches of " + string(id)
	if period.From != nil {
		words += " from " + period.From.String()
	}
	if period.To != nil {
		words += " until " + period.To.String()
	}
	return words
}
