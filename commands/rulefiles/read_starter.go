package rulefiles

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"starledger/aggregates/ruleset"
	"starledger/commands/tabular"
	"starledger/commands/textfile/spelling"
)

var starterColumns = []tabular.Column{
	{Name: "group", Aliases: []string{"group id"}, Required: true, Numeric: true},
	{Name: "draws", Required: true, Numeric: true},
	{Name: "card", Aliases: []string{"card id"}, Required: true, Numeric: true},
	{Name: "weight", Required: true, Numeric: true},
}

// groupRows gathers the rows of one starter group.
type groupRows struct {
	*weights
	id int
	// draws is from drawsLine, which is zero until a row gives the number.
	draws, drawsLine int
}

func (g *groupRows) name() string { return fmt.Sprintf("group %d", g.id) }

// starterTable is the starter table, by group.
type starterTable struct {
	place
	groups []*groupRows
	// scale is the number by which the weights were multiplied to make them whole.
	scale int64
	// damaged is set if a row could not be put in its group.
	damaged bool
	// deal is nil if the table's faults leave too little to check.
	deal *ruleset.DealCheck
}

func (l *loader) readStarter(v value) *ruleset.Starter {
	m, ok := v.mapping("table", "groups", "size", "group_weight", "max_copies", "styles", "wait_for_style")
	if !ok {
		return nil
	}
	l.needs(v, "cards")
	groups := m.get("groups").count(1, ruleset.MaxStarterGroups, 0)
	s := &ruleset.Starter{
		Size:        m.get("size").count(1, ruleset.MaxCardsAtOnce, 0),
		GroupWeight: m.get("group_weight").amount(1, ruleset.MaxTotalWeight, 0),
		MaxCopies:   m.get("max_copies").count(1, ruleset.MaxCardsAtOnce, 3),
	}
	t := l.readStarterTable(m.get("table").required())
	if t != nil {
		s.Groups = t.finish()
		if !t.damaged {
			if groups > 0 && groups != len(t.groups) {
				m.get("groups").fault("is %d, but %s has %s", groups, t.file, spelling.Plural(len(t.groups), "group"))
			}
			s.GroupWeight = t.checkWeights(m.get("group_weight"), s.GroupWeight)
			s.Size = t.checkSize(m.get("size"), s.Size)
			t.checkDeal(s)
		}
	}
	s.Styles = l.readStyles(m.get("styles"), t)
	s.WaitForStyle = m.get("wait_for_style").boolean(false)
	return s
}

func (l *loader) readStarterTable(v value) *starterTable {
	t := l.table(v, starterColumns)
	if t == nil {
		return nil
	}
	read := &starterTable{place: t.place, damaged: t.skipped > 0}
	rows := make([]*row, len(t.rows))
	for i := range t.rows {
		rows[i] = &t.rows[i]
	}
	read.scale = readWeights(rows)
	groups := map[int]*groupRows{}
	for _, r := range t.rows {
		id, card := int(r.number("group", 0, ruleset.MaxAmount)), l.weightedCard(r)
		if id == unknown {
			read.damaged = true
			continue
		}
		if groups[id] == nil {
			groups[id] = &groupRows{weights: newWeights(r), id: id}
		}
		groups[id].add(r, card, groups[id].name())
		groups[id].readDraws(r)
	}
	if len(groups) > ruleset.MaxStarterGroups {
		t.fault("the table has %d groups; the most is %d", len(groups), ruleset.MaxStarterGroups)
		return nil
	}
	for _, id := range slices.Sorted(maps.Keys(groups)) {
		read.groups = append(read.groups, groups[id])
	}
	return read
}

// readDraws takes the group's draws from any of its rows, since a merged cell is
// saved on the first row only.
func (g *groupRows) readDraws(r row) {
	if r.cells.Empty("draws") {
		return
	}
	switch draws := int(r.number("draws", 0, ruleset.MaxCardsAtOnce)); {
	case g.drawsLine == 0 || draws == unknown:
		g.draws, g.drawsLine = draws, r.line
	case g.draws != unknown && draws != g.draws:
		r.fault("draws: %s has %d here but %d on line %d", g.name(), draws, g.draws, g.drawsLine)
		g.draws = unknown
	}
}

func (t *starterTable) finish() []ruleset.StarterGroup {
	var groups []ruleset.StarterGroup
	for _, g := range t.groups {
		if g.drawsLine == 0 {
			g.fault("draws is empty in every row of %s", g.name())
			g.draws = unknown
		}
		groups = append(groups, ruleset.StarterGroup{ID: g.id, Draws: g.draws, Cards: g.finish(g.name())})
	}
	return groups
}

// checkWeights compares the groups' totals with the stated one, if there is any.
// It returns the total that they share, or zero.
func (t *starterTable) checkWeights(v value, stated int64) int64 {
	if stated > 0 {
		// A product that would overflow is above every total anyway.
		stated *= min(t.scale, math.MaxInt64/stated)
	}
	shared := t.groups[0].total
	if slices.ContainsFunc(t.groups, func(g *groupRows) bool { return g.damaged || g.total != shared }) {
		shared = 0
	}
	switch {
	case stated <= 0 || stated == shared:
	case shared != 0 && len(t.groups) > 1:
		v.fault("is %d, but the weights of every group in %s sum to %d", stated, t.file, shared)
	default:
		for _, g := range t.groups {
			if !g.damaged && g.total != stated {
				g.fault("the weights of %s, which starts here, sum to %d, but starter.group_weight is %d", g.name(), g.total, stated)
			}
		}
	}
	return shared
}

// checkSize returns the sum of the groups' draws, which must be as stated.
func (t *starterTable) checkSize(v value, stated int) int {
	size := 0
	for _, g := range t.groups {
		if g.draws == unknown {
			return unknown
		}
		size += g.draws
	}
	switch {
	case stated > 0 && size != stated:
		v.fault("is %d, but the draws of the groups in %s sum to %d", stated, t.file, size)
	case stated == 0 && (size < 1 || size > ruleset.MaxCardsAtOnce):
		t.fault("the draws of the groups sum to %d, which is outside 1 to %d", size, ruleset.MaxCardsAtOnce)
	}
	return size
}

// checkDeal reports each group that can run out, at its first row.
func (t *starterTable) checkDeal(s *ruleset.Starter) {
	faulty := func(g *groupRows) bool { return g.damaged || g.draws == unknown }
	if s.MaxCopies == unknown || slices.ContainsFunc(t.groups, faulty) {
		return
	}
	t.deal = ruleset.NewDealCheck(s)
	for i, g := range t.groups {
		passes(g, t.deal.Group(i))
	}
}

// readStyles checks the styles against the table, which is nil if it could not be read.
func (l *loader) readStyles(v value, t *starterTable) []ruleset.Style {
	if !v.given() || v.emptyList() {
		return []ruleset.Style{{ID: "default"}}
	}
	var styles []ruleset.Style
	for _, e := range v.entries(ruleset.MaxStyles, "guaranteed") {
		styles = append(styles, ruleset.Style{ID: e.id, Guaranteed: l.readGuaranteed(e.get("guaranteed"), t)})
	}
	return styles
}

func (l *loader) readGuaranteed(v value, t *starterTable) (cards []ruleset.CardID) {
	dealKnown := t != nil && t.deal != nil
	sound := dealKnown
	for _, item := range v.list(ruleset.MaxCardsAtOnce) {
		id := l.cardID(item)
		if l.obtainableCard(item, id) == nil {
			sound = false
		} else if dealKnown && !t.deal.Holds(id) {
			item.fault("card %s is in no group of %s, so it has no draw to replace", l.rules.Card(id).Label(), t.file)
			sound = false
		}
		cards = append(cards, id)
	}
	if sound {
		for _, problem := range t.deal.Guaranteed(cards) {
			v.fault("%v", problem)
		}
	}
	return cards
}

func (l *loader) readDeck(v value) *ruleset.Deck {
	m, ok := v.mapping("size", "max_copies")
	if !ok {
		return nil
	}
	l.needs(v, "cards")
	deck := &ruleset.Deck{
		Size:      m.get("size").required().count(1, ruleset.MaxCardsAtOnce, 0),
		MaxCopies: m.get("max_copies").count(1, ruleset.MaxCardsAtOnce, 3),
	}
	if l.sections.get("starter").given() {
		v.fault("the starter section already says what a deck is; leave one of them out")
	}
	return deck
}
