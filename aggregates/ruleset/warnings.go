package ruleset

import (
	"fmt"
	"slices"

	"starledger/aggregates/kernel/calendar"
)

// MaxWarnings is how many warnings an answer lists.
const MaxWarnings = 100

// Warning is about a rule set that can be published, but is unlikely to be what was meant.
type Warning struct {
	Code    WarningCode `json:"code" enum:"above_ceiling,in_the_past,unreachable,no_effect,undoes_change" doc:"What kind of mistake it may be."`
	Path    string      `json:"path,omitzero" example:"trades.fee" doc:"The setting, as a change names it."`
	Message string      `json:"message" doc:"What will happen, for people."`
}

func (w Warning) String() string { return w.Path + ": " + w.Message }

// WarningCode is the kind of a warning.
type WarningCode string

// The kinds of warning.
const (
	// AboveCeiling is an amount that no player can hold or win.
	AboveCeiling WarningCode = "above_ceiling"
	// InThePast is a window that is over.
	InThePast WarningCode = "in_the_past"
	// Unreachable is a feature that is on, and that no player can use.
	Unreachable WarningCode = "unreachable"
	// NoEffect is a setting that nothing ever consults.
	NoEffect WarningCode = "no_effect"
	// UndoesChange is a value that an earlier version replaced.
	UndoesChange WarningCode = "undoes_change"
)

// Undoes reports whether the change puts back what an earlier one replaced.
func (c Change) Undoes(earlier Change) bool {
	return c.Path == earlier.Path && c.After == earlier.Before
}

// warner gathers the warnings of a rule set that takes effect at now.
type warner struct {
	*RuleSet
	now  calendar.Instant
	list []Warning
}

// Warnings lists the settings that cannot work if the rule set takes effect at now.
func (r *RuleSet) Warnings(now calendar.Instant) []Warning {
	w := &warner{RuleSet: r, now: now}
	w.windows()
	w.costs()
	w.rewards()
	w.limits()
	w.tiers()
	w.cards()
	w.trades()
	w.matches()
	w.ladders()
	return w.list[:min(len(w.list), MaxWarnings)]
}

func (w *warner) add(code WarningCode, path, format string, args ...any) {
	w.list = append(w.list, Warning{Code: code, Path: path, Message: fmt.Sprintf(format, args...)})
}

func (w *warner) windows() {
	check := func(path string, until calendar.Instant, effect string) {
		if until != 0 && until <= w.now {
			w.add(InThePast, path+".until", "It is over from %s on, so %s.", until, effect)
		}
	}
	for _, event := range w.Events {
		check("events["+event.ID+"]", event.Until, "its prizes cannot be awarded and its limits count nothing")
	}
	if w.WelcomePack != nil {
		check("welcome_pack", w.WelcomePack.Closes(), "nobody can open the pack")
	}
	for _, pack := range w.ShopPacks() {
		check("shop.packs["+pack.ID+"]", pack.Until, "nobody can buy the pack")
	}
	for _, exchange := range w.Exchanges {
		check("exchanges["+exchange.ID+"]", exchange.Until, "nobody can make the exchange")
	}
}

// aboveCeiling warns of each of some amounts that is more than a player can hold.
func (w *warner) aboveCeiling(path string, amounts Amounts, effect string) {
	for id, amount := range amounts.All() {
		if currency, _ := w.Currency(id); amount > currency.MaxBalance {
			w.add(AboveCeiling, path, "%d %s is more than a player can hold, which is %d, so %s.", amount, id, currency.MaxBalance, effect)
		}
	}
}

func (w *warner) costs() {
	if w.Trades != nil {
		w.aboveCeiling("trades.fee", w.Trades.Cost(), "nobody can trade")
	}
	if w.Wagers != nil {
		w.aboveCeiling("wagers.fee", w.Wagers.Cost(), "nobody can wager")
		w.aboveCeiling("wagers.max_stars", Amounts{StarsID: w.Wagers.MaxStars}, "nobody can stake that much")
	}
	for _, pack := range w.ShopPacks() {
		w.aboveCeiling("shop.packs["+pack.ID+"].price", pack.Cost(), "nobody can buy the pack")
	}
	for _, card := range w.Cards {
		if cost, sold := w.passwordCost(&card); sold {
			w.aboveCeiling("cards["+card.Label()+"]", cost, "nobody can buy the card")
		}
	}
}

func (w *warner) passwordCost(card *Card) (Amounts, bool) {
	cost, priced := card.Cost()
	return cost, priced && w.Shop != nil && w.Shop.Passwords && card.Obtainable && card.Password != ""
}

func (w *warner) rewards() {
	const trimmed = "it is never paid in full"
	for _, event := range w.Events {
		for _, prize := range event.Prizes {
			w.aboveCeiling("events["+event.ID+"].prizes["+prize.ID+"]", prize.Reward(), trimmed)
		}
	}
	for _, ladder := range w.Ladders {
		for _, prize := range ladder.Prizes {
			w.aboveCeiling("ladders["+ladder.ID+"].prizes["+prize.key()+"]", prize.Reward(), trimmed)
		}
	}
	if w.Duels == nil {
		return
	}
	for _, axis := range []Axis{"POW", "TEC"} {
		for _, rank := range []Rank{"S", "A", "B", "C", "D"} {
			path, stars := fmt.Sprintf("duels.stars.%s.%s", axis, rank), w.Duels.Stars.For(rank, axis)
			w.aboveCeiling(path, Amounts{StarsID: stars}, trimmed)
			if limit := Find(w.Limits, func(l Limit) bool { return l.Measure == MeasureStars && 0 < l.Max && l.Max < stars }); limit != nil {
				w.add(AboveCeiling, path, "%d stars is more than the limit %s allows, which is %d, so %s.", stars, limit.ID, limit.Max, trimmed)
			}
		}
	}
}

// windowsByLength has the windows of which each lies within the next.
var windowsByLength = []Window{PerHour, PerDay, PerWeek}

// shadows reports whether the limit is always reached before another is.
func (l Limit) shadows(other Limit) bool {
	shorter := slices.Index(windowsByLength, other.Window)
	return shorter >= 0 && shorter <= slices.Index(windowsByLength, l.Window) && l.Max < other.Max &&
		l.Measure == other.Measure && l.Card == other.Card && l.Rarity == other.Rarity && slices.Equal(l.Sources, other.Sources)
}

func (w *warner) limits() {
	for _, limit := range w.Limits {
		path := "limits[" + limit.ID + "]"
		counts := w.Duels != nil && slices.Contains(limit.Sources, SourceDuel) || w.Trades != nil && slices.Contains(limit.Sources, SourceTrade)
		switch stricter := Find(w.Limits, func(other Limit) bool { return other.shadows(limit) }); {
		case !counts:
			w.add(NoEffect, path, "The rule set has none of the duels or trades that it counts.")
		case limit.Max == 0 && limit.General():
			w.add(Unreachable, path+".max", "It is 0, so no duel gives a card or a star while it applies.")
		case limit.Rarity != "" && !w.hasRarity(limit.Rarity):
			w.add(NoEffect, path+".rarity", "No card is %s.", limit.Rarity)
		case stricter != nil:
			w.add(NoEffect, path+".max", "Nobody reaches %d, since the limit %s stops them at %d.", limit.Max, stricter.ID, stricter.Max)
		}
	}
}
