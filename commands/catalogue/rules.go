package catalogue

import (
	"context"
	"errors"
	"fmt"

	"starledger/aggregates/access"
	"starledger/aggregates/commit"
	"starledger/aggregates/realm"
	"starledger/aggregates/rulebook"
	"starledger/aggregates/ruleset"
)

// MaxRulesBytes is a body with room for the files of a rule set, in base64.
const MaxRulesBytes = ruleset.MaxUploadBytes*4/3 + 64<<10

var publishRules = define[publishRulesBody, publishRulesResult](Command{
	Name:     "publish-rules",
	Summary:  "Check a rule set and make it the current one, or roll back to an older version",
	Role:     access.Admin,
	Refusals: []commit.Code{rulebook.UnknownVersion},
	MaxBytes: MaxRulesBytes,
})

type publishRulesBody struct {
	Files   []ruleset.File `json:"files,omitempty" maxItems:"16" doc:"rules.yaml and its tables, as they were saved."`
	Version int            `json:"version,omitzero" minimum:"1" maximum:"1000000000" doc:"An older version to publish again, instead of files."`

	draft rulebook.Draft
}

type publishRulesResult struct {
	Version int    `json:"version"`
	Digest  string `json:"digest"`
}

func (b *publishRulesBody) check() error {
	if (len(b.Files) == 0) == (b.Version == 0) {
		return malformed("give either files or version")
	}
	return nil
}

func (b *publishRulesBody) prepare(ctx context.Context, history History) (err error) {
	positions := history.Facts().Rulebook.Positions
	switch {
	case b.draft.Rules != nil || b.Version > len(positions):
		return nil
	case b.Version == 0:
		b.draft, err = DraftOf(b.Files)
		return err
	}
	older, err := history.Commit(ctx, positions[b.Version-1])
	if err != nil {
		return err
	}
	for _, event := range older.Events {
		if published, ok := event.(*rulebook.Published); ok {
			version, err := rulebook.Unpack(published)
			b.draft = rulebook.Draft{Rules: version.Rules, Digest: published.Digest, Packed: published.Packed}
			return err
		}
	}
	return commit.Damaged(older.Position, "it does not publish version %d", b.Version)
}

func (b *publishRulesBody) decide(s *realm.State, m realm.Moment) (publishRulesResult, Outcome, error) {
	if b.draft.Rules == nil {
		return publishRulesResult{}, Outcome{}, commit.Refuse(rulebook.UnknownVersion,
			"version %d had not been published when this request arrived", b.Version)
	}
	published, events := s.Publish(m, b.draft)
	outcome := Outcome{Events: events, Rules: published.Version}
	return publishRulesResult{Version: published.Version, Digest: published.Digest}, outcome, nil
}

// DraftOf checks the files of a rule set. Faults come back in a *Malformed.
func DraftOf(files []ruleset.File) (rulebook.Draft, error) {
	rules, err := ruleset.LoadFiles(files)
	if err != nil {
		invalid := &Malformed{Code: "invalid_rule_set", Detail: fmt.Sprintf("the rule set fails its checks:\n%v", err)}
		invalid.Faults, _ = errors.AsType[ruleset.Faults](err)
		return rulebook.Draft{}, invalid
	}
	return rulebook.NewDraft(rules)
}
