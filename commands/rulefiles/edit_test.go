package rulefiles_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"starledger/aggregates/ruleset"
	"starledger/commands/rulefiles"
)

func writesItselfBack(t *testing.T, rules *ruleset.RuleSet) {
	t.Helper()
	files, err := rulefiles.Write(rules)
	if err != nil {
		t.Fatal(err)
	}
	again, err := rulefiles.LoadFiles(files)
	if err != nil {
		t.Fatalf("%v\n%s", err, files[0].Content)
	}
	equal(t, ruleset.Diff(rules, again), nil)
	equal(t, again.Digest(), rules.Digest())
}

func TestFilesGiveTheRuleSetBack(t *testing.T) {
	rules := mustLoad(t, sampleFiles(t))
	writesItselfBack(t, rules)
	writesItselfBack(t, mustLoad(t, game("timezone: UTC\nfreeze: {}\nlevel: {}\nshop: {}", nil)))

	for _, text := range []string{`null`, `007`, `1e3`, `a: b # c`, `"it's", \n; |`, `- [x] {y} *z &w`, `<script>ñ 😀`, `<<`, `=1+1`} {
		rules.Cards[0].Name, rules.Duels.Opponents[0].Name, rules.Freeze.QuitCommands = text, text, []string{text}
		rules.Freeze.Display = fmt.Appendf(nil, `{%q:[%[1]q,"two\nlines",1.5,-2,1e-7,true,null,{},[]]}`, text)
		writesItselfBack(t, rules)
	}
	rules.Ladders[0].ID, rules.Matches.Modes[0].Ladder = "1.0", "1.0"
	writesItselfBack(t, rules)
}

func TestFilesGiveALargeRuleSetBack(t *testing.T) {
	const folder = "../../../shared/forbidden-memories"
	if _, err := os.Stat(folder); err != nil {
		t.Skipf("skipped: the reference data %s is not here", folder)
	}
	writesItselfBack(t, mustLoad(t, os.DirFS(folder)))
}

func edited(rules *ruleset.RuleSet, edits ...rulefiles.Edit) (*ruleset.RuleSet, error) {
	files, err := rulefiles.Edited(rules, edits)
	if err != nil {
		return nil, err
	}
	return rulefiles.LoadFiles(files)
}

func TestEditsChangeOnlyWhatTheyName(t *testing.T) {
	rules := mustLoad(t, sampleFiles(t))
	digest := rules.Digest()
	after, err := edited(rules,
		rulefiles.Edit{Path: "limits[cards-per-day].max", Value: " 150 "}, rulefiles.Edit{Path: "welcome_pack.rarities.rare", Value: "9"},
		rulefiles.Edit{Path: "trades.max_per_day"}, rulefiles.Edit{Path: "trades.resale_hold", Value: "2d"},
		rulefiles.Edit{Path: "ladders[signals].queue_only", Value: "true"})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, fmt.Sprint(ruleset.Diff(rules, after)), "[limits[cards-per-day].max: 200 -> 150 welcome_pack.rarities.rare: 5 -> 9 "+
		"trades.max_per_day: 8 -> (none) trades.resale_hold: 12h -> 48h ladders[signals].queue_only: false -> true]")
	equal(t, rules.Digest(), digest)
}

func TestEditsMeetTheChecksOfAnUpload(t *testing.T) {
	rules := mustLoad(t, sampleFiles(t))
	for edit, want := range map[rulefiles.Edit]string{
		{Path: "trades.fee", Value: "-1"}:               "trades.fee: -1 is outside 0 to",
		{Path: "trades.fee", Value: "1\npublic: false"}: "is not a whole number",
		{Path: "trades.fees", Value: "1"}:               "unknown key",
		{Path: "welcome_pack.size", Value: "500"}:       "welcome_pack.size: is 500, but only",
		{Path: "stars.max_prize", Value: "10"}:          "250 is more than stars.max_prize",
		{Path: "limits[cards-per-day].max"}:             "limits[cards-per-day].max is missing",
		{Path: "limits", Value: "[]"}:                   "publish the files",
		{Path: "limits[nope].max", Value: "1"}:          "has no entry with the id",
		{Path: "limits[cards-per-day]", Value: "1"}:     "a path looks like",
		{Path: "trades"}:                                "trades is a section",
		{Path: "cards[1].star_cost", Value: "1"}:        "has no section cards",
	} {
		if _, err := edited(rules, edit); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v, want %s", edit, err, want)
		}
	}
	fee := rulefiles.Edit{Path: "trades.fee", Value: "1"}
	if _, err := edited(rules, fee, fee); err == nil {
		t.Error("one setting can be edited twice")
	}
}

func TestSettingsGiveTheRuleSetBack(t *testing.T) {
	rules := mustLoad(t, sampleFiles(t))
	rules.Freeze.Display = []byte(`{"a: b":["two\nlines",1.5,-2,1e-7,9007199254740991,true,null,{},[]],"null":"007"}`)
	market := mustLoad(t, os.DirFS("sample/cinder-market"))
	for _, rules := range []*ruleset.RuleSet{rules, market} {
		settings, err := rulefiles.Settings(rules)
		if err != nil {
			t.Fatal(err)
		}
		files, err := rulefiles.WithSettings(rules, settings)
		if err != nil {
			t.Fatal(err)
		}
		again, err := rulefiles.LoadFiles(files)
		if err != nil {
			t.Fatalf("%v\n%s", err, settings)
		}
		equal(t, ruleset.Diff(rules, again), nil)
	}
	if _, err := rulefiles.WithSettings(rules, []byte(`[1]`)); err == nil {
		t.Error("a list passes for settings")
	}
}
