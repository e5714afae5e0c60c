package api

import (
	"fmt"
	"reflect"

	"github.com/go-json-experiment/json/jsontext"

	"starledger/commands/rulefiles"
	"starledger/projections"
	"starledger/projections/rules"
)

type rulesParams struct {
	Version int `json:"version,omitzero" minimum:"1" doc:"The version of the rule set. The default is the current one."`
}

type diffParams struct {
	From int `json:"from" minimum:"1" doc:"The version to compare with."`
	To   int `json:"to,omitzero" minimum:"1" doc:"The version whose changes are listed. The default is the current one."`
}

var ruleReads = []*read{
	{
		id: "get-rules", path: "/rules", audience: everyone,
		summary: "One version of the rule set, and what it changed",
		params:  reflect.TypeFor[rulesParams](), result: reflect.TypeFor[rules.PublishedRules](),
		run: func(params any, v *viewer) (any, error) {
			stored, err := rules.Find(v.Reader, params.(*rulesParams).Version)
			return rulesAnswer{stored: stored, toStaff: v.staff, hidden: v.hidden, kept: projections.Memory[keptRules](v.Reader)}, err
		},
	},

	defineRead(read{
		id: "list-currencies", path: "/currencies", audience: everyone,
		summary: "Every currency that the realm has had, with its name and decimals",
	}, func(_ *struct{}, v *viewer) (rules.Currencies, error) {
		return rules.ListCurrencies(v.Reader, v.known())
	}),

	defineRead(read{
		id: "get-calendar", path: "/calendar", audience: everyone,
		summary: "The realm's time, and when each window of its limits next resets",
	}, func(_ *struct{}, v *viewer) (rules.RealmCalendar, error) {
		return rules.CalendarAt(v.Reader, v.now)
	}),

	defineRead(read{
		id: "list-rule-versions", path: "/rules/versions", audience: everyone,
		summary: "The rule set's versions, newest first",
	}, func(p *PageParams, v *viewer) (projections.Page[rules.Publication], error) {
		return rules.Publications(v.Reader, p.paging(), v.staff)
	}),

	defineRead(read{
		id: "get-waiting-rules", path: "/rules/waiting", audience: staff,
		summary: "The rule set that is waiting for its effective_at, and what it will change",
	}, func(_ *struct{}, v *viewer) (rules.WaitingRules, error) {
		return rules.Waiting(v.Reader)
	}),

	defineRead(read{
		id: "get-rules-diff", path: "/rules/diff", audience: staff,
		summary: "The differences between any two versions of the rule set",
	}, func(p *diffParams, v *viewer) (rules.Difference, error) {
		return rules.Diff(v.Reader, p.From, p.To)
	}),

	defineRead(read{
		id: "get-rule-files", path: "/rules/files", audience: staff,
		summary: "One version of the rule set, as rules.yaml and its tables",
	}, func(p *rulesParams, v *viewer) (RuleFiles, error) {
		published, err := rules.Find(v.Reader, p.Version)
		if err != nil {
			return RuleFiles{}, err
		}
		return projections.Compute(v.Reader, fmt.Sprint("files ", published.Version), func() (RuleFiles, error) {
			files, err := rulefiles.Write(published.Rules)
			return RuleFiles{Version: published.Version, Files: files}, err
		})
	}),

	defineRead(read{
		id: "get-rule-settings", path: "/rules/settings", audience: staff,
		summary: "One version's rules.yaml as JSON, to change and publish as settings",
	}, func(p *rulesParams, v *viewer) (RuleSettings, error) {
		published, err := rules.Get(v.Reader, p.Version)
		if err != nil {
			return RuleSettings{}, err
		}
		settings, err := rulefiles.Settings(published.Rules)
		return RuleSettings{Version: published.Number, Settings: settings}, err
	}),
}

// RuleSettings are one version of the rule set without its tables.
type RuleSettings struct {
	Version  int            `json:"version" doc:"The version that the settings are of."`
	Settings jsontext.Value `json:"settings" doc:"The keys of rules.yaml, with the defaults filled in."`
}

// RuleFiles are one version of the rule set, as publish-rules takes it.
type RuleFiles struct {
	Version int              `json:"version" doc:"The version that the files are of."`
	Files   []rulefiles.File `json:"files" doc:"Written afresh from the stored rule set, so without the comments of the upload."`
}
