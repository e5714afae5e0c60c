package simulation

import (
	"cmp"
	"maps"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/reward"
	"starledger/aggregates/ruleset"
)

// heir returns the account that has this one's goods now.
func (a *account) heir() *account {
	for a.mergedInto != nil {
		a = a.mergedInto
	}
	return a
}

func (m *model) dealStarter(a *account, s step) {
	a.starter = m.cards(s.result.Get("cards"))
	a.bound.addAll(a.starter)
}

func (m *model) openWelcomePack(s step) {
	a := m.once(s, "welcome")
	a.welcome = m.cards(s.result.Get("cards"))
	a.bound.addAll(a.welcome)
}

// sanction starts the ban or the freeze of an answer.
func (m *model) sanction(id string, shown gjson.Result) *thing {
	t := &thing{id: shown.Get("[ban,freeze].0").Str, players: []string{id}, expires: instant(shown.Get("until"))}
	m.open[t.id] = t
	return t
}

// endAll cancels those of some things that are not nil.
func (m *model) endAll(things ...*thing) {
	for _, t := range things {
		if t != nil {
			m.cancel(t)
		}
	}
}

func (m *model) ban(s step) {
	a := m.account(s.text("player"))
	m.require(a.ban == nil && a.mergedInto == nil, "the player is banned already, or closed")
	m.endAll(a.in)
	a.ban = m.sanction(s.text("player"), s.result.Get("ban"))
}

func (m *model) unban(s step) {
	a := m.account(s.text("player"))
	m.require(a.ban != nil, "the player is not banned")
	m.endAll(a.ban)
}

// erase ends all that a player has under way. Their goods stay.
func (m *model) erase(s step) {
	a := m.account(s.text("player"))
	m.endAll(a.in, a.ban, a.freeze)
	a.server, a.awaitsStyle = "", false
	m.expect(s, "commits_in_clear", 0)
}

func outlasts(old, own *thing) bool {
	return old != nil && (own == nil || cmp.Or(old.expires, calendar.Last) > cmp.Or(own.expires, calendar.Last))
}

func (m *model) merge(s step) {
	old, heir := m.account(s.text("from")), m.account(s.text("into"))
	m.require(old != heir && old.mergedInto == nil && heir.mergedInto == nil, "the two are one, or one of them is closed")
	bans, freezes := outlasts(old.ban, heir.ban), outlasts(old.freeze, heir.freeze)
	m.require(bans == s.result.Get("ban").Exists() && freezes == s.result.Get("freeze").Exists(),
		"it brings a ban: %t, and a freeze: %t, but the answer is %s", bans, freezes, s.result)
	m.endAll(old.in, old.ban, old.freeze)
	if bans || freezes && heir.in != nil && heir.in.start.name != "mark-busy" {
		m.endAll(heir.in)
	}
	if bans {
		m.endAll(heir.ban)
		heir.ban = m.sanction(s.text("into"), s.result.Get("ban"))
	}
	if freezes {
		m.endAll(heir.freeze)
		heir.freeze = m.sanction(s.text("into"), s.result.Get("freeze"))
	}
	m.mergeGoods(old, heir)
	m.mergeQuotas(s)
	heir.unsettled.AddAll(old.unsettled)
	heir.debts, old.debts = reward.Total(heir.debts, old.debts), nil
	for opponent, wins := range old.storyWins {
		heir.storyWins.add(opponent, wins)
	}
	for what, had := range old.had {
		heir.had[what] = heir.had[what] || had
	}
	heir.onlineWins += old.onlineWins
	old.mergedInto, old.server, old.awaitsStyle = heir, "", false
}

func (m *model) mergeGoods(old, heir *account) {
	var gone reversal
	if len(heir.starter) > 0 {
		gone.cards(old.bound, old.starter...)
	} else if len(old.starter) > 0 {
		heir.starter, heir.awaitsStyle = old.starter, false
	}
	if heir.had["welcome"] {
		gone.cards(old.bound, old.welcome...)
	} else {
		heir.welcome = old.welcome
	}
	m.payInFull(heir, m.rules(), old.money)
	for card, count := range old.free {
		heir.free.add(card, count)
	}
	for card, count := range old.bound {
		heir.bound.add(card, count)
	}
	old.money, old.free, old.bound = ruleset.Amounts{}, copies{}, copies{}
}

func (m *model) mergeQuotas(s step) {
	for key := range maps.Clone(m.quotas) {
		if key.subject != s.text("from") {
			continue
		}
		limit := cmp.Or(m.rules().Exchange(key.rule), &ruleset.Exchange{}).Limit
		if key.kind == "pack" {
			sold := ruleset.Find(m.rules().ShopPacks(), func(p ruleset.ShopPack) bool { return p.ID == key.rule })
			limit = cmp.Or(sold, &ruleset.ShopPack{}).Limit
		}
		holds := func(q *quota) bool {
			return q != nil && q.used > 0 && (limit == nil || q.since >= m.rules().Period(limit.Per, s.answer.At).From)
		}
		had := m.quotas[key]
		key.subject = s.text("into")
		if holds(had) && holds(m.quotas[key]) {
			m.quotas[key].used += had.used
		} else if holds(had) {
			m.quotas[key] = new(*had)
		}
	}
}

// namesAnOldID looks at the whole body, since a match's report names its players in several places.
func namesAnOldID(m *model, s step) bool {
	for id, a := range m.accounts {
		if a.mergedInto != nil && (strings.Contains(s.body.Raw, strconv.Quote(id)) || s.name == "rematch") {
			return true
		}
	}
	return false
}
