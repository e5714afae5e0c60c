package ruleset

import (
	"maps"
	"slices"
)

// dealCheck makes sure that no deal, however its draws fall, runs out of cards.
// A deal puts the guaranteed cards first and then draws from each group in order.
//
// A nil dealCheck stands for a table with faults, and passes everything.
type dealCheck struct {
	table     *starterTable
	maxCopies int
	// holders are the indexes of the groups that hold each card, ascending.
	holders map[CardID][]int
	// tight are the groups that a deck could exhaust.
	tight []tightGroup
}

type tightGroup struct {
	index int
	// shared counts the cards that the group shares with each earlier one.
	shared []int
}

// newDealCheck checks a deal without guaranteed cards. It returns nil if that
// fails, or if the table's faults leave too little to check.
func newDealCheck(t *starterTable, maxCopies int) *dealCheck {
	d, size := &dealCheck{table: t, maxCopies: maxCopies, holders: map[CardID][]int{}}, 0
	for i, g := range t.groups {
		if g.damaged || g.draws == unknown || maxCopies == unknown {
			return nil
		}
		if size += g.draws; size > maxCardsAtOnce {
			return nil
		}
		for _, entry := range g.cards {
			d.holders[entry.Card] = append(d.holders[entry.Card], i)
		}
	}
	for i, g := range t.groups {
		if len(g.cards)*maxCopies < size {
			d.tight = append(d.tight, tightGroup{index: i, shared: d.sharedWithEarlier(i)})
		}
	}
	sound := true
	for _, tight := range d.tight {
		if g, sure := t.groups[tight.index], d.sureDraws(tight, nil, d.draws()); sure < g.draws {
			g.fault("%s has %s, but with max_copies %d only %d can always be dealt", g.name(), plural(g.draws, "draw"), maxCopies, sure)
			sound = false
		}
	}
	if !sound {
		return nil
	}
	return d
}

func (d *dealCheck) sharedWithEarlier(index int) []int {
	shared := make([]int, index)
	for _, entry := range d.table.groups[index].cards {
		for _, holder := range d.holders[entry.Card] {
			if holder < index {
				shared[holder]++
			}
		}
	}
	return shared
}

func (d *dealCheck) draws() []int {
	draws := make([]int, len(d.table.groups))
	for i, g := range d.table.groups {
		draws[i] = g.draws
	}
	return draws
}

// sureDraws returns how many draws a group can serve after the guaranteed cards,
// if every earlier group takes as many of its cards as it can.
func (d *dealCheck) sureDraws(tight tightGroup, guaranteed map[CardID]int, draws []int) int {
	var room, contested, taken int
	for _, entry := range d.table.groups[tight.index].cards {
		left := d.maxCopies - guaranteed[entry.Card]
		room += left
		if d.holders[entry.Card][0] < tight.index {
			contested += left
		}
	}
	for earlier, cards := range tight.shared {
		taken += min(draws[earlier], cards*d.maxCopies)
	}
	return room - min(taken, contested)
}

// holds reports a guaranteed card that is in no group.
func (d *dealCheck) holds(at value, card CardID) bool {
	if d != nil && d.holders[card] == nil {
		at.fault("card %d is in no group of %s, so it has no draw to replace", card, d.table.file)
		return false
	}
	return true
}

// checkStyle checks a deal with guaranteed cards, each of which is in a group.
func (d *dealCheck) checkStyle(at value, cards []CardID) {
	if d == nil {
		return
	}
	copies, draws, sound := map[CardID]int{}, d.draws(), true
	for _, card := range cards {
		copies[card]++
		draws[d.holders[card][0]]--
	}
	for _, card := range slices.Sorted(maps.Keys(copies)) {
		if copies[card] > d.maxCopies {
			at.fault("card %d is listed %d times, but max_copies is %d", card, copies[card], d.maxCopies)
			sound = false
		}
	}
	for i, g := range d.table.groups {
		if draws[i] < 0 {
			at.fault("takes %s from %s, which has %s", plural(g.draws-draws[i], "card"), g.name(), plural(g.draws, "draw"))
			sound = false
		}
	}
	if !sound {
		return
	}
	for _, tight := range d.tight {
		if sure := d.sureDraws(tight, copies, draws); sure < draws[tight.index] {
			at.fault("leaves %s with %s, but with max_copies %d only %d can always be dealt",
				d.table.groups[tight.index].name(), plural(draws[tight.index], "draw"), d.maxCopies, sure)
		}
	}
}
