package rulefiles

import (
	"fmt"
	"slices"

	"github.com/goccy/go-yaml"

	"starledger/aggregates/ruleset"
)

// fileForm turns settings from the shape in which they are stored and edited into
// the shorter one of rules.yaml. It may change them.
func fileForm(r *ruleset.RuleSet, settings yaml.MapSlice) yaml.MapSlice {
	fee := func(m yaml.MapSlice) yaml.MapSlice { return costForm(m, "fee") }
	settings = rewrite(settings, "trades", fee)
	settings = rewrite(settings, "wagers", fee)
	settings = rewrite(settings, "welcome_pack", packForm)
	settings = rewrite(settings, "shop", func(shop yaml.MapSlice) yaml.MapSlice { return rewrite(shop, "packs", packForm) })
	settings = rewrite(settings, "exchanges", exchangeForm)
	settings = rewrite(settings, "ladders", func(ladder yaml.MapSlice) yaml.MapSlice { return rewrite(ladder, "prizes", rankForm) })
	for _, section := range settings {
		if section.Key != "freeze" {
			labelCards(r, section.Value)
		}
	}
	return settings
}

// rewrite changes the mapping under a key, or each mapping of the list under it.
func rewrite(m yaml.MapSlice, key string, change func(yaml.MapSlice) yaml.MapSlice) yaml.MapSlice {
	switch value := valueOf(m, key).(type) {
	case yaml.MapSlice:
		return with(m, key, change(value))
	case []any:
		for i, item := range value {
			if entry, ok := item.(yaml.MapSlice); ok {
				value[i] = change(entry)
			}
		}
	}
	return m
}

// costForm joins a number of stars and the amounts beside it.
func costForm(m yaml.MapSlice, key string) yaml.MapSlice {
	amounts, ok := valueOf(m, key+"_amounts").(yaml.MapSlice)
	if !ok {
		return m
	}
	if stars := valueOf(m, key); fmt.Sprint(stars) != "0" {
		amounts = with(amounts, string(ruleset.StarsID), stars)
	}
	return with(with(m, key+"_amounts", nil), key, amounts)
}

func packForm(pack yaml.MapSlice) yaml.MapSlice {
	if weights := valueOf(pack, "weights"); weights != nil {
		pack = with(with(pack, "weights", nil), "rarities", weights)
	}
	return costForm(pack, "price")
}

func exchangeForm(exchange yaml.MapSlice) yaml.MapSlice {
	for _, key := range []string{"take", "give", "budget"} {
		exchange = rewrite(exchange, key, sideForm)
	}
	return exchange
}

// sideForm makes each currency of a side or a budget a key of its own.
func sideForm(stored yaml.MapSlice) yaml.MapSlice {
	side := yaml.MapSlice{}
	for _, item := range stored {
		inner, isMapping := item.Value.(yaml.MapSlice)
		switch {
		case isMapping && item.Key == "amounts":
			side = append(side, inner...)
		case isMapping && item.Key == "up_to":
			for _, open := range inner {
				side = append(side, yaml.MapItem{Key: open.Key, Value: yaml.MapSlice{{Key: "up_to", Value: open.Value}}})
			}
		case isMapping && item.Key == "choice":
			side = append(side, yaml.MapItem{Key: "cards", Value: inner})
		default:
			// An edit may have named a currency as rules.yaml does.
			side = with(side, fmt.Sprint(item.Key), item.Value)
		}
	}
	return side
}

// labelCards puts text ids in the place of numbers, in every list of cards.
func labelCards(r *ruleset.RuleSet, setting any) {
	switch setting := setting.(type) {
	case []any:
		for _, item := range setting {
			labelCards(r, item)
		}
	case yaml.MapSlice:
		for _, item := range setting {
			list, isList := item.Value.([]any)
			if isList && slices.Contains([]any{"cards", "guaranteed"}, item.Key) {
				labelList(r, list)
			} else {
				labelCards(r, item.Value)
			}
		}
	}
}

func labelList(r *ruleset.RuleSet, cards []any) {
	for i, item := range cards {
		number, _ := item.(uint64)
		if card := r.Card(ruleset.CardID(number)); card != nil && card.TextID != "" {
			cards[i] = card.TextID
		}
	}
}
