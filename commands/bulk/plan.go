// Package bulk turns a list of players, or of things to void, into the plan of a job.
package bulk

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/commands/textfile/spelling"
)

// Kind is what a job does to each row.
type Kind string

// The kinds of bulk job.
const (
	Grant  Kind = "grant"
	Remove Kind = "remove"
	Void   Kind = "void"
)

// Order is what is asked for, apart from the rows.
type Order struct {
	Kind   Kind   `json:"kind" enum:"grant,remove,void" doc:"What to do with each row."`
	Reason string `json:"reason" minLength:"1" maxLength:"1000" doc:"Why it is done. Each step records it."`
	Job    string `json:"job,omitzero" maxLength:"64" doc:"The job's name. By default it follows from the rows, so that the same rows are the same job."`

	Each map[string]string `json:"each,omitempty" doc:"What every player gets or loses, as cells by column, such as stars: 50."`

	TakeWhatIsLeft bool  `json:"take_what_is_left,omitzero" doc:"Void each thing even if its goods are gone."`
	Refund         int64 `json:"refund,omitzero" minimum:"1" maximum:"1000000000" doc:"Stars that compensate the players of each void."`
}

func (o Order) check() error {
	switch {
	case o.Kind == Void && len(o.Each) > 0:
		return errors.New("a void takes back what each thing gave, so it has no amounts for each player")
	case o.Kind != Void && (o.TakeWhatIsLeft || o.Refund != 0):
		return fmt.Errorf("taking what is left and a refund are for voids, and not for a %s", o.Kind)
	}
	return nil
}

// JobPlan is a job with all of its steps.
type JobPlan struct {
	Job     string     `json:"job" doc:"The name to start or resume it by."`
	Kind    Kind       `json:"kind" enum:"grant,remove,void" doc:"The first word of its steps' commands."`
	Reason  string     `json:"reason" doc:"Why it is done."`
	Source  string     `json:"source" doc:"Where the rows came from."`
	Digest  string     `json:"digest" doc:"SHA-256 of the steps, in hex."`
	Steps   []PlanStep `json:"steps" doc:"Send each with reason, job, and its number from 1 as step."`
	Total   PlanTotal  `json:"total" doc:"The sum of a grant's or a removal's rows."`
	Notices []string   `json:"notices,omitempty" doc:"What was left out or looks odd, such as a column that is not read."`
}

// PlanTotal adds up the steps.
type PlanTotal struct {
	Players int             `json:"players" doc:"How many different players there are."`
	Amounts ruleset.Amounts `json:"amounts,omitempty" doc:"By currency, stars included."`
	Cards   int             `json:"cards" doc:"How many copies of cards."`
}

// PlanStep is the command for one row.
type PlanStep struct {
	Name string   `json:"name" doc:"The name of the command."`
	Body StepBody `json:"body" doc:"Its body, without reason, job and step."`
	Line int      `json:"line,omitzero" doc:"The row's line in the file."`
}

// StepBody has the fields of a grant, a removal or a void.
type StepBody struct {
	Player  player.ID         `json:"player,omitzero"`
	Amounts ruleset.Amounts   `json:"amounts,omitempty" doc:"How much of each currency, by its id."`
	Cards   []ruleset.CardRef `json:"cards,omitempty" doc:"One id for each copy."`

	Duel           string `json:"duel,omitzero" doc:"The duel to void."`
	Trade          string `json:"trade,omitzero" doc:"The trade to void."`
	Match          string `json:"match,omitzero" doc:"The match to void."`
	Receipt        string `json:"receipt,omitzero" doc:"The exchange to void."`
	Purchase       string `json:"purchase,omitzero" doc:"The purchase to void."`
	Award          string `json:"award,omitzero" doc:"The prize to void."`
	TakeWhatIsLeft bool   `json:"take_what_is_left,omitzero" doc:"Void it even if the goods are gone."`
	Refund         int64  `json:"refund,omitzero" doc:"Stars that compensate each of its players."`
}

// Subject returns the id of the player, or of the thing to void.
func (b StepBody) Subject() string {
	return cmp.Or(string(b.Player), b.Duel, b.Trade, b.Match, b.Receipt, b.Purchase, b.Award)
}

func (b StepBody) encode() []byte {
	encoded, _ := json.Marshal(b, json.Deterministic(true)) // Its texts have been checked.
	return encoded
}

// NameFor returns the order's own name for its job, or else one that follows from a hash.
func (o Order) NameFor(sum []byte) string {
	return cmp.Or(o.Job, fmt.Sprintf("%s-%x", o.Kind, sum[:6]))
}

// plan completes a plan. Grants and removals are sorted, so that a file which was sorted
// or saved in another way is still the same job. Voids keep their order, which can matter.
func (o Order) plan(source string, steps []PlanStep, notices []string) (JobPlan, error) {
	if len(steps) == 0 {
		return JobPlan{}, fmt.Errorf("%s has nothing to %s", source, o.Kind)
	}
	plan := JobPlan{Kind: o.Kind, Reason: o.Reason, Source: source, Steps: steps, Notices: notices}
	if o.Kind != Void {
		slices.SortStableFunc(steps, compareSteps)
		if err := plan.addUp(); err != nil {
			return JobPlan{}, err
		}
	}
	hash := sha256.New()
	for _, step := range steps {
		_, _ = fmt.Fprintf(hash, "%s %s\n", step.Name, step.Body.encode())
	}
	sum := hash.Sum(nil)
	plan.Job, plan.Digest = o.NameFor(sum), hex.EncodeToString(sum)
	return plan, nil
}

func compareSteps(a, b PlanStep) int {
	if order := cmp.Compare(a.Body.Player, b.Body.Player); order != 0 {
		return order
	}
	return bytes.Compare(a.Body.encode(), b.Body.encode())
}

// addUp needs the steps in order of player.
func (p *JobPlan) addUp() error {
	p.Total.Amounts = ruleset.Amounts{}
	var repeated player.ID
	for i, step := range p.Steps {
		if i > 0 && step.Body.Player == p.Steps[i-1].Body.Player {
			repeated = step.Body.Player
		} else {
			p.Total.Players++
		}
		p.Total.Cards += len(step.Body.Cards)
		for currency, amount := range step.Body.Amounts {
			p.Total.Amounts[currency] += amount
			if p.Total.Amounts[currency] > ruleset.MaxBalance {
				return fmt.Errorf("%s has more than %d %s in all; split it", p.Source, int64(ruleset.MaxBalance), currency)
			}
		}
	}
	if repeated != "" {
		p.Notices = append(p.Notices, fmt.Sprintf("Some players, such as %s, have several rows, and every row counts: %s for %s.",
			repeated, spelling.Plural(len(p.Steps), "row"), spelling.Plural(p.Total.Players, "player")))
	}
	return nil
}
