package scenarios

import (
	"fmt"

	"starledger/cmd/e2e/ledgertest"
)

var _ = scenario(aMergeMovesGoodsAsTheyAre, aMergeCarriesProgressAndLimits, aMergeCarriesSanctionsAndSnapshots)

const oldIntoNew = `{"from":"old","into":"new","reason":"Online mode"}`

var withGifts = small.WithStarter().With("trades: {resale_hold: 24h}",
	"welcome_pack: {from: 2027-01-01T00:00:00Z, until: 2027-02-01T00:00:00Z, size: 2, rarities: {common: 1}}",
	"exchanges: [{id: badge, give: {cards: [7]}, bound: true}]")

// copiesOf adds up one field of a player's collection.
func copiesOf(l *ledgertest.Node, player, field string) (total int64) {
	for _, copies := range l.Get("players/%s/cards", player).OK().Get("items.#." + field).Array() {
		total += copies.Int()
	}
	return total
}

func aMergeMovesGoodsAsTheyAre(w world) {
	l := w.serve(withGifts)
	l.Send("register-player", `{"player":"old","name":"Ann"}`).OK()
	l.Register("new", "bob", "newer")
	starter := copiesOf(l, "new", "bound")
	l.Grant("old", 40)
	l.GrantCards("old", "[1,6]")
	l.GrantCards("bob", "[5]")
	l.Trade("old", 1, "bob", 5)
	l.Send("exchange", `{"player":"old","exchange":"badge"}`).OK()
	l.Send("open-welcome-pack", `{"player":"old"}`).OK()
	held, before := l.Card("old", 5).Has("vault", "0").Get("held_until").Raw, position(l.Caller)

	preview := l.Do("POST", "previews/merge-player", "", oldIntoNew).OK().
		Has("result.amounts", `{"stars":40}`, "result.copies", "5", "result.bound", "3", "result.held", "1",
			"result.starter_deck_returned.#", fmt.Sprint(starter), "result.welcome_pack_returned", "[]")
	l.Player("old").Has("standing", `"open"`, "stars", "40")
	l.Send("merge-player", oldIntoNew).OK().Has("result", preview.Get("result").Raw)

	if got := copiesOf(l, "new", "bound"); got != starter+3 {
		w.Errorf("the new id has %d bound copies, want its starter deck of %d, the welcome pack and the badge", got, starter)
	}
	l.Card("new", 5).Has("vault", "0", "held_until", held)
	l.Card("new", 6).Has("vault", "1")
	l.Get("players/new/packs").Has("welcome", `"opened"`)
	l.Send("open-welcome-pack", `{"player":"new"}`).Refused("already_opened")

	l.Player("old").Has("standing", `"merged"`, "merged_into", `"new"`, "stars", "0", "closed.reason", `"Online mode"`)
	l.Get("players/old/cards").Has("items", "[]")
	l.Get("players/old?as_of_position=%d", before).Has("standing", `"open"`, "stars", "40", "merged_into", "")
	l.Get("players").Has("items.#.player", `["bob","new","newer"]`)
	l.Get("player-search?q=ann").Has("items", "[]")
	l.Get("player-search?q=old").Has("items", "[]")
	l.Get("one-way-pairs").OK().Has(`items.#(to=="new")`, "")

	l.Send("open-welcome-pack", `{"player":"newer"}`).OK()
	l.Send("merge-player", `{"from":"new","into":"newer","reason":"r"}`).OK().Has("result.bound", "1", "result.welcome_pack_returned.#", "2")
	l.Send("player-joined", `{"player":"old","server":"hub"}`).Refused("player_merged", "newer").Has("merged_into", `"newer"`)
	l.Player("old").Has("merged_into", `"newer"`)
	l.Get("players/new/merges").Has("items.#.from", `["new","old"]`, "items.#.into", `["newer","new"]`)
}

func aMergeCarriesProgressAndLimits(w world) {
	l := w.serve(limited("id: daily, window: day, measure: duels, max: 3").With("trades: {max_per_day: 1}",
		"shop: {packs: [{id: basic, price: 1, size: 1, rarities: {common: 1}, limit: {times: 1, per: day}}]}",
		"exchanges: [{id: quest, give: {stars: 1}, limit: {times: 2, per: week}}]"))
	l.Register("old", "bob")
	l.Clock("2027-01-06T18:00:00Z")
	l.Register("new")
	l.Win("old", 1, "S")
	second := l.StartDuel("old", 2)
	l.Finish(second, "S")
	l.Win("new", 1, "S")
	l.GrantCards("old", "[7]")
	l.GrantCards("bob", "[6]")
	l.Trade("old", 7, "bob", 6)
	l.Send("buy-pack", `{"player":"old","pack":"basic"}`).OK()
	l.Send("exchange", `{"player":"old","exchange":"quest"}`).OK()
	own := l.Send("exchange", `{"player":"new","exchange":"quest"}`).OK().Get("result.receipt").Str
	before := position(l.Caller)
	l.Send("merge-player", oldIntoNew).OK().Has("result.level", "2")

	l.Player("new").Has("level", "2", "created_at", `"2027-01-06T17:00:00Z"`, "registered_at", `"2027-01-06T18:00:00Z"`)
	l.Get("players/new?as_of_position=%d", before).Has("level", "1", "created_at", `"2027-01-06T18:00:00Z"`)
	l.Get("players/new/limits").Has("items.0.used", "3")
	l.Get("players/new/limits?as_of_position=%d", before).Has("items.0.used", "1")
	l.Get("players/new/trading").Has("trades_today", "1")
	l.Send("open-trade", `{"players":["new","bob"]}`).Refused("trade_cap_reached")
	l.Get("players/new/packs").Has("items.0.limit.remaining", "0")
	l.Send("buy-pack", `{"player":"new","pack":"basic"}`).Refused("pack_limit_reached")
	l.Get("players/new/exchanges").Has("items.0.limit.used", "2")
	l.Send("void-exchange", `{"receipt":%q,"reason":"r"}`, own).OK()
	l.Get("players/new/exchanges").Has("items.0.limit.used", "1")
	l.Get("players/new/odds?opponent=2&rank=S&axis=POW").Has("tier", `"repeated"`)
	blocked := l.StartDuel("new", 2).Has("result.reward", "false", "result.tier", `"repeated"`)
	l.Finish(blocked, "S")

	stars := l.Stars("new")
	l.Send("void-duel", `{"duel":%s,"reason":"r"}`, second.Get("result.duel").Raw).OK().Has("result.movements.0.from", `"new"`)
	l.Player("new").Has("stars", fmt.Sprint(stars-5))
	l.Get("players/new/limits").Has("items.0.used", "2")
	l.StartDuel("new", 1).Has("result.reward", "true")
}

func aMergeCarriesSanctionsAndSnapshots(w world) {
	l := w.duellists(arcade)
	l.Join("old", "hub", "")
	l.Beat("old", "bob", "")
	l.Order("freeze", "old", `,"reason":"Screen check"`).OK()
	snapshot := l.Send("store-snapshot", `{"player":"old","server":"hub","data":{"helmet":"iron"}}`).OK().Get("result.snapshot").Raw
	l.Send("ban-player", `{"player":"old","reason":"Autoclicker"}`).OK()
	l.Join("new", "hub", "")
	l.Send("ban-player", `{"player":"new","reason":"Spam","duration":"1h"}`).OK()
	l.Send("merge-player", oldIntoNew).OK().Has("result.ban.until", "null", "result.freeze.reason", `"Screen check"`)

	l.Get("players/old/presence").Has("status", `"offline"`)
	l.Get("freezes").Has("items.#.player", `["new"]`)
	l.Get("bans").Has("items.#.player", `["new"]`, "items.0.reason", `"Autoclicker"`)
	l.Get("players/new/bans").Has("items.1.end.cause", `"replaced"`)
	l.Get("players/old/bans").Has("items.0.end.cause", `"closed"`)
	l.Get("ladders/friendly").Has("items.#.player", `["bob"]`, "items.0.rank", "1")
	l.Get("players/new/snapshots").Has("items.0.snapshot", snapshot)
	l.Join("new", "hub", "").Has("result.ban.reason", `"Autoclicker"`, "result.freeze.reason", `"Screen check"`,
		"result.snapshots.0.player", `"new"`, "result.snapshots.0.data", `{"helmet":"iron"}`)
	l.Send("confirm-restored", `{"player":"new","snapshot":%s}`, snapshot).OK()
	l.Get("players/new/snapshots").Has("items", "[]")
}

var _ = scenario(aMergedSnapshotWaitsForTheNewIDsFreeze)

func aMergedSnapshotWaitsForTheNewIDsFreeze(w world) {
	l := w.serve(small.With("freeze: {}"))
	l.Join("old", "hub", "")
	l.Register("new")
	l.Order("freeze", "old", "").OK()
	l.Send("store-snapshot", `{"player":"old","server":"hub","data":1}`).OK()
	freeze := l.Send("merge-player", `{"from":"old","into":"new","reason":"r"}`).OK().Get("result.freeze.freeze").Raw
	l.Get("players/new/snapshots").OK().Has("items.0.with", freeze)
	l.Join("new", "hub", "").Has("result.snapshots.0.with", freeze, "result.freeze.freeze", freeze)
}

var _ = scenario(anErasureTakesMergedIDsOffPastLadders)

func anErasureTakesMergedIDsOffPastLadders(w world) {
	l := w.duellists(arcade)
	l.Register("old", "new")
	l.Beat("old", "bob", "")
	played := position(l.Caller)
	l.Send("merge-player", oldIntoNew).OK()
	l.Get("ladders/friendly?as_of_position=%d", played).OK().Has("items.#.player", `["old","bob"]`, "players", "2")
	l.Send("erase-player", `{"player":"new","reason":"Asked"}`).OK()
	l.Get("ladders/friendly?as_of_position=%d", played).OK().Has("items.#.player", `["bob"]`, "items.0.rank", "1", "players", "1")
}
