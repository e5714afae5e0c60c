package ruleset

import "slices"

func (w *warner) hasRarity(rarity Rarity) bool {
	return slices.ContainsFunc(w.Cards, func(c Card) bool { return c.Rarity == rarity })
}

// tiers warns of drop tables that no number of wins leads to.
func (w *warner) tiers() {
	if w.Duels == nil {
		return
	}
	for _, o := range w.Duels.Opponents {
		tiers := w.Duels.TiersOf(&o)
		for _, pool := range o.Pools {
			if pool.Tier == Repeated && tiers.RepeatedAt == 0 || pool.Tier == Dominated && tiers.DominatedAt == 0 {
				w.add(NoEffect, "duels.opponents["+o.key()+"].pools["+pool.key()+"]", "Nothing is drawn from it, since %s_at is not set.", pool.Tier)
			}
		}
	}
}

// cards warns of what the game's cards cannot fill.
func (w *warner) cards() {
	sold := func(card Card) bool {
		_, sold := w.passwordCost(&card)
		return sold
	}
	if w.Shop != nil && w.Shop.Passwords && !slices.ContainsFunc(w.Cards, sold) {
		w.add(Unreachable, "shop.passwords", "No obtainable card has both a password and a price, so none can be bought.")
	}
	if w.Deck != nil && w.Deck.Size > len(w.Cards)*w.Deck.MaxCopies {
		w.add(Unreachable, "deck.size", "%s with %d copies each cannot fill it, so nobody can set a deck.",
			plural(len(w.Cards), "card"), w.Deck.MaxCopies)
	}
	for _, exchange := range w.Exchanges {
		if choice := exchange.Take.Choice; choice != nil && !w.hasRarity(choice.Rarity) {
			w.add(Unreachable, "exchanges["+exchange.ID+"].take", "No card is %s, so nobody can make the exchange.", choice.Rarity)
		}
	}
	for _, pack := range w.ShopPacks() {
		if pack.Pity != nil && pack.Limit != nil && pack.Limit.Per == "" && pack.Limit.Times < int64(pack.Pity.Packs) {
			w.add(NoEffect, "shop.packs["+pack.ID+"].pity", "It takes %d packs, and a player can buy only %d.", pack.Pity.Packs, pack.Limit.Times)
		}
	}
}

func (w *warner) zeroCap(path string, most *int, effect string) {
	if most != nil && *most == 0 {
		w.add(Unreachable, path, "It is 0, so %s. Leave it out for no cap.", effect)
	}
}

// hasMode reports whether some mode of matches meets a condition.
func (w *warner) hasMode(meets func(Mode) bool) bool {
	return w.Matches != nil && slices.ContainsFunc(w.Matches.Modes, meets)
}

func (w *warner) trades() {
	counted := w.hasMode(func(m Mode) bool { return m.Ladder != "" })
	if w.Level != nil && !counted {
		w.add(NoEffect, "level", "Only wins that count for a ladder raise the level, and no mode has a ladder.")
	}
	if w.Trades == nil {
		return
	}
	w.zeroCap("trades.max_per_day", w.Trades.MaxPerDay, "nobody can trade")
	highest := 0
	if w.Duels != nil {
		highest = len(w.Duels.Opponents)
	}
	if w.Trades.MinLevel > highest && (w.Level == nil || !counted) {
		w.add(Unreachable, "trades.min_level", "The highest level that play gives is %d, so nobody can trade or wager.", highest)
	}
}

func (w *warner) matches() {
	if w.Matches != nil && w.Matches.Expiry <= w.Matches.RoundDelay {
		w.add(Unreachable, "matches.expiry", "A match is cancelled within the round_delay of %s, before its next round.", w.Matches.RoundDelay)
	}
	if w.Wagers == nil {
		return
	}
	w.zeroCap("wagers.max_per_day", w.Wagers.MaxPerDay, "nobody can wager")
	if !w.hasMode(func(m Mode) bool { return m.Wagers }) {
		w.add(Unreachable, "wagers", "No mode has wagers: true, so nobody can wager.")
	}
}

func (w *warner) ladders() {
	for _, ladder := range w.Ladders {
		path := "ladders[" + ladder.ID + "]"
		if !w.hasMode(func(m Mode) bool { return m.Ladder == ladder.ID }) {
			w.add(Unreachable, path, "No mode counts for it, so nobody is ever ranked.")
		}
		w.zeroCap(path+".pair_wins_per_day", ladder.PairWinsPerDay, "no match counts")
		if len(ladder.Prizes) > 0 && w.Season == NoSeasons {
			w.add(NoEffect, path+".prizes", "The game has no seasons, so the prizes are never paid.")
		}
	}
}
