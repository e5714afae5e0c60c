package ruleset

import (
	"fmt"
	"maps"
	"slices"

	"starledger/aggregates/ruleset/sheet"
)

var starterColumns = []sheet.Column{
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
	// damaged is set if a row could not be put in its group.
	damaged bool
}

func (l *loader) readStarter(v value) *Starter {
	m, ok := v.mapping("table", "groups", "size", "group_weight", "max_copies", "styles")
	if !ok {
		return nil
	}
	l.needs(v, "cards")
	groups := m.get("groups").count(1, maxStarterGroups, 0)
	s := &Starter{
		Size:        m.get("size").count(1, maxCardsAtOnce, 0),
		GroupWeight: m.get("group_weight").amount(1, maxTotalWeight, 0),
		MaxCopies:   m.get("max_copies").count(1, maxCardsAtOnce, 3),
	}
	var deal *dealCheck
	if t := l.readStarterTable(m.get("table").required()); t != nil {
		s.Groups = t.finish()
		if !t.damaged {
			if groups > 0 && groups != len(t.groups) {
				m.get("groups").fault("is %d, but %s has %s", groups, t.file, plural(len(t.groups), "group"))
			}
			s.GroupWeight = t.checkWeights(m.get("group_weight"), s.GroupWeight)
			s.Size = t.checkSize(m.get("size"), s.Size)
			deal = newDealCheck(t, s.MaxCopies)
		}
	}
	s.Styles = l.readStyles(m.get("styles"), deal)
	return s
}

func (l *loader) readStarterTable(v value) *starterTable {
	t := l.table(v, starterColumns)
	if t == nil {
		return nil
	}
	read := &starterTable{place: t.place, damaged: t.skipped > 0}
	groups := map[int]*groupRows{}
	for _, r := range t.rows {
		id, card := int(r.number("group", 0, maxAmount)), l.weightedCard(r)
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
	if len(groups) > maxStarterGroups {
		t.fault("the table has %d groups; the most is %d", len(groups), maxStarterGroups)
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
	switch draws := int(r.number("draws", 0, maxCardsAtOnce)); {
	case g.drawsLine == 0 || draws == unknown:
		g.draws, g.drawsLine = draws, r.line
	case g.draws != unknown && draws != g.draws:
		r.fault("draws: %s has %d here but %d on line %d", g.name(), draws, g.draws, g.drawsLine)
		g.draws = unknown
	}
}

func (t *starterTable) finish() []StarterGroup {
	var groups []StarterGroup
	for _, g := range t.groups {
		if g.drawsLine == 0 {
			g.fault("draws is empty in every row of %s", g.name())
			g.draws = unknown
		}
		groups = append(groups, StarterGroup{ID: g.id, Draws: g.draws, Cards: g.finish(g.name())})
	}
	return groups
}

// checkWeights compares the groups' totals with the stated one, if there is any.
// It returns the total that they share, or zero.
func (t *starterTable) checkWeights(v value, stated int64) int64 {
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
				g.fault("the weights of %s sum to %d, but starter.group_weight is %d", g.name(), g.total, stated)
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
	case stated == 0 && (size < 1 || size > maxCardsAtOnce):
		t.fault("the draws of the groups sum to %d, which is outside 1 to %d", size, maxCardsAtOnce)
	}
	return size
}

// readStyles checks the styles against the deal, which is nil if it is not known.
func (l *loader) readStyles(v value, deal *dealCheck) []Style {
	if !v.given() || v.emptyList() {
		return []Style{{ID: "default"}}
	}
	var styles []Style
	for _, e := range v.entries(maxStyles, "guaranteed") {
		style, at, sound := Style{ID: e.id}, e.get("guaranteed"), true
		for _, item := range at.list(maxCardsAtOnce) {
			id := l.cardID(item)
			if l.obtainableCard(item, id) == nil || !deal.holds(item, id) {
				sound = false
			}
			style.Guaranteed = append(style.Guaranteed, id)
		}
		if sound {
			deal.checkStyle(at, style.Guaranteed)
		}
		styles = append(styles, style)
	}
	return styles
}
