package simulation

import (
	"cmp"
	"slices"

	"starledger/aggregates/reward"
	"starledger/aggregates/ruleset"
)

// effects says what each accepted command does. One that is nil here changes
// nothing that the model keeps.
var effects = map[string]func(*model, step){
	"create-webhook": nil, "delete-webhook": nil, "pause-webhook": nil, "resume-webhook": nil,
	"rotate-webhook-secret": nil, "test-webhook": nil,
	"start-job": nil, "cancel-job": nil,
	"set-deck": nil, "decline-challenge": nil, "cancel-challenge": nil, "update-presence": nil,
	"store-snapshot": nil, "confirm-restored": nil, "create-key": nil, "revoke-key": nil, "upgrade-format": nil,

	"register-player": func(m *model, s step) { m.dealStarter(m.register(s), s) },
	"erase-player":    (*model).erase,
	"choose-style":    (*model).chooseStyle,
	"import-player":   (*model).importPlayer,
	"publish-rules":   (*model).publish,
	"withdraw-rules":  (*model).withdrawRules,
	"reset-counter":   (*model).resetCounter,
	"grant":           (*model).grant,
	"remove":          (*model).remove,
	"transfer-stars":  (*model).transfer,
	"pay":             (*model).pay,
	"exchange":        (*model).exchange,

	"open-welcome-pack": (*model).openWelcomePack,
	"buy-pack":          (*model).buyPack,
	"buy-card":          (*model).buyCard,
	"award-prize":       (*model).awardPrize,

	"start-duel":    func(m *model, s step) { m.begin(s, "duel", s.text("player")).server = s.text("server") },
	"finish-duel":   about("duel", (*model).finishDuel),
	"open-trade":    func(m *model, s step) { m.begin(s, "trade", s.text("players.0"), s.text("players.1")) },
	"offer-card":    about("trade", (*model).offer),
	"offer":         about("trade", (*model).offer),
	"confirm-trade": about("trade", (*model).confirm),
	"cancel-trade":  about("trade", func(m *model, _ step, t *thing) { m.cancel(t) }),

	"challenge":        func(m *model, s step) { m.challengers[s.result.Get("challenge").Str] = s.text("challenger") },
	"rematch":          func(m *model, s step) { m.challengers[s.result.Get("challenge").Str] = s.text("player") },
	"accept-challenge": func(m *model, s step) { m.startMatch(s, m.challengers[s.text("challenge")], s.text("player")) },
	"start-match":      func(m *model, s step) { m.startMatch(s, s.text("players.0"), s.text("players.1")) },
	"record-round":     about("match", (*model).recordRound),
	"finish-match": about("match", func(m *model, s step, t *thing) {
		m.finishMatch(t, s.text("winner"), s.text("ending") == "played" && s.result.Get("counted").Bool())
	}),
	"abort-match": about("match", func(m *model, _ step, t *thing) {
		m.require(t.steps == 0, "the match has begun")
		m.cancel(t)
	}),
	"cancel-match": about("match", func(m *model, _ step, t *thing) { m.cancel(t) }),
	"void-duel":    (*model).void, "void-trade": (*model).void, "void-match": (*model).void,
	"void-exchange": (*model).void, "void-purchase": (*model).void, "void-prize": (*model).void,

	"start-training": (*model).startSession, "mark-busy": (*model).startSession,
	"end-training": endSession("start-training"), "clear-busy": endSession("mark-busy"),
	"set-arena": (*model).closeArena, "delete-arena": (*model).closeArena,
	"server-started": (*model).startServer, "server-stopped": (*model).stopServer,
	"player-joined": (*model).join, "player-left": (*model).leave,
	// The steps of a correction are followed by their events.
	"correct": func(m *model, s step) { m.correctsWithDebt = s.body.Get("debt").Bool() }, "correct-player": nil,
	"ban-player": (*model).ban, "unban-player": (*model).unban, "merge-player": (*model).merge,
	"freeze": (*model).toggleFreeze, "unfreeze": (*model).toggleFreeze, "toggle-freeze": (*model).toggleFreeze,
}

// about makes the effect of a command whose body names something open.
func about(field string, effect func(*model, step, *thing)) func(*model, step) {
	return func(m *model, s step) { m.in(s.text(field), func(t *thing) { effect(m, s, t) }) }
}

func (m *model) register(s step) *account {
	id := s.text("player")
	m.require(m.accounts[id] == nil, "%s exists", id)
	m.accounts[id] = newAccount()
	m.accounts[id].awaitsStyle = s.result.Get("awaiting_style").Bool()
	return m.accounts[id]
}

func (m *model) chooseStyle(s step) {
	a := m.active(s.text("player"))
	m.require(a.awaitsStyle, "the player has no starter deck to come")
	a.awaitsStyle = false
	m.dealStarter(a, s)
}

func (m *model) importPlayer(s step) {
	a := m.register(s)
	m.payInFull(a, m.rules(), amountsIn(s.body))
	a.onlineWins = int(s.body.Get("online_wins").Int())
	a.had["welcome"] = s.body.Get("welcome_pack_opened").Bool()
	give(a.storyWins, s.body.Get("beaten"))
	for _, row := range s.body.Get("cards").Array() {
		card := m.cards(row.Get("card"))[0]
		a.free.add(card, int(row.Get("free").Int()))
		a.bound.add(card, int(row.Get("bound").Int()))
	}
}

func (m *model) publish(s step) {
	m.require(m.waiting == nil || s.body.Get("withdraw_waiting").Bool(), "another rule set is waiting")
	m.waiting = nil
	if at := instant(s.body.Get("effective_at")); at != 0 {
		m.waiting, m.waitingUntil = m.versions[s.body.Get("version").Int()-1], at
	} else if s.publication != nil {
		m.versions = append(m.versions, s.publication.rules)
	} else if version := int(s.body.Get("version").Int()); version <= len(m.versions) {
		m.versions = append(m.versions, m.versions[version-1])
	}
	m.expect(s, "version", int64(len(m.versions)))
}

func (m *model) grant(s step) {
	a, granted := m.account(s.text("player")), m.goodsIn(s.body)
	m.payInFull(a, m.rules(), granted.amounts)
	a.free.addAll(granted.cards)
	m.expect(s, "balance", a.stars())
	m.expectBalances(s, a)
}

func (m *model) remove(s step) {
	a, removed := m.account(s.text("player")), m.goodsIn(s.body)
	m.charge(a, removed.amounts)
	for _, card := range removed.cards {
		if a.free[card] > 0 {
			m.take(a.free, card)
		} else {
			m.take(a.bound, card)
		}
	}
	m.expect(s, "balance", a.stars())
	m.expectBalances(s, a)
}

// currency returns that of a transfer or a payment.
func (s step) currency() ruleset.CurrencyID {
	return cmp.Or(ruleset.CurrencyID(s.text("currency")), ruleset.StarsID)
}

func (m *model) transfer(s step) {
	from, to := m.account(s.text("from")), m.account(s.text("to"))
	m.require(from != to, "the transfer is to oneself")
	m.charge(from, s.asked())
	m.payInFull(to, m.rules(), s.asked())
	m.expect(s, "from_balance", from.money[s.currency()])
	m.expect(s, "to_balance", to.money[s.currency()])
}

func (m *model) pay(s step) {
	m.active(s.text("from"))
	m.active(s.text("to"))
	currency, _ := m.rules().Currency(s.currency())
	m.require(currency.Transferable, "%s is not transferable", s.currency())
	m.transfer(s)
}

// once returns a player who must not have had something before.
func (m *model) once(s step, what string) *account {
	a := m.active(s.text("player"))
	m.require(!a.had[what], "%s was had twice", what)
	a.had[what] = true
	return a
}

// find returns the first item that matches, which must exist.
func find[T any](m *model, items []T, matches func(T) bool) (found T) {
	i := slices.IndexFunc(items, matches)
	m.require(i >= 0, "the rule set has no such %T", found)
	if i >= 0 {
		found = items[i]
	}
	return found
}

func (m *model) packOf(s step) ruleset.ShopPack {
	return find(m, m.rules().ShopPacks(), func(p ruleset.ShopPack) bool { return p.ID == s.text("pack") })
}

func (m *model) packLimit(s step) []claim {
	return limitClaims(s, "pack", s.text("pack"), m.packOf(s).Limit, 1)
}

func (m *model) buyPack(s step) {
	a, pack := m.active(s.text("player")), m.packOf(s)
	m.require(pack.OpenAt(s.answer.At), "the pack is not on sale")
	m.use(s, m.packLimit(s))
	m.charge(a, pack.Cost())
	m.expect(s, "cards.#", int64(pack.Size))
	var rarities []ruleset.Rarity
	for _, card := range m.cards(s.result.Get("cards")) {
		a.free.add(card, 1)
		rarities = append(rarities, cmp.Or(m.rules().Card(ruleset.CardID(card)), &ruleset.Card{}).Rarity)
	}
	meetsGuarantee := func(r ruleset.Rarity) bool { return m.rules().RarityRank(r) >= m.rules().RarityRank(pack.Guarantee) }
	m.require(slices.ContainsFunc(rarities, meetsGuarantee), "the pack has no card that is %s or better", pack.Guarantee)
	if pity := pack.Pity; pity != nil {
		a.misses[pack.ID]++
		if slices.Contains(rarities, pity.Rarity) {
			a.misses[pack.ID] = 0
		}
		m.require(a.misses[pack.ID] < int64(pity.Packs), "%d packs in a row had no %s card", a.misses[pack.ID], pity.Rarity)
		m.expect(s, "pity.count", a.misses[pack.ID])
	}
}

func (m *model) cardOf(s step) *ruleset.Card {
	return new(find(m, m.rules().Cards, func(c ruleset.Card) bool { return c.Password == s.text("password") }))
}

func (m *model) buyCard(s step) {
	a, card := m.active(s.text("player")), m.cardOf(s)
	cost, _ := card.Cost()
	m.charge(a, cost)
	m.expect(s, "card", int64(card.ID))
	a.free.add(int64(card.ID), 1)
	m.done(s, "purchase", func(r *reversal) {
		a := a.heir()
		r.cards(a.free, int64(card.ID))
		a.pay(m.rules(), cost)
	})
}

func (m *model) awardPrize(s step) {
	event := find(m, m.rules().Events, func(e ruleset.LiveEvent) bool { return e.ID == s.text("event") })
	a := m.active(s.text("player"))
	prize := find(m, event.Prizes, func(p ruleset.Prize) bool { return p.ID == s.text("prize") })
	if prize.Every == "" {
		m.once(s, event.ID+" "+prize.ID)
	}
	paid := goods{amounts: a.pay(m.rules(), prize.Reward()), cards: numbers(prize.Cards)}
	a.free.addAll(paid.cards)
	m.require(paid.equal(m.goodsIn(s.result)), "the prize should be %v: %s", paid, s.result)
	var award *thing
	award = m.done(s, "award", func(r *reversal) {
		a := a.heir()
		r.money(a, award.worth.Gives())
		r.cards(a.free, paid.cards...)
		delete(a.had, event.ID+" "+prize.ID)
	})
	award.worth = reward.Giving(paid.amounts)
}
