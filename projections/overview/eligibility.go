package overview

import (
	"cmp"
	"slices"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/trade"
	"starledger/aggregates/wager"
	"starledger/projections"
	"starledger/projections/cards"
	"starledger/projections/levels"
	"starledger/projections/rules"
	"starledger/projections/trades"
)

// Eligibility says whether a player can trade now.
type Eligibility struct {
	CanTrade    bool         `json:"can_trade" doc:"True if the player lacks nothing."`
	Lacks       []Lack       `json:"lacks" doc:"Everything that stands in the way, as the refusals would put it."`
	Level       player.Level `json:"level" doc:"The player's level, and how it adds up."`
	TradesToday int          `json:"trades_today" doc:"The player's trades that were settled today, and not voided."`
}

// EligibilityOf judges a player as the writer would.
func EligibilityOf(r *projections.Reader, id player.ID, now calendar.Instant) (e Eligibility, err error) {
	p, err := PlayerAt(r, id, now, projections.Present)
	current, rulesErr := rules.Current(r)
	if err = cmp.Or(err, rulesErr); err != nil {
		return e, err
	}
	set := current.Rules
	if e.Level, err = levels.Of(r, set, id, projections.Present); err != nil {
		return e, err
	}
	e.TradesToday, err = trades.SettledSince(r, id, set.Timezone.Day(now).From)
	collection, cardsErr := cards.CollectionOf(r, id, now, projections.Present)

	lacks := trade.Applicant{Player: id, Level: e.Level.Level, Since: p.CreatedAt, TradesToday: e.TradesToday}.Lacks(set, now)
	if set.Trades != nil {
		lacks = append(lacks, obstacles(p, collection, set.Trades)...)
	}
	e.Lacks = lacksOf(lacks)
	e.CanTrade = len(e.Lacks) == 0
	return e, cmp.Or(err, cardsErr)
}

// obstacles returns what keeps a qualified player from settling a trade now. An entry may be nil.
func obstacles(p Player, collection cards.Collection, settings *ruleset.Trades) []error {
	lacks := []error{p.mayPlay()}
	if p.Activity != nil && p.Activity.Kind != player.InTrade {
		lacks = append(lacks, p.Activity.Refuse(p.Player))
	}
	fee := settings.Cost()
	hasCard := slices.ContainsFunc(collection.Items, func(owned cards.OwnedCard) bool { return owned.Vault > 0 })
	hasMoney := slices.ContainsFunc(settings.Currencies, func(id ruleset.CurrencyID) bool { return p.Balances[id] > fee[id] })
	if !hasCard && !hasMoney {
		lacks = append(lacks, commit.Refuse(wager.VaultEmpty, "%s has no card in the vault to offer", p.Player))
	}
	return append(lacks, bookOf(p, collection).Covers(p.Player, ledger.BundleOf(fee)...))
}
