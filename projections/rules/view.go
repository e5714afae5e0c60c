// Package rules is the view of the published rule sets, and of what each changed.
package rules

import (
	_ "embed"
	"encoding/base64"
	"fmt"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/rulebook"
	"starledger/aggregates/ruleset"
	"starledger/projections"
)

//go:embed schema.sql
var schema string

//go:embed schema_2.sql
var schema2 string

// View declares the tables and their fold.
var View = projections.View{Migrations: projections.Migrations{1: schema, 2: schema2 + waitingSchema}, Fold: fold}

var ruleSetsTable = projections.NewTable("rule_sets", `
	version bigint, position bigint, published_at timestamptz, published_by text, digest text,
	change_count bigint, live_events text, changes text, packed text`, "")

func fold(b *projections.Batch) {
	for _, p := range releasesOf(b) {
		b.Add(ruleSetsTable, int64(p.Version), p.commit.Position, p.commit.At, p.commit.Sender, p.Digest,
			int64(p.changeCount), projections.ToJSON(p.LiveEvents), p.changes, base64.StdEncoding.EncodeToString(p.Packed))
		b.Flush(ruleSetsTable) // One row may have megabytes.
	}
	foldWaiting(b)
}

// release is a publication, with what it takes long to work out.
type release struct {
	*rulebook.Published
	commit *commit.Commit

	// outline has only the time zone, the season and the ladders, since a batch may have many releases.
	outline     *ruleset.RuleSet
	changeCount int
	changes     string
}

// releasesOf returns the versions that a batch publishes.
func releasesOf(b *projections.Batch) []release {
	var releases []release
	for c, event := range b.Events() {
		if e, ok := event.(*rulebook.Published); ok {
			releases = append(releases, release{Published: e, commit: c})
		}
	}
	if len(releases) == 0 {
		return nil
	}
	before, err := versionBefore(b, releases)
	if b.Fail(err) {
		return nil
	}
	cache := projections.Memory[cache](b.Reader)
	key := fmt.Sprint("releases ", before.Number, len(releases))
	compared, err := projections.Compute(b.Reader, key, func() ([]release, error) {
		return releases, compare(cache, before.Rules, releases)
	})
	b.Fail(err)
	return compared
}

// versionBefore returns the version that was current before a batch, which is empty at a log's start.
func versionBefore(b *projections.Batch, releases []release) (Version, error) {
	switch {
	case len(releases) == 0:
		return Current(b.Reader)
	case releases[0].Version == 1:
		return Version{}, nil
	}
	return Get(b.Reader, releases[0].Version-1)
}

// compare completes each release, by comparing it with the one before.
func compare(cache *cache, before *ruleset.RuleSet, releases []release) error {
	for i := range releases {
		p := &releases[i]
		after, err := cache.unpack(p.Digest, p.Packed)
		if err != nil {
			return fmt.Errorf("rule-set version %d: %w", p.Version, err)
		}
		diff := DifferenceOf(p.Version-1, before, after)
		p.outline = &ruleset.RuleSet{Timezone: after.Timezone, Season: after.Season, Ladders: after.Ladders}
		p.changeCount = diff.ChangeCount
		p.changes = projections.ToJSON(diff.Changes)
		before = after
	}
	return nil
}
