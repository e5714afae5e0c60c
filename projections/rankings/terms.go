package rankings

import (
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/rules"
)

// terms are the settings by which a season is shown: those in force, or for a season
// that is over those that it ended under.
type terms struct {
	minMatches int
	idlePeriod calendar.Duration
	// at is the instant up to which players have been idle.
	at calendar.Instant
}

// termsIn returns a ladder's terms in a rule set, which may not have the ladder.
func termsIn(rules *ruleset.RuleSet, id string, at calendar.Instant) terms {
	settings := rules.Ladder(id)
	if settings == nil {
		return terms{at: at}
	}
	return terms{minMatches: settings.MinMatches, idlePeriod: settings.IdlePeriod, at: at}
}

// termsOf returns a season's terms at now, going by the commits within a cut.
func termsOf(r *projections.Reader, key boardKey, now calendar.Instant, cut projections.Cut) (terms, error) {
	now = min(now, cut.At)
	version, err := rules.At(r, cut)
	if err != nil {
		return terms{}, err
	}
	if period, dated := version.Rules.Timezone.Named(key.season); dated && period.Until <= now {
		now = period.Until - 1
		if version, err = rules.At(r, projections.Cut{At: now, Position: cut.Position}); err != nil {
			return terms{}, err
		}
	}
	return termsIn(version.Rules, key.ladder, now), nil
}

// needed returns how many counted matches rank a player.
func (t terms) needed() int64 { return int64(max(1, t.minMatches)) }
