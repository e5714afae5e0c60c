package features

import (
	"starledger/aggregates/rulebook"
	"starledger/aggregates/ruleset"
	"starledger/projections/audit/replay"
)

// publishOrSchedule replays publish-rules, which must first withdraw a rule set that is waiting.
func (f *ruleSets) publishOrSchedule() {
	if f.waiting != nil {
		f.withdraw()
	}
	if !replay.Has[*rulebook.Scheduled](f.Commit) {
		f.publish()
		return
	}
	e := replay.Take[*rulebook.Scheduled](f.Commit)
	rules, err := ruleset.Unpack(e.Packed)
	switch {
	case err != nil:
		replay.Fail("its rule set is unreadable: %v", err)
	case e.Digest != rules.Digest() || e.BasedOn != f.Version.Number:
		replay.Fail("the waiting rule set has the digest %s and follows version %d, which its event does not say",
			rules.Digest(), f.Version.Number)
	case e.EffectiveAt <= f.At:
		replay.Fail("its rule set is to take effect at %s, which has passed", e.EffectiveAt)
	}
	f.waiting = e
}

func (f *ruleSets) withdraw() {
	if f.waiting == nil {
		replay.Fail("it withdraws a rule set, but none is waiting")
	}
	replay.Emit(f.Commit, &rulebook.Withdrawn{Digest: f.waiting.Digest})
	f.waiting = nil
}

// takeEffect replays the ledger's own publication of the waiting rule set.
func (f *ruleSets) takeEffect(e *rulebook.Published) {
	if f.waiting == nil || f.waiting.Digest != e.Digest || f.At < f.waiting.EffectiveAt {
		replay.Fail("the ledger publishes a rule set that is not due")
	}
	f.seasons.needsNoneDue(f.waiting.EffectiveAt)
	f.waiting = nil
	f.DecidedUnder(f.Version)
	f.publish()
}

func (f *ruleSets) needsNoneDue(replay.Sender) {
	if f.waiting != nil && f.waiting.EffectiveAt <= f.At {
		replay.Fail("it is decided under version %d, but another was to take effect at %s", f.Version.Number, f.waiting.EffectiveAt)
	}
}
