package replay

import (
	"slices"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/personal"
	"starledger/aggregates/player"
)

// InClear counts the commits of the first format that hold a player's personal data.
type InClear struct {
	// Alone are those that hold nobody else's. With has the others, by the second player.
	Alone int
	With  map[player.ID]int
}

// checkPersonal holds a replayed commit to the rules that make personal data erasable.
// It opens no box, so an audit needs no key.
func (e *Engine) checkPersonal(c *commit.Commit) {
	for _, box := range c.Sealed {
		e.NeedsSecondFormat("sealed data")
		for _, key := range box.Keys {
			if p := e.Players.All[player.ID(key.Player)]; p == nil || p.Erased {
				Fail("it seals data about %.64q, who is unknown or erased", key.Player)
			}
		}
	}
	owners := personal.Owners(c)
	if len(owners) > 0 && c.Format > commit.FirstFormat {
		Fail("it has personal data of %.64q in clear", owners[0])
	}
	for i, id := range owners {
		count := &e.Players.Get(id).InClear
		if len(owners) == 1 {
			count.Alone++
			continue
		}
		if count.With == nil {
			count.With = map[player.ID]int{}
		}
		count.With[owners[len(owners)-1-i]]++
	}
}

// SealedAbout returns the size of the commit's box about one player alone, which it must have.
func (c *Commit) SealedAbout(id player.ID) int {
	i := slices.IndexFunc(c.Sealed, func(box commit.Box) bool { return len(box.Keys) == 1 && box.Keys[0].Player == string(id) })
	if i < 0 {
		Fail("this %s lacks the sealed data of %s", c.Command, id)
	}
	return len(c.Sealed[i].Data)
}
