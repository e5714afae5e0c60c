package rulefiles

import (
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/goccy/go-yaml"

	"starledger/aggregates/ruleset"
)

// Settings returns the rule set's rules.yaml as JSON, which is what a form edits.
func Settings(r *ruleset.RuleSet) (jsontext.Value, error) {
	settings, err := settingsOf(r)
	if err != nil {
		return nil, err
	}
	return json.Marshal(fileForm(r, settings), json.Deterministic(true), json.WithMarshalers(json.MarshalToFunc(jsonObject)))
}

func jsonObject(out *jsontext.Encoder, m yaml.MapSlice) error {
	members := make(map[string]any, len(m))
	for _, item := range m {
		members[fmt.Sprint(item.Key)] = item.Value
	}
	return json.MarshalEncode(out, members)
}

// WithSettings returns the files of the rule set with other settings in rules.yaml.
// They have yet to pass LoadFiles.
func WithSettings(r *ruleset.RuleSet, settings jsontext.Value) ([]File, error) {
	var sections map[string]any
	if err := json.Unmarshal(settings, &sections); err != nil {
		return nil, fmt.Errorf("expected an object with the keys of %s: %w", RulesFile, err)
	}
	return filesOf(r, sections)
}
