// Package rulebook owns the published versions of a realm's rule set.
package rulebook

import (
	"fmt"
	"slices"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/limits"
	"starledger/aggregates/ruleset"
)

// UnknownVersion refuses a rollback to a version that was never published.
const UnknownVersion commit.Code = "unknown_version"

// CurrencyInUse refuses a publication that would change what players' balances mean.
const CurrencyInUse commit.Code = "currency_in_use"

// Changed refuses a publication that would undo one that its sender has not seen.
const Changed commit.Code = "rules_changed"

// Published makes a rule set the current one.
type Published struct {
	Version int    `json:"version" doc:"The number of the version that is now current."`
	Digest  string `json:"digest" doc:"SHA-256 of the rule set's canonical JSON, in hex."`
	// LiveEvents say from when each live event's limits count.
	LiveEvents []limits.LiveEvent `json:"live_events,omitempty" doc:"From when each live event's limits count."`
	// Packed is the rule set as gzipped JSON.
	Packed []byte `json:"packed" doc:"The rule set's canonical JSON, gzipped and in base64."`
	// NeedsFormat is the log format that the rule set needs, if that is not the first.
	NeedsFormat int `json:"needs_format,omitzero" doc:"The log format that the rule set needs, unless that is 1."`
}

// Format implements commit.Later.
func (e *Published) Format() int { return max(e.NeedsFormat, commit.FirstFormat) }

// neededFormat returns what Published.NeedsFormat must be for a rule set.
func neededFormat(rules *ruleset.RuleSet) int {
	if rules.Extended() {
		return 2
	}
	return 0
}

// EventType implements commit.Event.
func (*Published) EventType() string { return "RulesPublished.v1" }

// Draft is a checked rule set, made ready outside the writer's loop.
type Draft struct {
	Rules  *ruleset.RuleSet
	Digest string
	Packed []byte
}

// NewDraft packs a checked rule set.
func NewDraft(rules *ruleset.RuleSet) (Draft, error) {
	packed, err := rules.Pack()
	return Draft{Rules: rules, Digest: rules.Digest(), Packed: packed}, err
}

// Version is a published rule set.
type Version struct {
	*Published
	Rules *ruleset.RuleSet
}

// Unpack decodes the rule set that an event published.
func Unpack(e *Published) (Version, error) {
	rules, err := ruleset.Unpack(e.Packed)
	if err != nil {
		return Version{}, fmt.Errorf("rule-set version %d: %w", e.Version, err)
	}
	if needed := neededFormat(rules); e.NeedsFormat != needed {
		return Version{}, fmt.Errorf("rule-set version %d has needs_format %d, but its rules call for %d", e.Version, e.NeedsFormat, needed)
	}
	return Version{Published: e, Rules: rules}, nil
}

// Rulebook is the state of the versions. It is read by many goroutines, so a
// fold returns a new one.
type Rulebook struct {
	// Kept are the versions that things under way began with, and last the
	// current one.
	Kept []Version
	// Positions has the commit that published each version, from version 1.
	Positions []int64
	// Known has the cards and currencies of every version.
	Known ruleset.Known
	// Waiting is the rule set that will be the next version, or nil.
	Waiting *Scheduled
}

// With folds a Published event. inUse says which older versions are still needed.
func (r Rulebook) With(e *Published, position int64, inUse map[int]bool) (Rulebook, error) {
	if e.Version != len(r.Positions)+1 {
		return r, fmt.Errorf("rule-set version %d follows version %d", e.Version, len(r.Positions))
	}
	if r.Waiting != nil && r.Waiting.Digest != e.Digest {
		return r, fmt.Errorf("rule-set version %d is not the one that was waiting", e.Version)
	}
	version, err := Unpack(e)
	if err != nil {
		return r, err
	}
	known, err := r.Known.With(version.Rules)
	if err != nil {
		return r, fmt.Errorf("rule-set version %d: %w", e.Version, err)
	}
	kept := slices.DeleteFunc(slices.Clone(r.Kept), func(v Version) bool { return !inUse[v.Version] })
	return Rulebook{Kept: append(kept, version), Positions: append(slices.Clip(r.Positions), position), Known: known}, nil
}

// Current returns the version in force. Every realm has one from its first commit.
func (r Rulebook) Current() Version { return r.Kept[len(r.Kept)-1] }

// Version returns a version that something under way began with.
func (r Rulebook) Version(version int) Version {
	return r.Kept[slices.IndexFunc(r.Kept, func(v Version) bool { return v.Version == version })]
}

// Rules returns the rule set of such a version.
func (r Rulebook) Rules(version int) *ruleset.RuleSet { return r.Version(version).Rules }

// Publish decides to make a draft the next version.
func (r Rulebook) Publish(draft Draft, now calendar.Instant) *Published {
	var tracked []limits.LiveEvent
	if len(r.Kept) > 0 {
		tracked = r.Current().LiveEvents
	}
	return &Published{
		Version:     len(r.Positions) + 1,
		Digest:      draft.Digest,
		LiveEvents:  limits.Track(tracked, draft.Rules, now),
		Packed:      draft.Packed,
		NeedsFormat: neededFormat(draft.Rules),
	}
}
