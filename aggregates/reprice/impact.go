package reprice

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/reward"
	"starledger/aggregates/ruleset"
)

const caveat = "This replays what players did under the rules that they had. Under the new rules they would have played differently."

// A change is large if the greater figure is at least largeFactor times the smaller. More
// players at a limit are worth a warning once they are one in largeShare.
const (
	largeFactor = 1.5
	largeShare  = 10
)

// Impact is what recent play would have paid under a draft of the rule set.
type Impact struct {
	Rules   int              `json:"rules" doc:"The current version, which the draft is compared with."`
	From    calendar.Instant `json:"from" doc:"The start of the play that was replayed."`
	Until   calendar.Instant `json:"until" doc:"Its end."`
	Rewards int64            `json:"rewards" doc:"The won duels, prizes and exchanges in that time."`
	Players int              `json:"players" doc:"The players who had them."`
	Caveat  string           `json:"caveat" doc:"What the figures cannot tell. Show it with them."`

	Large    bool     `json:"large" doc:"True if there is any warning."`
	Warnings []string `json:"warnings" doc:"A sentence for each large change."`

	Currencies []CurrencyImpact `json:"currencies" doc:"Each currency that was, or would be, created or destroyed."`
	Limits     []LimitImpact    `json:"limits" doc:"Each limit that any player would reach."`
	Cards      []RarityImpact   `json:"cards" doc:"The copies that rewards would give, by rarity."`
}

// Flow is how much of a currency comes into play and leaves it.
type Flow struct {
	Created   int64 `json:"created" doc:"What system accounts give to players."`
	Destroyed int64 `json:"destroyed" doc:"What they take from players."`
}

func (f Flow) plus(other Flow) Flow {
	return Flow{Created: reward.Plus(f.Created, other.Created), Destroyed: reward.Plus(f.Destroyed, other.Destroyed)}
}

// Compared is one flow, three ways.
type Compared struct {
	Paid   Flow `json:"paid" doc:"As it really was, under whichever versions were in force."`
	Before Flow `json:"before" doc:"The same play under the current version."`
	After  Flow `json:"after" doc:"The same play under the draft."`
}

// CurrencyImpact is the flows of one currency.
type CurrencyImpact struct {
	Currency ruleset.CurrencyID `json:"currency" doc:"The currency's id."`
	Compared
	Sources []SourceImpact `json:"sources" doc:"The parts of those totals."`
}

// SourceImpact is the flows of one currency from one source.
type SourceImpact struct {
	Source   string `json:"source" example:"exchange:quest" doc:"duel, prize, exchange: and its id, or another kind of movement."`
	Repriced bool   `json:"repriced" doc:"False for what is no reward, and is counted as it was."`
	Large    bool   `json:"large" doc:"True if the draft changes it by a factor of 1.5 or more."`
	Compared
}

// LimitImpact counts the players who reach a limit at least once.
type LimitImpact struct {
	Limit  string `json:"limit" doc:"A limit's id, or exchange: and an id, followed by budget for its budget."`
	Before int    `json:"before" doc:"Under the current version."`
	After  int    `json:"after" doc:"Under the draft."`
}

// RarityImpact is the expected copies of one rarity, to a tenth.
type RarityImpact struct {
	Rarity ruleset.Rarity `json:"rarity" doc:"The rarity."`
	Before float64        `json:"before" doc:"Under the current version."`
	After  float64        `json:"after" doc:"Under the draft."`
	Large  bool           `json:"large" doc:"True if they differ by a factor of 1.5 or more, and by a copy or more."`
}

type flowKey struct {
	currency ruleset.CurrencyID
	source   string
}

type flows map[flowKey]Flow

func (f flows) add(currency ruleset.CurrencyID, source string, more Flow) {
	if more != (Flow{}) {
		f[flowKey{currency, source}] = f[flowKey{currency, source}].plus(more)
	}
}

func (f flows) addWorth(source string, worth reward.Worth) {
	f.add(ruleset.StarsID, source, Flow{Created: worth.Stars})
	for currency, amount := range worth.Amounts {
		f.add(currency, source, Flow{Created: amount})
	}
	for currency, amount := range worth.Price {
		f.add(currency, source, Flow{Destroyed: amount})
	}
}

// Impact sums up what has been folded. current is the number of the current version.
func (f *Forecast) Impact(current int) Impact {
	impact := Impact{
		Rules: current, From: f.period.From, Until: f.period.Until, Rewards: f.rewards, Players: len(f.players), Caveat: caveat,
	}
	f.compareFlows(&impact)
	f.compareLimits(&impact)
	f.compareCards(&impact)
	impact.Large = len(impact.Warnings) > 0
	return impact
}

// keysOf returns the keys that any of some maps has, each once.
func keysOf[M ~map[K]V, K comparable, V any](order func(a, b K) int, all ...M) (keys []K) {
	for _, m := range all {
		keys = slices.AppendSeq(keys, maps.Keys(m))
	}
	slices.SortFunc(keys, order)
	return slices.Compact(keys)
}

func (f *Forecast) compareFlows(impact *Impact) {
	order := func(a, b flowKey) int {
		return cmp.Or(cmp.Compare(a.currency, b.currency), cmp.Compare(a.source, b.source))
	}
	for _, key := range keysOf(order, f.paid, f.others, f.before.flows, f.after.flows) {
		source := SourceImpact{Source: key.source, Repriced: true, Compared: Compared{f.paid[key], f.before.flows[key], f.after.flows[key]}}
		if other, found := f.others[key]; found {
			source = SourceImpact{Source: key.source, Compared: Compared{other, other, other}}
		}
		subject := fmt.Sprintf("%s from %s", key.currency, key.source)
		created := impact.warnIfLarge(subject+": created", float64(source.Before.Created), float64(source.After.Created))
		destroyed := impact.warnIfLarge(subject+": destroyed", float64(source.Before.Destroyed), float64(source.After.Destroyed))
		source.Large = created || destroyed

		if last := len(impact.Currencies) - 1; last < 0 || impact.Currencies[last].Currency != key.currency {
			impact.Currencies = append(impact.Currencies, CurrencyImpact{Currency: key.currency})
		}
		total := &impact.Currencies[len(impact.Currencies)-1]
		total.Compared = Compared{total.Paid.plus(source.Paid), total.Before.plus(source.Before), total.After.plus(source.After)}
		total.Sources = append(total.Sources, source)
	}
}

func (f *Forecast) compareLimits(impact *Impact) {
	for _, limit := range keysOf(cmp.Compare[string], f.before.reached, f.after.reached) {
		row := LimitImpact{Limit: limit, Before: len(f.before.reached[limit]), After: len(f.after.reached[limit])}
		impact.Limits = append(impact.Limits, row)
		if more := row.After - row.Before; more > 0 && more*largeShare >= impact.Players {
			impact.Warnings = append(impact.Warnings,
				fmt.Sprintf("%s: %d of %d players would reach it, in place of %d.", limit, row.After, impact.Players, row.Before))
		}
	}
}

func (f *Forecast) compareCards(impact *Impact) {
	before, after := f.before.expectedCards(), f.after.expectedCards()
	rarities := slices.Concat(f.after.rules.RarityOrder(), f.before.rules.RarityOrder())
	order := func(a, b ruleset.Rarity) int { return slices.Index(rarities, a) - slices.Index(rarities, b) }
	for _, rarity := range keysOf(order, before, after) {
		row := RarityImpact{Rarity: rarity, Before: math.Round(before[rarity]*10) / 10, After: math.Round(after[rarity]*10) / 10}
		row.Large = impact.warnIfLarge(fmt.Sprintf("%s cards: expected", rarity), row.Before, row.After)
		impact.Cards = append(impact.Cards, row)
	}
}

// warnIfLarge adds a warning if a figure changes much, and reports whether it did.
func (i *Impact) warnIfLarge(subject string, before, after float64) bool {
	if math.Abs(after-before) < 1 || max(before, after) < largeFactor*min(before, after) {
		return false
	}
	change := fmt.Sprintf("would fall by %.0f%%", 100*(before-after)/before)
	if before == 0 {
		change = "would rise from nothing"
	} else if after > before {
		change = fmt.Sprintf("would be %.1f times as much", after/before)
	}
	i.Warnings = append(i.Warnings, subject+" "+change+".")
	return true
}
