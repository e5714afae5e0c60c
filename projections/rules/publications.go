package rules

import (
	"github.com/go-json-experiment/json"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ruleset"
	"starledger/projections"
)

// Publication says who published a version, and when.
type Publication struct {
	Version     int              `json:"version" doc:"The version's number, from 1."`
	Position    int64            `json:"position" doc:"The position of its commit in the log."`
	PublishedAt calendar.Instant `json:"published_at" doc:"When it became the current version."`
	PublishedBy string           `json:"published_by" doc:"The id of the key, or root."`
	Digest      string           `json:"digest,omitzero" doc:"For staff only, since it could confirm a guess at a shop password."`
	ChangeCount int              `json:"change_count" doc:"How many values differ from the version before."`
	SameAs      int              `json:"same_as,omitzero" doc:"The first version with the same rule set, as after a rollback. Absent if this is the first."`
}

const publicationColumns = `version, position, published_at, published_by, digest, change_count,
	(select coalesce(min(o.version), 0) from rule_sets o where o.digest = rule_sets.digest and o.version < rule_sets.version)`

func (p *Publication) destinations() []any {
	return []any{&p.Version, &p.Position, &p.PublishedAt, &p.PublishedBy, &p.Digest, &p.ChangeCount, &p.SameAs}
}

// PublishedRules is one version of the rule set.
type PublishedRules struct {
	Publication
	Changes []ruleset.Change `json:"changes" doc:"The first 1,000 differences from the version before."`
	Rules   ruleset.RuleSet  `json:"rules" doc:"The rule set, with its defaults filled in."`

	Timezone calendar.Zone `json:"timezone" doc:"The IANA name of its zone. An old rule set may spell that otherwise, such as America//Lima."`
}

// Stored is a version as the views have it. Showing it is slow if it is large, and
// needs no transaction.
type Stored struct {
	Publication
	Rules *ruleset.RuleSet
	// Size is a guess at how many bytes it has as JSON.
	Size int64

	changes string
}

// The size of a version is guessed from that of its gzipped form in base64.
const (
	bytesPerPacked = 16
	maxGuessedSize = 32 << 20
)

// Find returns a version, or the current one for 0.
func Find(r *projections.Reader, number int) (s Stored, err error) {
	v, err := Get(r, number)
	if err != nil {
		return s, err
	}
	var packed int64
	_, err = r.One(`select `+publicationColumns+`, changes, cast(octet_length(packed) as bigint) from rule_sets where version = $1`,
		[]any{int64(v.Number)}, append(s.destinations(), &s.changes, &packed)...)
	s.Rules = v.Rules
	s.Size = min(packed*bytesPerPacked+int64(len(s.changes)), maxGuessedSize)
	return s, err
}

// Show returns the version with its changes, both without the hidden settings.
func (s Stored) Show(withPasswords bool, hidden []ruleset.Setting) (PublishedRules, error) {
	published := PublishedRules{Publication: s.Publication, Rules: *s.Rules}
	if !withPasswords {
		published.Rules = *s.Rules.WithoutPasswords()
		published.Digest = ""
	}
	published.Timezone = s.Rules.Timezone.Standard()
	if len(hidden) > 0 {
		published.Rules = *published.Rules.Hiding(hidden)
	}
	err := json.Unmarshal([]byte(s.changes), &published.Changes)
	for i, change := range published.Changes {
		published.Changes[i] = change.Hiding(hidden)
	}
	return published, err
}

// Publications returns a page of the versions, newest first.
func Publications(r *projections.Reader, paging projections.Paging, withDigests bool) (projections.Page[Publication], error) {
	return projections.ReadLatest(r, "versions", paging,
		`select `+publicationColumns+` from rule_sets where version <= $1 order by version desc limit $2`,
		func(row projections.Row) (int64, Publication, error) {
			var p Publication
			err := row.Scan(p.destinations()...)
			if !withDigests {
				p.Digest = ""
			}
			return int64(p.Version), p, err
		})
}
