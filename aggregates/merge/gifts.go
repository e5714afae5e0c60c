package merge

import (
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

// gifts are the bound copies that a player was given once. A book cannot tell them from
// the bound copies that were bought or imported.
type gifts struct {
	Starter, Welcome []ruleset.CardID
}

// Pack implements table.Row.
func (g gifts) Pack(to table.Writer) table.Writer {
	for _, cards := range [...][]ruleset.CardID{g.Starter, g.Welcome} {
		to = to.Int(int64(len(cards)))
		for _, card := range cards {
			to = to.Int(int64(card))
		}
	}
	return to
}

// Unpack implements table.Row.
func (gifts) Unpack(from table.Reader) (g gifts) {
	for _, cards := range [...]*[]ruleset.CardID{&g.Starter, &g.Welcome} {
		for range from.Int() {
			*cards = append(*cards, ruleset.CardID(from.Int()))
		}
	}
	return g
}

func (ms *Merges) giftsOf(id player.ID) gifts {
	given, _ := ms.gifts.Get(id)
	return given
}

func (ms *Merges) foldMoved(e *ledger.Moved) {
	if e.From != ledger.Starters {
		return
	}
	given := ms.giftsOf(player.ID(e.To))
	if e.Kind == ledger.StarterDeck {
		given.Starter = e.Cards
	} else {
		given.Welcome = e.Cards
	}
	ms.gifts.Set(player.ID(e.To), given)
}
