package odds

import (
	"cmp"
	"fmt"
	"slices"

	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/cards"
	"starledger/projections/packs"
	"starledger/projections/rules"
)

// maxDrops bounds the drops that are listed for one card.
const maxDrops = 1000

// CardOdds says which draws can give a card, and how likely each is to.
type CardOdds struct {
	Rules     int                 `json:"rules" doc:"The rule-set version."`
	Drops     []CardDrop          `json:"drops" doc:"The 1,000 likeliest ways to win it, best first, before a player's copies and limits."`
	DropCount int                 `json:"drop_count" doc:"How many ways there are, listed or not."`
	Packs     []packs.CardInAPack `json:"packs" doc:"The packs that can hold it, on sale or not."`
}

// CardDrop is a card's place in one pool of an opponent, for as many tiers in a row as give it that weight.
type CardDrop struct {
	Opponent  ruleset.OpponentID `json:"opponent" doc:"The opponent's number."`
	Pool      ruleset.PoolName   `json:"pool" enum:"SA-POW,SA-TEC,BCD" doc:"The ranks and axis that it is for."`
	Tier      ruleset.Tier       `json:"tier" enum:"base,repeated,dominated" doc:"The first of the tiers."`
	FromWins  int                `json:"from_wins" doc:"It holds from this many earlier wins against the opponent in the season."`
	UntilWins int                `json:"until_wins,omitzero" doc:"From this many, it no longer does. Absent if it always does."`
	Weight    int64              `json:"weight" doc:"The chance is this over total."`
	Total     int64              `json:"total" doc:"The sum of the pool's weights."`
}

func (d CardDrop) chance() float64 { return float64(d.Weight) / float64(d.Total) }

// OfCard returns the odds of a card of the current rule set.
func OfCard(r *projections.Reader, id ruleset.CardID) (CardOdds, error) {
	card, err := cards.Get(r, id, false)
	if err != nil {
		return CardOdds{}, err
	}
	current, err := rules.Current(r)
	if err != nil {
		return CardOdds{}, err
	}
	listing, err := packs.List(r)
	if err != nil {
		return CardOdds{}, err
	}
	return projections.Compute(r, fmt.Sprint("odds ", current.Number, id), func() (CardOdds, error) {
		drops := dropsOf(current.Rules.Duels, id)
		return CardOdds{
			Rules: current.Number, Drops: drops[:min(len(drops), maxDrops)], DropCount: len(drops), Packs: listing.Holding(&card),
		}, nil
	})
}

func dropsOf(duels *ruleset.Duels, card ruleset.CardID) (drops []CardDrop) {
	if duels == nil {
		return nil
	}
	for i := range duels.Opponents {
		opponent := &duels.Opponents[i]
		for _, pool := range []ruleset.PoolName{ruleset.PoolSAPow, ruleset.PoolSATec, ruleset.PoolBCD} {
			drops = append(drops, dropsFrom(opponent, duels.TiersOf(opponent), pool, card)...)
		}
	}
	slices.SortStableFunc(drops, func(a, b CardDrop) int { return cmp.Compare(b.chance(), a.chance()) })
	return drops
}

// dropsFrom follows one pool through the tiers that can be reached.
func dropsFrom(opponent *ruleset.Opponent, tiers ruleset.Tiers, pool ruleset.PoolName, card ruleset.CardID) (drops []CardDrop) {
	for _, wins := range slices.Compact(slices.Sorted(slices.Values([]int{0, tiers.RepeatedAt, tiers.DominatedAt}))) {
		drop := CardDrop{Opponent: opponent.ID, Pool: pool, Tier: tiers.After(wins), FromWins: wins}
		for _, entry := range opponent.Drops(drop.Tier, pool) {
			drop.Total += entry.Weight
			if entry.Card == card {
				drop.Weight = entry.Weight
			}
		}
		if len(drops) > 0 {
			last := &drops[len(drops)-1]
			// All pools of an opponent have one total.
			if last.Weight == drop.Weight {
				continue
			}
			last.UntilWins = wins
		}
		drops = append(drops, drop)
	}
	return slices.DeleteFunc(drops, func(d CardDrop) bool { return d.Weight == 0 })
}
