// Package odds answers what a win would draw from. It has no tables of its own.
package odds

import (
	"errors"
	"maps"

	"starledger/aggregates/duel"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/balances"
	"starledger/projections/duels"
	limitsview "starledger/projections/limits"
	"starledger/projections/players"
	"starledger/projections/rules"
)

// DropTable is the table that a win would draw from.
type DropTable struct {
	Items     []ruleset.WeightedCard `json:"items" doc:"The cards with their weights. Empty if a win would give no card."`
	Total     int64                  `json:"total" doc:"The sum of the weights. A card's chance is its weight over this."`
	Tier      ruleset.Tier           `json:"tier" enum:"base,repeated,dominated" doc:"The tier that applies."`
	Pool      ruleset.PoolName       `json:"pool" enum:"SA-POW,SA-TEC,BCD" doc:"The pool that the rank and axis lead to."`
	Rules     int                    `json:"rules" doc:"The rule-set version."`
	BlockedBy []string               `json:"blocked_by,omitempty" doc:"The reached limits that stop the whole reward."`
}

func findOpponent(rules *ruleset.RuleSet, id ruleset.OpponentID) (*ruleset.Opponent, error) {
	opponent, err := duel.FindOpponent(rules, id)
	if refusal, ok := errors.AsType[*commit.Refusal](err); ok {
		return nil, projections.NotFound(refusal.Code, "%s", refusal.Detail)
	}
	return opponent, err
}

// Base returns a pool as the current rule set has it.
func Base(r *projections.Reader, opponentID ruleset.OpponentID, tier ruleset.Tier, pool ruleset.PoolName) (DropTable, error) {
	current, err := rules.Current(r)
	if err != nil {
		return DropTable{}, err
	}
	opponent, err := findOpponent(current.Rules, opponentID)
	if err != nil {
		return DropTable{}, err
	}
	odds := DropTable{Items: opponent.Drops(tier, pool), Tier: tier, Pool: pool, Rules: current.Number}
	for _, item := range odds.Items {
		odds.Total += item.Weight
	}
	return odds, nil
}

// OfPlayer returns what a player would draw from on winning now: in their open
// duel if it is against that opponent, and otherwise in a new one.
func OfPlayer(
	r *projections.Reader, id player.ID, opponentID ruleset.OpponentID, pool ruleset.PoolName, now calendar.Instant,
) (DropTable, error) {
	terms, err := termsOf(r, id, opponentID, now)
	if err != nil {
		return DropTable{}, err
	}
	odds := DropTable{Tier: terms.Tier, Pool: pool, Rules: terms.Rules, BlockedBy: terms.Allowance.BlockedBy}
	if !terms.Allowance.Rewarded() {
		return odds, nil
	}
	version, err := rules.Get(r, terms.Rules)
	if err != nil {
		return odds, err
	}
	copies, err := balances.Copies(r, id)
	opponent := version.Rules.Duels.Opponent(opponentID)
	adjusted := duel.OddsFor(version.Rules, opponent, terms.Tier, pool, terms.Allowance, maps.All(copies))
	table := adjusted.Table(version.Rules, opponent)
	for _, entry := range table {
		odds.Items = append(odds.Items, ruleset.WeightedCard{Card: ruleset.CardID(entry.ID), Weight: entry.Weight})
	}
	odds.Total = draw.Total(table)
	return odds, err
}

// termsOf returns the version, tier and allowance that a duel has, or would get.
func termsOf(r *projections.Reader, id player.ID, opponentID ruleset.OpponentID, now calendar.Instant) (*duel.Started, error) {
	current, err := players.Rules(r, id, projections.Present)
	if err != nil {
		return nil, err
	}
	if open, err := duels.Open(r, id, projections.Present, now); err != nil || open != nil && open.Opponent == opponentID {
		return open, err
	}
	opponent, err := findOpponent(current.Rules, opponentID)
	if err != nil {
		return nil, err
	}
	wins, err := duels.SeasonWins(r, id, opponentID, current.Rules.SeasonAt(now))
	if err != nil {
		return nil, err
	}
	counters, err := limitsview.Count(r, id, current, now, projections.Present)
	tier := current.Rules.Duels.TiersOf(opponent).After(wins)
	return &duel.Started{Rules: current.Number, Tier: tier, Allowance: limits.Allow(counters)}, err
}
