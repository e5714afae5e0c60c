package simulation

import (
	"cmp"
	"maps"
	"slices"

	"starledger/aggregates/reward"
	"starledger/aggregates/ruleset"
)

func (m *model) finishDuel(s step, t *thing) {
	a := m.account(t.players[0])
	won := s.text("outcome") == "win"
	rewarded, most := t.start.result.Get("reward").Bool(), t.start.result.Get("max_stars").Int()
	table, ceilings := t.rules.Duels.Stars, t.rules
	if e := t.repriced; e != nil {
		rewarded, most = e.Allowance.Rewarded(), e.Allowance.MaxStars
		table, ceilings = e.Stars, &ruleset.RuleSet{Stars: &ruleset.Stars{MaxBalance: e.MaxBalance}}
	}
	var stars int64
	if won && rewarded {
		due := table.For(ruleset.Rank(s.text("rank")), ruleset.Axis(s.text("axis")))
		stars = a.pay(ceilings, inStars(min(due, cmp.Or(most, due))))[ruleset.StarsID]
	} else {
		m.expect(s, "card", 0)
	}
	m.expect(s, "stars", stars)
	give(a.free, s.result.Get("card"))
	opponent := t.start.body.Get("opponent").Int()
	story := 0
	if won && t.start.text("kind") == "story" {
		story = 1
	}
	a.storyWins.add(opponent, story)
	m.end(t)
	t.worth = reward.Worth{Stars: stars, Blocked: !rewarded}
	t.undo = func(r *reversal) {
		a := a.heir()
		r.money(a, t.worth.Gives())
		r.cards(a.free, s.result.Get("card").Int())
		a.storyWins.add(opponent, -story)
	}
}

func (m *model) side(t *thing, id string) int {
	side := slices.Index(t.players, id)
	m.require(side >= 0, "%s is not in %s", id, t.id)
	return max(0, side)
}

func (m *model) offer(s step, t *thing) {
	side := m.side(t, s.text("player"))
	a := m.account(t.players[side])
	offer := goods{amounts: amountsIn(s.body), cards: slices.Sorted(slices.Values(m.cards(s.body.Get("[card,cards].0"))))}
	m.require(len(offer.cards) <= t.rules.Trades.CardsPerSide() && a.has(offer.amounts), "%v cannot be offered", offer)
	for currency := range offer.amounts {
		m.require(t.rules.Trades.Takes(currency), "%s is not traded", currency)
	}
	m.take(maps.Clone(a.free), offer.cards...)
	if !offer.equal(t.offers[side]) {
		t.offers[side] = offer
		t.confirmed = [2]bool{}
		t.steps++
	}
	m.expect(s, "terms", t.steps)
}

func (m *model) confirm(s step, t *thing) {
	m.require(s.body.Get("terms").Int() == t.steps, "the terms are now number %d", t.steps)
	t.confirmed[m.side(t, s.text("player"))] = true
	settled := t.confirmed == [2]bool{true, true}
	m.require(settled == (s.result.Get("status").Str == "settled"), "the confirmations are %v: %s", t.confirmed, s.result)
	if !settled {
		return
	}
	for side, id := range t.players {
		m.charge(m.account(id), t.rules.Trades.Cost())
		m.charge(m.account(id), t.offers[side].amounts)
		m.take(m.account(id).free, t.offers[side].cards...)
	}
	for side, id := range t.players {
		m.payInFull(m.account(id), t.rules, t.offers[1-side].amounts)
		m.account(id).free.addAll(t.offers[1-side].cards)
	}
	m.end(t)
	t.undo = func(r *reversal) {
		for side, id := range t.players {
			giver, taker := m.account(id).heir(), m.account(t.players[1-side]).heir()
			if giver != taker {
				giver.pay(m.rules(), r.money(taker, t.offers[side].amounts))
				giver.free.addAll(r.cards(taker.free, t.offers[side].cards...))
			}
			giver.pay(m.rules(), t.rules.Trades.Cost())
		}
	}
}

func (t *thing) isMatch() bool { return t.start.result.Get("match").Exists() }

// stakes returns what each side of a match put in escrow, and paid for that.
func (t *thing) stakes() (stars int64, fee ruleset.Amounts) {
	if stakes := t.start.result.Get("stakes"); stakes.Exists() {
		return stakes.Get("stars").Int(), t.rules.Wagers.Cost()
	}
	return 0, nil
}

func (m *model) startMatch(s step, players ...string) {
	t := m.begin(s, "match", players...)
	t.server = s.result.Get("server").Str
	// A match from a challenge is under the version that the challenge began with.
	t.rules = m.versions[min(int(s.result.Get("rules").Int()), len(m.versions))-1]
	stars, fee := t.stakes()
	for side, id := range players {
		m.charge(m.account(id), fee)
		m.charge(m.account(id), inStars(stars))
		m.account(id).staked = stars
		if cards := s.result.Get("stakes.cards").Array(); len(cards) > 0 {
			t.cards[side] = cards[side].Int()
			m.take(m.account(id).free, t.cards[side])
		}
	}
}

// unstake gives a player the card of one side, and their own stars back.
func (t *thing) unstake(a *account, side int) {
	a.money[ruleset.StarsID] += a.staked
	a.staked = 0
	if t.cards[side] != 0 {
		a.free.add(t.cards[side], 1)
	}
}

func (m *model) returnStakes(t *thing) {
	_, fee := t.stakes()
	for side, id := range t.players {
		t.unstake(m.account(id), side)
		m.account(id).pay(t.rules, fee)
	}
}

func (m *model) recordRound(s step, t *thing) {
	t.steps++
	t.expires = s.answer.At.Add(t.rules.Matches.Expiry)
	m.require(s.body.Get("attempt").Int() == t.steps, "the next attempt is number %d", t.steps)
	switch s.result.Get("status").Str {
	case "finished":
		m.finishMatch(t, s.result.Get("winner").Str, s.result.Get("counted").Bool())
	case "cancelled":
		m.cancel(t)
	}
}

// finishMatch ends a match with a result. levels says whether the win counts for the level.
func (m *model) finishMatch(t *thing, winnerID string, levels bool) {
	count := func(by int64) {
		for side, id := range t.players {
			a := m.account(id)
			a.Matches += by
			if by > 0 {
				a.opponent = t.players[1-side]
			}
			if id == winnerID {
				a.Wins += by
			} else if winnerID != "" {
				a.Losses += by
			}
			if id == winnerID && levels {
				a.heir().onlineWins += int(by)
			}
		}
	}
	count(1)
	m.end(t)
	if winnerID == "" {
		m.returnStakes(t)
		t.undo = func(*reversal) { count(-1) }
		return
	}
	side := m.side(t, winnerID)
	winner, loser := m.account(winnerID), m.account(t.players[1-side])
	stars, fee := t.stakes()
	t.unstake(winner, side)
	t.unstake(winner, 1-side)
	loser.staked = 0
	won := winner.pay(t.rules, inStars(stars))
	t.undo = func(r *reversal) {
		count(-1)
		winner, loser := winner.heir(), loser.heir()
		if winner != loser {
			loser.pay(m.rules(), r.money(winner, won))
			loser.free.addAll(r.cards(winner.free, t.cards[1-side]))
		}
		loser.pay(m.rules(), inStars(stars-won[ruleset.StarsID]))
		loser.pay(m.rules(), fee)
		winner.pay(m.rules(), fee)
	}
}

// subject returns the id of the thing that a command names, which for an exchange may be by its ref.
func (m *model) subject(s step) string {
	return cmp.Or(s.body.Get("[duel,trade,match,receipt,purchase,award].0").Str, m.receipts[s.text("ref")])
}

func (m *model) void(s step) {
	t := m.ended[m.subject(s)]
	m.require(t != nil && !t.voided, "%s has not ended, or is void already", m.subject(s))
	if t == nil {
		return
	}
	t.voided = true
	var r reversal
	if t.undo != nil {
		t.undo(&r)
	}
	m.require(r.short == (s.result.Get("shortfalls.#").Int() > 0), "goods are gone: %t, but the answer is %s", r.short, s.result)
	m.require(!r.short || s.body.Get("take_what_is_left").Bool(), "goods are gone")
	for _, id := range t.players {
		m.account(id).heir().pay(m.rules(), inStars(s.body.Get("refund").Int()))
	}
}
