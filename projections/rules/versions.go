package rules

import (
	"cmp"
	"math"

	"github.com/go-json-experiment/json"

	"starledger/aggregates/limits"
	"starledger/aggregates/rulebook"
	"starledger/aggregates/ruleset"
	"starledger/projections"
)

// Version is what other reads need of a published version.
type Version struct {
	Number     int
	Rules      *ruleset.RuleSet
	LiveEvents []limits.LiveEvent
}

// Current returns the latest version.
func Current(r *projections.Reader) (Version, error) { return Get(r, 0) }

// Get returns a version, or the current one for 0.
func Get(r *projections.Reader, number int) (v Version, err error) {
	var digest, events, packed string
	_, err = r.One(`select version, digest, live_events from rule_sets where version <= $1 order by version desc limit 1`,
		[]any{cmp.Or(int64(number), math.MaxInt64)}, &v.Number, &digest, &events)
	if err != nil {
		return v, err
	}
	if v.Number < number {
		return v, projections.NotFound(rulebook.UnknownVersion, "there is no rule-set version %d; the current one is %d", number, v.Number)
	}
	cache := projections.Memory[cache](r)
	v.Rules = cache.get(digest)
	if err := json.Unmarshal([]byte(events), &v.LiveEvents); err != nil || v.Rules != nil {
		return v, err
	}
	if _, err := r.One(`select packed from rule_sets where version = $1`, []any{int64(v.Number)}, &packed); err != nil {
		return v, err
	}
	v.Rules, err = projections.Compute(r, "unpack "+digest, func() (*ruleset.RuleSet, error) { return cache.decode(digest, packed) })
	return v, err
}

// At returns the version that was current at a cut.
func At(r *projections.Reader, cut projections.Cut) (Version, error) {
	version := 1
	if _, err := r.One(`select version from rule_sets where published_at <= $1 and position <= $2 order by position desc limit 1`,
		[]any{cut.At, cut.Position}, &version); err != nil {
		return Version{}, err
	}
	return Get(r, version)
}
