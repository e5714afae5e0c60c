package catalogue

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"starledger/aggregates/access"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/realm"
	"starledger/aggregates/rulebook"
	"starledger/aggregates/ruleset"
	"starledger/commands/rulefiles"
)

// MaxRulesBytes is a body with room for the files of a rule set, in base64.
const MaxRulesBytes = rulefiles.MaxUploadBytes*4/3 + 64<<10

var publishRules = define[publishRulesBody, publishRulesResult](Command{
	Name:    "publish-rules",
	Summary: "Check a rule set and make it the current one, edit its settings, or roll back to an older version",
	Example: `{"based_on": 1, "edits": [{"path": "limits[cards-per-day].max", "value": "150"}]}`,
	Role:    access.Admin,
	Refusals: []commit.Code{
		rulebook.UnknownVersion, rulebook.Changed, rulebook.CurrencyInUse, rulebook.RulesWaiting, rulebook.TimePassed,
	},
	MaxBytes: MaxRulesBytes,
})

type publishRulesBody struct {
	Files    []rulefiles.File `json:"files,omitempty" maxItems:"16" doc:"rules.yaml and its tables, as they were saved."`
	Version  int              `json:"version,omitzero" minimum:"1" maximum:"1000000000" doc:"An older version to publish again, instead of files."`
	Edits    []rulefiles.Edit `json:"edits,omitempty" maxItems:"1000" doc:"Settings to change in the version based_on, instead of files."`
	Settings jsontext.Value   `json:"settings,omitzero" doc:"All of rules.yaml, as JSON, instead of files. The tables stay those of based_on."`
	BasedOn  int              `json:"based_on,omitzero" minimum:"1" maximum:"1000000000" doc:"Refuse unless this is still the current version."`
	Timing

	draft CheckedRules
	// numberedAfter is the version that was current when the files were read.
	numberedAfter int
}

// CheckedRules is a rule set that is ready to be published.
type CheckedRules struct {
	rulebook.Draft
	// Notices has a sentence for each of its files that was not UTF-8, or has unread columns.
	Notices []string
	// CheckPublication sets these. Files, unlike edits, may have been made from any version.
	Timing
	FromFiles bool
}

// Warnings lists the settings that cannot work once it has taken effect.
func (c CheckedRules) Warnings(now calendar.Instant) []ruleset.Warning {
	return c.Rules.Warnings(c.from(now))
}

type publishRulesResult struct {
	Version int      `json:"version" doc:"The number of the version that is now current."`
	Digest  string   `json:"digest" doc:"SHA-256 of the rule set's canonical JSON, in hex."`
	Notices []string `json:"notices,omitempty" doc:"Files that were not UTF-8, unread columns, and dropped currencies that players hold."`

	Warnings    []ruleset.Warning `json:"warnings,omitempty" doc:"The settings that cannot work, up to 100."`
	EffectiveAt *calendar.Instant `json:"effective_at,omitzero" doc:"Set if the rule set waits until then. Its digest is then not that of version."`
}

func (b *publishRulesBody) check() error {
	switch {
	case b.Settings != nil && (len(b.Edits) > 0 || len(b.Files) > 0 || b.Version != 0 || b.BasedOn == 0):
		return malformed("settings need based_on, the version whose tables they keep, and go with none of files, version and edits")
	case b.Settings != nil:
		return checkJSON("settings", &b.Settings, rulefiles.MaxRulesFileBytes)
	case len(b.Edits) == 0 && (len(b.Files) == 0) == (b.Version == 0):
		return malformed("give either files or version, or else edits or settings")
	case len(b.Edits) > 0 && (len(b.Files) > 0 || b.Version != 0 || b.BasedOn == 0):
		return malformed("edits need based_on, the version that they change, and go with neither files nor version")
	}
	return nil
}

func (b *publishRulesBody) prepare(ctx context.Context, history History) (err error) {
	switch {
	case b.draft.Rules != nil || max(b.Version, b.BasedOn) > len(history.Facts().Rulebook.Positions):
	case b.Version != 0:
		b.draft.Draft, err = publishedDraft(ctx, history, b.Version)
	case len(b.Edits) > 0 || b.Settings != nil:
		b.draft, err = b.edited(ctx, history)
	default:
		rules := history.Facts().Rulebook
		b.draft, err = checkNext(b.Files, rules.Known)
		b.numberedAfter = len(rules.Positions)
	}
	return err
}

func (b *publishRulesBody) edited(ctx context.Context, history History) (CheckedRules, error) {
	base, err := publishedDraft(ctx, history, b.BasedOn)
	if err != nil {
		return CheckedRules{}, err
	}
	if b.Settings != nil {
		files, err := rulefiles.WithSettings(base.Rules, b.Settings)
		if err != nil {
			return CheckedRules{}, malformed("settings: %v", err)
		}
		return CheckFiles(files)
	}
	files, err := rulefiles.Edited(base.Rules, b.Edits)
	if err != nil {
		return CheckedRules{}, malformed("edits: %v", err)
	}
	return CheckFiles(files)
}

// publishedDraft reads a version that exists back from the log.
func publishedDraft(ctx context.Context, history History, version int) (rulebook.Draft, error) {
	older, _, err := PublishedVersion(ctx, history, version)
	if err != nil {
		return rulebook.Draft{}, err
	}
	return rulebook.Draft{Rules: older.Rules, Digest: older.Digest, Packed: older.Packed}, nil
}

// refusal says why the draft cannot follow the current version, if it cannot.
func (b *publishRulesBody) refusal(current int) error {
	switch {
	case b.draft.Rules == nil:
		return commit.Refuse(rulebook.UnknownVersion, "version %d had not been published when this request arrived",
			max(b.Version, b.BasedOn))
	case b.BasedOn != 0 && b.BasedOn != current:
		return commit.Refuse(rulebook.Changed,
			"this change is based on version %d, but version %d has been published since; "+
				"look at that one, and make the change again", b.BasedOn, current)
	}
	return nil
}

// stillNumbered refuses files whose cards were numbered before another version was
// published, since that one may have given the same numbers to other cards.
func (b *publishRulesBody) stillNumbered(rules rulebook.Rulebook) error {
	current := len(rules.Positions)
	if len(b.Files) == 0 || b.numberedAfter == current || len(rules.Known.ByText)+len(b.draft.Rules.CardNumbers) == 0 {
		return nil
	}
	return commit.Refuse(rulebook.Changed, "version %d was published while these files were being read; publish them again", current)
}

func (b *publishRulesBody) decide(s *realm.State, m realm.Moment) (publishRulesResult, Outcome, error) {
	if err := b.refusal(s.Rulebook.Current().Version); err != nil {
		return publishRulesResult{}, Outcome{}, err
	}
	if err := cmp.Or(b.stillNumbered(s.Rulebook), s.Rulebook.KeepsBalances(b.draft.Rules, s.InCirculation)); err != nil {
		return publishRulesResult{}, Outcome{}, err
	}
	events, err := b.schedule(s.Rulebook, b.draft.Draft, m.Now)
	if err != nil {
		return publishRulesResult{}, Outcome{}, err
	}
	result := publishRulesResult{
		Version:     s.Rulebook.Current().Version,
		Digest:      b.draft.Digest,
		Notices:     slices.Concat(b.draft.Notices, s.Rulebook.DroppedCurrencies(b.draft.Rules, s.InCirculation)),
		Warnings:    b.draft.Rules.Warnings(b.from(m.Now)),
		EffectiveAt: b.EffectiveAt,
	}
	if b.EffectiveAt == nil {
		published, more := s.Publish(m, b.draft.Draft)
		result.Version, events = published.Version, append(events, more...)
	}
	return result, Outcome{Events: events, Rules: result.Version}, nil
}

// CheckPublication returns the rule set that a publish-rules with this body would
// put in the place of current. An error may be a *Malformed or a *commit.Refusal.
func CheckPublication(ctx context.Context, history History, current int, raw []byte) (CheckedRules, error) {
	request, err := publishRules.parse("", raw)
	if err == nil {
		err = request.Prepare(ctx, history)
	}
	if err != nil {
		return CheckedRules{}, err
	}
	body := request.body.(*publishRulesBody)
	body.draft.Timing, body.draft.FromFiles = body.Timing, len(body.Files) > 0
	return body.draft, body.refusal(current)
}

// CheckFiles checks the files of a rule set. Faults come back in a *Malformed.
func CheckFiles(files []rulefiles.File) (CheckedRules, error) {
	return checkNext(files, ruleset.Known{})
}

func checkNext(files []rulefiles.File, known ruleset.Known) (CheckedRules, error) {
	loaded, err := rulefiles.LoadNext(files, known)
	if err != nil {
		lines := append([]string{"the rule set fails its checks:", err.Error()}, loaded.Notices...)
		invalid := &Malformed{Code: "invalid_rule_set", Detail: strings.Join(lines, "\n")}
		invalid.Faults, _ = errors.AsType[rulefiles.Faults](err)
		return CheckedRules{}, invalid
	}
	draft, err := rulebook.NewDraft(loaded.Rules)
	return CheckedRules{Draft: draft, Notices: loaded.Notices}, err
}
