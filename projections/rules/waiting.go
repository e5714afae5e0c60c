package rules

import (
	_ "embed"
	"encoding/base64"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/rulebook"
	"starledger/aggregates/ruleset"
	"starledger/projections"
)

//go:embed waiting.sql
var waitingSchema string

var waitingTable = projections.NewTable("waiting_rules",
	"position bigint, at timestamptz, sender text, digest text, effective_at timestamptz, based_on bigint, packed text", "")

// foldWaiting needs the batch's versions to be written already.
func foldWaiting(b *projections.Batch) {
	for c, event := range b.Events() {
		switch e := event.(type) {
		case *rulebook.Scheduled:
			b.Add(waitingTable, c.Position, c.At, c.Sender, e.Digest, e.EffectiveAt, int64(e.BasedOn),
				base64.StdEncoding.EncodeToString(e.Packed))
		case *rulebook.Withdrawn:
			b.Exec(waitingTable, `delete from waiting_rules`)
		case *rulebook.Published:
			if c.Sender == commit.SenderLedger {
				b.Exec(waitingTable, `update rule_sets set published_by = (select sender from waiting_rules) where version = $1`, int64(e.Version))
				b.Exec(waitingTable, `delete from waiting_rules`)
			}
		}
	}
}

// WaitingRules says whether a rule set is waiting for its time.
type WaitingRules struct {
	Waiting *WaitingVersion `json:"waiting" doc:"The rule set that is waiting, or null if there is none."`
}

// WaitingVersion is a rule set that will be the next version.
type WaitingVersion struct {
	Digest      string           `json:"digest" doc:"SHA-256 of the rule set's canonical JSON, in hex."`
	EffectiveAt calendar.Instant `json:"effective_at" doc:"When it becomes the current version."`
	BasedOn     int              `json:"based_on" doc:"The version that it will follow, which is the current one."`
	Position    int64            `json:"position" doc:"The position of the commit that scheduled it."`
	At          calendar.Instant `json:"at" doc:"When it was scheduled."`
	Sender      string           `json:"sender" doc:"The id of the key that scheduled it, or root."`
	ChangeCount int              `json:"change_count" doc:"How many values differ from the current version."`
	Changes     []ruleset.Change `json:"changes" doc:"The first 1,000 of those."`
}

// Waiting returns the rule set that is waiting, with what it will change.
func Waiting(r *projections.Reader) (WaitingRules, error) {
	var w WaitingVersion
	var packed string
	found, err := r.One(`select digest, effective_at, based_on, position, at, sender, packed from waiting_rules`, nil,
		&w.Digest, &w.EffectiveAt, &w.BasedOn, &w.Position, &w.At, &w.Sender, &packed)
	if !found {
		return WaitingRules{}, err
	}
	current, err := Get(r, w.BasedOn)
	if err != nil {
		return WaitingRules{}, err
	}
	cache := projections.Memory[cache](r)
	difference, err := projections.Compute(r, "waiting "+w.Digest, func() (Difference, error) {
		next, err := cache.decode(w.Digest, packed)
		if err != nil {
			return Difference{}, err
		}
		return DifferenceOf(w.BasedOn, current.Rules, next), nil
	})
	w.ChangeCount, w.Changes = difference.ChangeCount, difference.Changes
	return WaitingRules{Waiting: &w}, err
}
