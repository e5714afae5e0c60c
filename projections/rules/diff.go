package rules

import (
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"starledger/aggregates/ruleset"
	"starledger/projections"
)

// maxChanges is how many of a version's changes are listed with it.
const maxChanges = 1000

// Difference is what changes from one rule set to another.
type Difference struct {
	From        int                   `json:"from" doc:"The version that is compared with."`
	ChangeCount int                   `json:"change_count" doc:"How many changes there are, listed or not."`
	Changes     []ruleset.Change      `json:"changes" doc:"The first 1,000 changes."`
	Tables      []ruleset.TableChange `json:"tables,omitempty" doc:"The changes to the tables, all counted. Absent if there are none."`
	Settings    jsontext.Value        `json:"settings,omitzero" doc:"In a check, the new rules.yaml as JSON, with its defaults filled in."`
	Notices     []string              `json:"notices,omitempty" doc:"In a check of files, how each one that was not UTF-8 was read."`
	Warnings    []ruleset.Warning     `json:"warnings,omitempty" doc:"In a check, what would be undone and what cannot work: up to 100 of each."`
}

// DifferenceOf compares a version's rule set with another.
func DifferenceOf(from int, before, after *ruleset.RuleSet) Difference {
	changes := ruleset.Diff(before, after)
	return Difference{From: from, ChangeCount: len(changes), Changes: changes[:min(len(changes), maxChanges)]}
}

// Review is DifferenceOf, with the changes to the tables summed up.
func Review(from int, before, after *ruleset.RuleSet) Difference {
	difference := DifferenceOf(from, before, after)
	difference.Tables = ruleset.DiffTables(before, after)
	return difference
}

// Diff compares two versions. 0 is the current one.
func Diff(r *projections.Reader, from, to int) (Difference, error) {
	before, err := Get(r, from)
	if err != nil {
		return Difference{}, err
	}
	after, err := Get(r, to)
	if err != nil {
		return Difference{}, err
	}
	return projections.Compute(r, fmt.Sprint("diff ", before.Number, after.Number), func() (Difference, error) {
		return Review(before.Number, before.Rules, after.Rules), nil
	})
}
