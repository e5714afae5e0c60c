package reprice

import (
	"cmp"
	"strings"

	"starledger/aggregates/duel"
	"starledger/aggregates/exchange"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/prize"
	"starledger/aggregates/reward"
	"starledger/aggregates/rulebook"
	"starledger/aggregates/ruleset"
)

// Forecast replays recent play twice, under the current rules and under a draft, and
// gives the draft's Impact. Play before its period only fills the counters.
type Forecast struct {
	position int64
	period   calendar.Period

	before, after *trial
	rewards       int64
	players       map[player.ID]bool
	// paid is what the rewards really moved, and others what all else did.
	paid, others flows
}

// trial is the replay under one rule set.
type trial struct {
	*pricer
	rules *ruleset.RuleSet
	flows flows
	// reached has the players who reach each limit.
	reached map[string]map[player.ID]bool
	// draws counts the wins by their odds, and cards the copies that no draw decides.
	draws map[odds]int64
	cards map[ruleset.CardID]int64
}

// odds is what a win's table depends on, but for the copies that the player has.
type odds struct {
	opponent ruleset.OpponentID
	tier     ruleset.Tier
	pool     ruleset.PoolName
	// cardLimits are ids, with spaces between them.
	cardLimits string
}

// WarmUp returns from when play must be replayed, for the limits of some rule sets to be
// counted rightly from an instant on. That is the start of its week.
func WarmUp(from calendar.Instant, ruleSets ...*ruleset.RuleSet) calendar.Instant {
	since := from
	for _, rules := range ruleSets {
		since = min(since, rules.Timezone.Week(from).From)
	}
	return since
}

// NewForecast starts a forecast after a position, at which real was in force.
func NewForecast(after int64, real, current, draft *rulebook.Version, period calendar.Period) *Forecast {
	newTrial := func(version *rulebook.Version) *trial {
		return &trial{
			pricer: newPricer(real, version.LiveEvents, func(int) *rulebook.Version { return version }),
			rules:  version.Rules, flows: flows{},
			reached: map[string]map[player.ID]bool{}, draws: map[odds]int64{}, cards: map[ruleset.CardID]int64{},
		}
	}
	return &Forecast{
		position: after, period: period, before: newTrial(current), after: newTrial(draft),
		players: map[player.ID]bool{}, paid: flows{}, others: flows{},
	}
}

// Reached returns the position of the last commit that was folded.
func (f *Forecast) Reached() int64 { return f.position }

// Fold follows the next commit.
func (f *Forecast) Fold(c *commit.Commit) error {
	f.position = c.Position
	counts := c.At >= f.period.From
	for _, event := range c.Events {
		if published, ok := event.(*rulebook.Published); ok {
			version, err := rulebook.Unpack(published)
			if err != nil {
				return err
			}
			f.before.publish(&version)
			f.after.publish(&version)
		}
		before, isReward := f.before.fold(c.At, event)
		after, _ := f.after.fold(c.At, event)
		if counts && isReward {
			f.rewards++
			f.players[before.Player] = true
			f.paid.addWorth(before.Source(), before.Was)
			f.before.add(before, event)
			f.after.add(after, event)
		} else if counts {
			f.addOther(event)
		}
	}
	return nil
}

// addOther counts the currency that an event brings into play or takes out of it, unless that is a reward's.
func (f *Forecast) addOther(event commit.Event) {
	inPlay := func(account ledger.Account) bool { return !account.IsSystem() || account == ledger.Escrow }
	for p := range ledger.PostingsOf(event) {
		isReward := p.Kind == ledger.DuelReward || p.Kind == ledger.Prize || p.Kind == ledger.Exchange
		switch {
		case isReward || p.Asset.IsCard() || inPlay(p.From) == inPlay(p.To):
		case inPlay(p.To):
			f.others.add(p.Asset.Currency, string(p.Kind), Flow{Created: p.Amount})
		default:
			f.others.add(p.Asset.Currency, string(p.Kind), Flow{Destroyed: p.Amount})
		}
	}
}

// add counts a reward at the worth that it would have had.
func (t *trial) add(r priced, event commit.Event) {
	if r.stoppedBy != "" {
		t.reach(r.stoppedBy, r.Player)
	}
	if r.duel != nil {
		t.addLimits(r)
	}
	if r.Now.Blocked || r.kept {
		return
	}
	t.flows.addWorth(r.Source(), r.Now)
	switch e := event.(type) {
	case *duel.Ended:
		t.addDraw(e, r.duel)
	case *prize.Awarded:
		t.addCards(prizeOn(t.rules, awardKey{e.Player, e.Event, e.Prize}, r.At).Cards, 1)
	case *exchange.Made:
		t.addExchange(e, r.At)
	}
}

func (t *trial) reach(limit string, id player.ID) {
	if t.reached[limit] == nil {
		t.reached[limit] = map[player.ID]bool{}
	}
	t.reached[limit][id] = true
}

// addLimits notes the limits that have no room left after a win.
func (t *trial) addLimits(r priced) {
	var after [1]limits.Counter
	for _, after[0] = range r.duel.counters {
		limits.Count(after[:], []limits.Reward{duel.Counted(r.Change, r.Now)})
		if after[0].Active && after[0].Remaining() == 0 {
			t.reach(after[0].Limit.ID, r.Player)
		}
	}
}

func (t *trial) addDraw(e *duel.Ended, open *openDuel) {
	opponent, err := duel.FindOpponent(t.rules, e.Opponent)
	if err != nil {
		return
	}
	key := odds{opponent: e.Opponent, tier: t.rules.Duels.TiersOf(opponent).After(e.SeasonWins - 1), pool: ruleset.PoolFor(e.Rank, e.Axis)}
	if open != nil {
		key.cardLimits = strings.Join(limits.Allow(open.counters).CardLimits, " ")
	}
	t.draws[key]++
}

func (t *trial) addExchange(e *exchange.Made, at calendar.Instant) {
	rule := t.rules.Exchange(e.Exchange)
	if rule.Give.Choice != nil {
		t.addCards(e.Gave.Cards, 1)
	}
	t.addCards(rule.Give.Cards, e.Times)
	if limit := rule.Limit; limit != nil && t.quotas[quotaKey{e.Player, e.Exchange}].In(t.rules.Period(limit.Per, at)) >= limit.Times {
		t.reach(reward.Change{Kind: reward.Exchange, Exchange: e.Exchange}.Source(), e.Player)
	}
}

func (t *trial) addCards(cards []ruleset.CardID, times int64) {
	for _, card := range cards {
		t.cards[card] += times
	}
}

// expectedCards returns the copies that players would get on average, by rarity.
func (t *trial) expectedCards() map[ruleset.Rarity]float64 {
	expected := map[ruleset.Rarity]float64{}
	for id, copies := range t.cards {
		if card := t.rules.Card(id); card != nil {
			expected[card.Rarity] += float64(copies)
		}
	}
	for key, wins := range t.draws {
		drawn := duel.Odds{Tier: key.tier, Pool: key.pool, CardLimits: strings.Fields(key.cardLimits)}
		table, total := drawn.Table(t.rules, t.rules.Duels.Opponent(key.opponent)), int64(0)
		for _, entry := range table {
			total += entry.Weight
		}
		for _, entry := range table {
			expected[t.rules.Card(ruleset.CardID(entry.ID)).Rarity] += float64(wins) * float64(entry.Weight) / float64(cmp.Or(total, 1))
		}
	}
	return expected
}
