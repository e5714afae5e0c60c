package pack

import (
	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/player"
)

// Held is one player's commitments. Each is nil if the player has none.
type Held struct {
	Welcome *draw.Committed
	Shop    *draw.Committed
	// Closings is how often the welcome pack had closed when Welcome was made.
	Closings      int
	WelcomeOpened bool
	// Restores is how many there had been when the commitments were made.
	Restores int
}

func (h *Held) slot(kind draw.Kind) **draw.Committed {
	if kind == draw.Welcome {
		return &h.Welcome
	}
	return &h.Shop
}

// Pack implements table.Row.
func (h Held) Pack(to table.Writer) table.Writer {
	to = to.Int(int64(h.Closings)).Bool(h.WelcomeOpened).Int(int64(h.Restores))
	for _, c := range [...]*draw.Committed{h.Welcome, h.Shop} {
		to = to.Bool(c != nil)
		if c != nil {
			to = to.Text(c.Draw).Text(string(c.Kind)).Text(string(c.Player)).Text(c.MasterKey).Text(string(c.Commitment[:]))
		}
	}
	return to
}

// Unpack implements table.Row.
func (Held) Unpack(from table.Reader) Held {
	h := Held{Closings: int(from.Int()), WelcomeOpened: from.Bool(), Restores: int(from.Int())}
	for _, slot := range [...]**draw.Committed{&h.Welcome, &h.Shop} {
		if from.Bool() {
			*slot = &draw.Committed{Draw: from.Text(), Kind: draw.Kind(from.Text()), Player: player.ID(from.Text()), MasterKey: from.Text()}
			copy((*slot).Commitment[:], from.Text())
		}
	}
	return h
}
