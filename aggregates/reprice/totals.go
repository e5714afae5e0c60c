package reprice

import (
	"cmp"
	"slices"

	"starledger/aggregates/duel"
	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/reward"
	"starledger/aggregates/ruleset"
)

// maxLargest is how many players a preview names.
const maxLargest = 20

// Totals sum up the events of a correction.
type Totals struct {
	Players   int64 `json:"players" doc:"The players who are settled."`
	OpenDuels int64 `json:"open_duels" doc:"The duels that are still open, and get other terms."`
	Outcome
	Sources []SourceTotal `json:"sources" doc:"The repriced rewards, by the rule that paid them."`

	WinsWithoutCard int64 `json:"wins_without_card" doc:"The wins that a limit had wrongly blocked. They get their stars, but no card."`
	ExchangesKept   int64 `json:"exchanges_kept" doc:"The exchanges that would have been refused, but stand because they moved cards."`
}

// SourceTotal sums up the repriced rewards of one rule.
type SourceTotal struct {
	Source  string          `json:"source" example:"exchange:quest" doc:"duel, prize, or exchange: and its id."`
	Rewards int64           `json:"rewards" doc:"How many change their worth."`
	More    ruleset.Amounts `json:"more,omitempty" doc:"What those that paid too little are short, by currency id."`
	Less    ruleset.Amounts `json:"less,omitempty" doc:"The excess of those that paid too much."`
}

// Add counts an event of the correction.
func (t *Totals) Add(event commit.Event) {
	switch e := event.(type) {
	case *reward.Repriced:
		for _, change := range e.Rewards {
			t.addReward(change)
		}
	case *duel.Repriced:
		t.OpenDuels++
	case *Settled:
		t.Players++
		addTo(&t.Paid, e.Paid)
		addTo(&t.Withheld, e.Withheld)
		addTo(&t.Taken, e.Taken)
		addTo(&t.WrittenOff, e.WrittenOff)
		addTo(&t.Owed, e.Owed)
	case *Finished:
		t.ExchangesKept = e.ExchangesKept
	}
}

func addTo(total *ruleset.Amounts, amounts ruleset.Amounts) {
	if *total == nil {
		*total = ruleset.Amounts{}
	}
	reward.Sum(*total).AddAll(amounts)
}

func (t *Totals) addReward(change reward.Change) {
	if change.Kind == reward.Duel && change.Was.Blocked && change.Card == 0 {
		t.WinsWithoutCard++
	}
	source := change.Source()
	i, found := slices.BinarySearchFunc(t.Sources, source, func(s SourceTotal, source string) int { return cmp.Compare(s.Source, source) })
	if !found {
		t.Sources = slices.Insert(t.Sources, i, SourceTotal{Source: source})
	}
	total := &t.Sources[i]
	total.Rewards++
	for currency, amount := range change.Difference() {
		if amount > 0 {
			addTo(&total.More, ruleset.Amounts{currency: amount})
		} else {
			addTo(&total.Less, ruleset.Amounts{currency: -amount})
		}
	}
}

// Preview is what is left for a correction to do, if no more were played or spent.
type Preview struct {
	Correction string `json:"correction" doc:"The id that the correction has, or would have."`
	Terms
	Totals
	Largest []*Settled `json:"largest" doc:"The settlements of the 20 players with the largest differences."`
}

// Preview settles every player as Step would now. It takes long, so it is for a copy of the state.
func (c *Corrections) Preview(m feature.Moment, terms Terms, left *Differences) Preview {
	correction := &Started{Correction: IDOf(terms.PaidUnder), Terms: terms}
	preview := Preview{Correction: correction.Correction, Terms: terms}
	for id, d := range left.players.All {
		for _, event := range c.correct(m, correction, id, d, d.rewards) {
			preview.Add(event)
			if settled, ok := event.(*Settled); ok {
				preview.rank(settled)
			}
		}
	}
	preview.Add(left.finish(correction))
	return preview
}

func (p *Preview) rank(settled *Settled) {
	place, size := len(p.Largest), settled.size()
	for place > 0 && p.Largest[place-1].size() < size {
		place--
	}
	p.Largest = slices.Insert(p.Largest, place, settled)[:min(len(p.Largest)+1, maxLargest)]
}

// size adds up all amounts, whatever their currency. It only serves to order players.
func (o Outcome) size() (size int64) {
	for _, amounts := range [...]ruleset.Amounts{o.Paid, o.Withheld, o.Taken, o.WrittenOff, o.Owed} {
		for _, amount := range amounts {
			size = reward.Plus(size, amount)
		}
	}
	return size
}
