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
}

// newDealCheck checks a deal without guaranteed cards. It returns nil if the
// table's faults leave too little to check.
func newDealCheck(t *starterTable, maxCopies int) *dealCheck {
	d := &dealCheck{table: t, maxCopies: maxCopies, holders: map[CardID][]int{}}
	for i, g := range t.groups {
		if g.damaged || g.draws == unknown || maxCopies == unknown {
			return nil
		}
		for _, entry := range g.cards {
			d.holders[entry.Card] = append(d.holders[entry.Card], i)
		}
	}
	for i, g := range t.groups {
		if sure := d.sureDraws(i); sure < g.draws {
			g.fault("%s has %s, but with max_copies %d only %d can always be dealt", g.name(), plural(g.draws, "draw"), maxCopies, sure)
		}
	}
	return d
}

// sureDraws returns how many draws a group can serve even if every earlier group
// takes as many of its cards as it can.
func (d *dealCheck) sureDraws(index int) int {
	cards := d.table.groups[index].cards
	// shared counts the group's cards that each earlier group holds too, and
	// contested those that any of them holds.
	shared, contested := make([]int, index), 0
	for _, entry := range cards {
		holders := d.holders[entry.Card]
		earlier := holders[:slices.Index(holders, index)]
		for _, holder := range earlier {
			shared[holder]++
		}
		contested += min(len(earlier), 1)
	}
	taken := 0
	for i, count := range shared {
		taken += min(d.table.groups[i].draws, count*d.maxCopies)
	}
	return len(cards)*d.maxCopies - min(taken, contested*d.maxCopies)
}

// holds reports a guaranteed card that is in no group.
func (d *dealCheck) holds(at value, card CardID) bool {
	if d != nil && d.holders[card] == nil {
		at.fault("card %d is in no group of %s, so it has no draw to replace", card, d.table.file)
		return false
	}
	return true
}

// checkStyle checks guaranteed cards, each of which is in a group. A card
// replaces a draw of the first group that holds it, so cards that pass are one
// way in which a plain deal can fall, and the rest of the deal is already checked.
func (d *dealCheck) checkStyle(at value, cards []CardID) {
	if d == nil {
		return
	}
	copies, replaced := map[CardID]int{}, make([]int, len(d.table.groups))
	for _, card := range cards {
		copies[card]++
		replaced[d.holders[card][0]]++
	}
	for _, card := range slices.Sorted(maps.Keys(copies)) {
		if copies[card] > d.maxCopies {
			at.fault("card %d is listed %d times, but max_copies is %d", card, copies[card], d.maxCopies)
		}
	}
	for i, g := range d.table.groups {
		if replaced[i] > g.draws {
			at.fault("takes %s from %s, which has %s", plural(replaced[i], "card"), g.name(), plural(g.draws, "draw"))
		}
	}
}
