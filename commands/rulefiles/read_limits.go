package rulefiles

import (
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ruleset"
)

func (l *loader) readEvents(v value) []ruleset.LiveEvent {
	var events []ruleset.LiveEvent
	for _, e := range v.entries(ruleset.MaxEntries, "from", "until", "prizes") {
		open := period(e.get("from").required(), e.get("until").required(), calendar.Period{})
		event := ruleset.LiveEvent{ID: e.id, From: open.From, Until: open.Until}
		for _, prize := range e.get("prizes").entries(ruleset.MaxEntries, "stars", "amounts", "cards", "every") {
			event.Prizes = append(event.Prizes, l.readPrize(prize))
		}
		events = append(events, event)
	}
	return events
}

func (l *loader) readPrize(e entry) ruleset.Prize {
	const once ruleset.Window = "once"
	prize := l.readPrizeGoods(e.mapping)
	prize.ID = e.id
	if choice(e.get("every"), once, ruleset.PerDay, once) == ruleset.PerDay {
		prize.Every = ruleset.PerDay
	}
	return prize
}

// readPrizeGoods reads what a live event's or a ladder's prize gives.
func (l *loader) readPrizeGoods(e mapping) ruleset.Prize {
	prize := ruleset.Prize{Stars: l.starsAmount(e.get("stars"), 0)}
	if stars := l.rules.Stars; stars != nil && stars.MaxPrize != unknown && prize.Stars > stars.MaxPrize {
		e.get("stars").fault("%d is more than stars.max_prize, which is %d", prize.Stars, stars.MaxPrize)
	}
	l.byCurrency(e.get("amounts"), nil, func(currency ruleset.Currency, at value) {
		amount := at.units(currency, 0, ruleset.MaxBalance)
		switch {
		case currency.ID == ruleset.StarsID:
			at.fault("a prize has its stars beside amounts, under the key stars")
		case currency.MaxPrize != unknown && amount > currency.MaxPrize:
			at.fault("%d is more than the currency's max_prize, which is %d", amount, currency.MaxPrize)
		default:
			put(&prize.Amounts, currency.ID, amount)
		}
	})
	for _, item := range e.get("cards").list(ruleset.MaxCardsAtOnce) {
		id := l.cardID(item)
		l.obtainableCard(item, id)
		prize.Cards = append(prize.Cards, id)
	}
	return prize
}

func (l *loader) readLimits(v value) []ruleset.Limit {
	var events []string
	for _, event := range l.rules.Events {
		events = append(events, event.ID)
	}
	var limits []ruleset.Limit
	for _, e := range v.entries(ruleset.MaxEntries, "window", "event", "measure", "max", "card", "rarity", "sources") {
		limit := ruleset.Limit{
			ID:      e.id,
			Window:  choice(e.get("window").required(), "", ruleset.PerHour, ruleset.PerDay, ruleset.PerWeek, ruleset.PerEvent),
			Measure: choice(e.get("measure").required(), "", ruleset.MeasureDuels, ruleset.MeasureCards, ruleset.MeasureStars),
			Max:     e.get("max").required().amount(0, ruleset.MaxAmount, 0),
			Card:    l.cardID(e.get("card")),
			Rarity:  l.rarity(e.get("rarity")),
			Sources: readSources(e.get("sources")),
		}
		if limit.Card != 0 {
			l.card(e.get("card"), limit.Card)
		}
		switch event := e.get("event"); {
		case limit.Window == ruleset.PerEvent:
			limit.Event = l.reference(event.required(), "events", events)
		case limit.Window != "" && event.given():
			event.fault("needs window: event, but the window is %s", limit.Window)
		}
		// A rarity that could not be read is empty, which would make the limit seem general.
		if limit.Rarity != "" || !e.get("rarity").given() {
			passes(e, limit.CheckNarrowing())
			passes(e.get("sources"), limit.CheckSources())
		}
		limits = append(limits, limit)
	}
	return limits
}

func readSources(v value) []ruleset.Source {
	if !v.given() {
		return []ruleset.Source{ruleset.SourceDuel}
	}
	if v.emptyList() {
		v.fault("the list is empty; use duel, trade or both")
	}
	return choices(v, ruleset.SourceDuel, ruleset.SourceTrade)
}
