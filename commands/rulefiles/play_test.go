package rulefiles_test

import (
	"fmt"
	"strings"
	"testing"

	"starledger/aggregates/ruleset"
	"starledger/commands/rulefiles"
)

func TestEachSettingOfPlayIsOptInAndSurvivesBeingWritten(t *testing.T) {
	const rated = "matches: {}\nladders: [{id: a, rating: glicko2"
	const starter = withCards + "starter: {table: starter.csv"
	tables := texts{"starter.csv": "group,draws,card,weight\n1,1,1,1\n"}
	for _, c := range []struct{ unset, set, change string }{
		{"matches: {}", "matches: {min_ticks: 5}", "matches.min_ticks"},
		{"matches: {}", "matches: {max_ticks: 50}", "matches.max_ticks"},
		{"matches: {hold_arena: false}", "matches: {hold_arena: true}", "matches.hold_arena"},
		{"matches: {allowed_commands: [cmi]}", "matches: {allowed_commands: [/CMI  Msg]}", "matches.allowed_commands"},
		{"freeze: {allowed_commands: [cmi]}", "freeze: {allowed_commands: [cmi msg]}", "freeze.allowed_commands"},
		{"snapshots: {max_bytes: 32768}", "snapshots: {max_bytes: 65536}", "snapshots"},
		{"hidden: []", "hidden: [quit_commands]", "hidden"},
		{rated + "}]", rated + ", min_matches: 5}]", "min_matches"},
		{rated + "}]", rated + ", idle_period: 7d}]", "idle_period"},
		{rated + "}]", rated + ", rate_draws: true}]", "rate_draws"},
		{starter + "}", starter + ", wait_for_style: true}", "starter.wait_for_style"},
	} {
		t.Run(c.change, func(t *testing.T) {
			unset, set := mustLoad(t, game(c.unset, tables)), mustLoad(t, game(c.set, tables))
			equal(t, unset.Extended(), false)
			equal(t, set.Extended(), true)
			if changes := fmt.Sprint(ruleset.Diff(unset, set)); !strings.Contains(changes, c.change) {
				t.Errorf("the changes are %s", changes)
			}
			files, err := rulefiles.Write(set)
			if err != nil {
				t.Fatal(err)
			}
			again, err := rulefiles.LoadFiles(files)
			if err != nil {
				t.Fatal(err)
			}
			equal(t, again.Digest(), set.Digest())
		})
	}
}
