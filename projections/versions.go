package projections

import (
	"starledger/aggregates/ruleset"
)

// Difference is what changes from one rule set to another.
type Difference struct {
	From        int              `json:"from" doc:"The version that is compared with."`
	ChangeCount int              `json:"change_count"`
	Changes     []ruleset.Change `json:"changes" doc:"The first 1,000."`
}

// DifferenceOf compares a version's rule set with another.
func DifferenceOf(from int, before, after *ruleset.RuleSet) Difference {
	changes := ruleset.Diff(before, after)
	return Difference{From: from, ChangeCount: len(changes), Changes: changes[:min(len(changes), maxChanges)]}
}

// RulesDiff compares two versions. 0 is the current one.
func (r *Reader) RulesDiff(from, to int) (Difference, error) {
	before, err := r.ruleVersion(from)
	if err != nil {
		return Difference{}, err
	}
	after, err := r.ruleVersion(to)
	if err != nil {
		return Difference{}, err
	}
	return DifferenceOf(before.version, before.rules, after.rules), nil
}

// RuleFiles are one version of the rule set, as publish-rules takes it.
type RuleFiles struct {
	Version int            `json:"version"`
	Files   []ruleset.File `json:"files" doc:"Written afresh from the stored rule set, so without the comments of the upload."`
}

// RuleFiles writes out a version, or the current one for 0.
func (r *Reader) RuleFiles(version int) (RuleFiles, error) {
	v, err := r.ruleVersion(version)
	if err != nil {
		return RuleFiles{}, err
	}
	files, err := v.rules.Files()
	return RuleFiles{Version: v.version, Files: files}, err
}
