package openapi

import (
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/realm"
	"starledger/aggregates/ruleset"
	"starledger/commands/rulefiles"
)

// renamed has the Go types whose schemas cannot take their names: two packages
// use the name, or it says too little outside its package. Clients are generated
// from these names, so one that has been released stays.
var renamed = map[string]string{
	"balances.History": "BalanceHistory",
	"draws.Pity":       "ReceiptPity",
	"ladder.Change":    "RatingChange",
	"ladder.Entry":     "LadderEntry",
	"ledger.Moved":     "Moved",
	"limits.Tally":     "QuotaTally",
	"match.Summary":    "MatchSummary",
	"pack.Chance":      "PackChance",
	"pack.Counter":     "PityCounter",
	"pack.Progress":    "PityProgress",
	"reprice.Flow":     "ImpactFlow",
	"reprice.Impact":   "RulesImpact",
	"reprice.Preview":  "CorrectionPreview",
	"reprice.Terms":    "CorrectionTerms",
	"reward.Change":    "RewardChange",
	"reward.Worth":     "RewardWorth",
	"stash.Inventory":  "Snapshot",

	"projections.Page[starledger/aggregates/stash.Inventory]": "PageSnapshot",
}

// schemaName names an event's data after its type. It keeps the sections of a rule
// set apart from the things that they govern: RuleFreeze is the settings, and
// Freeze is one player's.
func schemaName(t reflect.Type, hint string) string {
	name := huma.DefaultSchemaNamer(t, hint)
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if other, found := renamed[t.String()]; found {
		return other
	}
	for _, event := range realm.Events {
		if reflect.TypeOf(event).Elem() == t {
			return eventName(event)
		}
	}
	inRules := t.PkgPath() == reflect.TypeFor[ruleset.RuleSet]().PkgPath() || t.PkgPath() == reflect.TypeFor[rulefiles.File]().PkgPath()
	if inRules && !strings.HasPrefix(name, "Rule") {
		return "Rule" + name
	}
	return name
}

// eventName is DuelStarted for DuelStarted.v1, and DuelStartedV2 for DuelStarted.v2.
func eventName(event commit.Event) string {
	return strings.Replace(strings.TrimSuffix(event.EventType(), ".v1"), ".v", "V", 1)
}
