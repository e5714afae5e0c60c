package features

import (
	"maps"
	"slices"

	"starledger/aggregates/freeze"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/ledger"
	"starledger/aggregates/merge"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections/audit/replay"
)

// merges replays the handing of one account to another.
type merges struct {
	*replay.Engine
	standings *standings
	players   *players
	levels    *Levels
	limits    *rewardLimits
	packs     *packs
	exchanges *exchanges
	prizes    *prizes
	trades    *trades
	wagers    *wagers
	stashes   *stashes
}

func (f *merges) Handlers() []replay.Handler {
	return []replay.Handler{replay.Command("merge-player", replay.ByAdmin, f.merge)}
}

func (f *merges) merge() {
	e := replay.Peek[*player.Closed](f.Commit)
	pair := f.Players.Pair(player.Pair{e.Player, e.Into})
	old, heir := pair[0], f.Players.Open(e.Into)
	sanctioned := *old
	f.standings.close(old, &player.Closed{Player: old.ID, Standing: player.Merged, Into: heir.ID, Reason: e.Reason})
	f.carrySanctions(&sanctioned, heir)

	merged := &player.Merge{Merge: f.Numbered("merge"), From: old.ID, Into: heir.ID}
	if heir.Frozen != nil {
		merged.Freeze = heir.Frozen.Freeze
	}
	replay.Emit(f.Commit, merged)
	carried := f.carry(old, heir)
	replay.Emit(f.Commit, carried)
	f.moveGoods(old, heir, carried)
	f.carryDeck(old, heir)
	if carried.WelcomePack {
		f.packs.held.Of(heir).welcomeOpened = true
		f.packs.withdraw(heir, draw.Welcome)
	}
	f.packs.offer(heir)
	f.Summary.Corrections++
}

// endsLater compares the ends of two sanctions, of which 0 is never.
func endsLater(a, b calendar.Instant) bool { return b != 0 && (a == 0 || a > b) }

// carrySanctions expects the freeze and the ban that the old id had before it was closed, where they outlast the heir's.
func (f *merges) carrySanctions(old, heir *replay.Player) {
	freezes := old.Frozen != nil && (heir.Frozen == nil || endsLater(old.Frozen.Until, heir.Frozen.Until))
	if freezes {
		f.standings.release(heir)
		id := replay.Peek[*freeze.Frozen](f.Commit).Freeze
		f.UsesID(id)
		heir.Frozen = &freeze.Frozen{
			Notice: freeze.Notice{Freeze: id, Player: heir.ID, Staff: old.Frozen.Staff, Server: old.Frozen.Server},
			Reason: old.Frozen.Reason, Since: f.At, Until: old.Frozen.Until,
		}
		replay.Emit(f.Commit, heir.Frozen)
	}
	if old.Ban != nil && (heir.Ban == nil || endsLater(old.Ban.Until, heir.Ban.Until)) {
		f.standings.ban(heir, old.Ban)
		f.standings.cutShort(heir, player.ByBan)
	} else if freezes {
		f.standings.cutShort(heir, player.ByFreeze)
	}
}

// carry hands over all that the features keep of a player, and returns the event that must say so.
func (f *merges) carry(old, heir *replay.Player) *merge.Carried {
	heir.Since = min(heir.Since, old.Since)
	carried := &merge.Carried{
		From:           old.ID,
		Into:           heir.ID,
		Since:          heir.Since,
		StoryOpponents: f.levels.carry(old, heir),
		OnlineWins:     f.levels.wins.Of(old).online,
		StarterDeck:    len(*f.players.dealt.Of(old)) > 0 && len(*f.players.dealt.Of(heir)) == 0,
		WelcomePack:    f.packs.held.Of(old).welcomeOpened && !f.packs.held.Of(heir).welcomeOpened,
		ExchangeLimits: f.exchanges.caps.carry(old.ID, heir.ID),
		PackLimits:     f.packs.carryLimits(old, heir),
	}
	f.limits.carry(old, heir)
	appendTo(&f.prizes.had, old, heir)
	appendTo(&f.trades.today, old, heir)
	appendTo(&f.wagers.today, old, heir)
	f.stashes.carry(old, heir)
	return carried
}

// appendTo adds the old id's list to the heir's.
func appendTo[List ~[]T, T any](lists *replay.ByPlayer[List], old, heir *replay.Player) {
	*lists.Of(heir) = append(*lists.Of(heir), *lists.Of(old)...)
}

// moveGoods empties the old id's book. Of the starter deck and the welcome pack, the heir gets only a first one.
func (f *merges) moveGoods(old, heir *replay.Player, carried *merge.Carried) {
	var seconds []ruleset.CardID
	if carried.StarterDeck {
		*f.players.dealt.Of(heir) = *f.players.dealt.Of(old)
		delete(f.players.awaiting, heir.ID)
	} else {
		seconds = *f.players.dealt.Of(old)
	}
	if carried.WelcomePack {
		f.packs.held.Of(heir).welcomeCards = f.packs.held.Of(old).welcomeCards
	} else {
		seconds = slices.Concat(seconds, f.packs.held.Of(old).welcomeCards)
	}
	var returned []ruleset.CardID
	back := map[ruleset.CardID]int64{}
	for _, card := range seconds {
		if back[card] < old.Holding(ledger.Card(card)).Bound {
			back[card]++
			returned = append(returned, card)
		}
	}

	free := ledger.Terms{Kind: ledger.Merge, Cause: f.Numbered("merge")}
	bound := free
	bound.Bound = true
	held := map[calendar.Instant][]ruleset.CardID{}
	amounts := ruleset.Amounts{}
	for _, h := range old.Currencies() {
		amounts[h.Asset.Currency] = h.Amount
	}
	f.Books.PayInFull(f.Version, old.Account(), heir, ledger.Stars.Times(amounts[ruleset.StarsID]), free)
	for i, h := range old.Cards() {
		ends := old.Cards()[i].Held(f.At)
		for _, end := range ends {
			held[end] = append(held[end], h.Asset.Card)
		}
		f.Books.Post(old.Account(), heir.Account(), h.Asset, h.Amount-h.Bound-int64(len(ends)), free)
	}
	for _, q := range replay.Goods(amounts)[1:] {
		f.Books.PayInFull(f.Version, old.Account(), heir, q, free)
	}
	for _, h := range old.Cards() {
		f.Books.Post(old.Account(), heir.Account(), h.Asset, h.Bound-back[h.Asset.Card], bound)
	}
	for _, end := range slices.Sorted(maps.Keys(held)) {
		terms := free
		terms.EndsHold, terms.HeldUntil = end, end
		f.Books.PostCards(old.Account(), heir.Account(), held[end], terms)
	}
	f.Books.PostCards(old.Account(), ledger.Starters, returned, bound)
}

// carryDeck expects the old id's deck for an heir who has none, and owns all of it.
func (f *merges) carryDeck(old, heir *replay.Player) {
	due := &ledger.DeckRecorded{Player: heir.ID}
	for _, h := range old.Cards() {
		if h.InDeck > heir.Holding(h.Asset).Amount {
			return
		}
		due.Cards = append(due.Cards, slices.Repeat([]ruleset.CardID{h.Asset.Card}, int(h.InDeck))...)
	}
	if len(due.Cards) == 0 || slices.ContainsFunc(heir.Cards(), func(h replay.Holding) bool { return h.InDeck > 0 }) {
		return
	}
	replay.Emit(f.Commit, due)
	for _, card := range due.Cards {
		heir.Holding(ledger.Card(card)).InDeck++
	}
}
