// Package reprice works out what recorded rewards would have paid under another rule
// set. Before a publication that gives its Impact. After a bad one it gives a Replay,
// from which a correction settles each player's difference.
//
// Both are folds over the log, and no part of a realm's state. They take play as it
// was recorded: the same duels with the same results, the same prizes and exchanges.
package reprice

import (
	"slices"

	"starledger/aggregates/duel"
	"starledger/aggregates/exchange"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/prize"
	"starledger/aggregates/reward"
	"starledger/aggregates/rulebook"
	"starledger/aggregates/ruleset"
)

// pricer follows play under other rules. It keeps the counters that there would have been.
type pricer struct {
	// asIf returns the version to price another's rewards by, or nil if they stand.
	asIf func(version int) *rulebook.Version
	// real is the version that was in force.
	real *rulebook.Version
	// pinned are the live events of the versions that asIf returns, and events adds real's.
	pinned, events []limits.LiveEvent

	usage   limits.Usage
	duels   map[string]*openDuel
	awards  map[awardKey]calendar.Instant
	quotas  map[quotaKey]limits.Tally
	budgets map[budgetKey]limits.Tally
	// gaps has how much more each player would own than they do. It has an entry for
	// everyone who has played under a version that asIf replaces. Their later rewards are
	// priced again too, since their counters and balances would have been others.
	gaps map[player.ID]reward.Sum
}

// priced is one reward. Was is its recorded worth, and Now what it would have been.
type priced struct {
	reward.Change
	Player player.ID
	// duel is set for a win whose start was priced.
	duel *openDuel
	// stoppedBy names the limit or budget of an exchange that had no room for it.
	stoppedBy string
	// kept is true for an exchange that would have been refused, but moved cards.
	kept bool
}

func newPricer(real *rulebook.Version, pinned []limits.LiveEvent, asIf func(int) *rulebook.Version) *pricer {
	p := &pricer{
		asIf: asIf, pinned: pinned,
		duels:   map[string]*openDuel{},
		awards:  map[awardKey]calendar.Instant{},
		quotas:  map[quotaKey]limits.Tally{},
		budgets: map[budgetKey]limits.Tally{},
		gaps:    map[player.ID]reward.Sum{},
	}
	p.publish(real)
	return p
}

func (p *pricer) publish(real *rulebook.Version) {
	p.real, p.events = real, slices.Concat(p.pinned, real.LiveEvents)
}

// fold follows one event. If that is a reward, it returns both of its worths.
func (p *pricer) fold(at calendar.Instant, event commit.Event) (r priced, isReward bool) {
	switch e := event.(type) {
	case *duel.Started:
		p.start(e, at)
	case *duel.Repriced:
		p.promise(e)
	case *duel.Ended:
		r, isReward = p.end(e, at)
	case *prize.Awarded:
		r, isReward = p.award(e, at), true
	case *exchange.Made:
		r, isReward = p.exchange(e, at), true
	case *limits.Reset:
		p.reset(e, at)
	case *player.Merge:
		p.merge(e)
	}
	if isReward && !r.Was.Equal(r.Now) {
		p.gap(r.Player).AddAll(r.Difference())
	}
	return r, isReward
}

// merge counts the old id's wins for the new one. Its prizes and exchanges stay with it, in the player's favour.
func (p *pricer) merge(e *player.Merge) {
	p.usage.Merge(e)
	if old := p.gaps[e.From]; old != nil {
		p.gap(e.Into).AddAll(old)
	}
}

// gap returns a player's entry in gaps, which it adds if there is none.
func (p *pricer) gap(id player.ID) reward.Sum {
	if p.gaps[id] == nil {
		p.gaps[id] = reward.Sum{}
	}
	return p.gaps[id]
}

// rulesFor returns the version to price a player's reward by now, or nil if it stands.
func (p *pricer) rulesFor(id player.ID) *rulebook.Version {
	if other := p.asIf(p.real.Version); other != nil {
		p.gap(id)
		return other
	}
	if p.gaps[id] != nil {
		return p.real
	}
	return nil
}

// room returns what a ceiling would have had room for, where the real one had room for
// paid. Only a reward that was trimmed tells this, so any other is taken to fit.
func (p *pricer) room(id player.ID, currency ruleset.CurrencyID, paid, realCeiling, ceiling int64) int64 {
	return max(0, paid+ceiling-realCeiling-p.gaps[id][currency])
}

func ceilingOf(rules *ruleset.RuleSet, id ruleset.CurrencyID) int64 {
	currency, _ := rules.Currency(id)
	return currency.MaxBalance
}
