package simulation

import (
	"maps"
	"slices"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ruleset"
)

// causes says what must be so for a refusal. It has those that a lost or doubled
// effect would bring about.
var causes = map[commit.Code]func(*model, step) bool{
	"unknown_player": func(m *model, s step) bool {
		return slices.ContainsFunc(m.named(s), func(id string) bool { return m.accounts[id] == nil })
	},
	"player_exists":    anyone(func(*account) bool { return true }),
	"already_imported": anyone(func(*account) bool { return true }),
	"player_busy":      anyone(func(a *account) bool { return a.in != nil }),
	"player_frozen":    anyone(func(a *account) bool { return a.freeze != nil }),
	"already_frozen":   anyone(func(a *account) bool { return a.freeze != nil }),
	"not_frozen":       anyone(func(a *account) bool { return a.freeze == nil }),
	"player_banned":    anyone(func(a *account) bool { return a.ban != nil }),
	"already_banned":   anyone(func(a *account) bool { return a.ban != nil }),
	"not_banned":       anyone(func(a *account) bool { return a.ban == nil }),
	"player_merged":    namesAnOldID,
	"already_opened":   anyone(func(a *account) bool { return a.had["welcome"] }),

	"style_not_awaited": anyone(func(a *account) bool { return !a.awaitsStyle }),
	"match_has_begun":   func(m *model, s step) bool { return !notOpen(m, s) && m.open[m.subject(s)].steps > 0 },

	"insufficient_stars": lacksMoney, "insufficient_funds": lacksMoney, "balance_full": lacksRoom,
	"currency_in_use": func(m *model, _ step) bool {
		return slices.ContainsFunc(slices.Collect(maps.Values(m.accounts)), func(a *account) bool {
			owned := a.balances(&ruleset.RuleSet{})
			delete(owned, ruleset.StarsID)
			return len(owned) > 0
		})
	},

	"ref_used":               func(m *model, s step) bool { return m.receipts[s.text("ref")] != "" },
	"exchange_limit_reached": func(m *model, s step) bool { return m.exceeds(s, m.deal(s).limit) },
	"budget_spent":           func(m *model, s step) bool { return m.exceeds(s, m.deal(s).budget) },
	"pack_limit_reached":     func(m *model, s step) bool { return m.exceeds(s, m.packLimit(s)) },

	"duel_not_open": notOpen, "trade_not_open": notOpen, "match_not_open": notOpen,
	"unknown_duel": unknown, "unknown_match": unknown,
	"unknown_receipt": unknown, "unknown_purchase": unknown, "unknown_award": unknown,
	"unknown_trade": func(m *model, s step) bool { return unknown(m, s) || m.ended[m.subject(s)].undo == nil },
	"already_voided": func(m *model, s step) bool {
		return !unknown(m, s) && m.ended[m.subject(s)].voided
	},
	"terms_changed": func(m *model, s step) bool {
		return !notOpen(m, s) && m.open[m.subject(s)].steps != s.body.Get("terms").Int()
	},
	"attempt_already_recorded": func(m *model, s step) bool {
		return !notOpen(m, s) && m.open[m.subject(s)].steps >= s.body.Get("attempt").Int()
	},
}

// asked returns the amounts that a command names in its body.
func (s step) asked() ruleset.Amounts {
	if amount := s.body.Get("amount"); amount.Exists() {
		return ruleset.Amounts{s.currency(): amount.Int()}
	}
	return amountsIn(s.body)
}

// lacksMoney allows the refusal of a command whose cost it does not know: a wager, or a trade's settling.
func lacksMoney(m *model, s step) bool {
	cost := s.asked()
	switch s.name {
	case "exchange":
		cost = m.deal(s).took.amounts
	case "buy-pack":
		cost = m.packOf(s).Cost()
	case "buy-card":
		cost, _ = m.cardOf(s).Cost()
	}
	return len(cost) == 0 || !m.account(s.body.Get("[from,player].0").Str).has(cost)
}

func lacksRoom(m *model, s step) bool {
	switch s.name {
	case "confirm-trade", "merge-player":
		return true
	case "import-player":
		return !newAccount().hasRoom(m.rules(), s.asked())
	case "exchange":
		a, d := *m.account(s.text("player")), m.deal(s)
		a.money = maps.Clone(a.money)
		m.charge(&a, d.took.amounts)
		return !a.hasRoom(m.rules(), d.gave.amounts)
	}
	return !m.account(s.body.Get("[to,player].0").Str).hasRoom(m.rules(), s.asked())
}

func anyone(is func(*account) bool) func(*model, step) bool {
	return func(m *model, s step) bool {
		return slices.ContainsFunc(m.named(s), func(id string) bool { return m.accounts[id] != nil && is(m.accounts[id]) })
	}
}

func notOpen(m *model, s step) bool { return m.open[m.subject(s)] == nil }
func unknown(m *model, s step) bool { return m.ended[m.subject(s)] == nil }
