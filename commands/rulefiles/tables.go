package rulefiles

import (
	"cmp"
	"slices"

	"starledger/aggregates/ruleset"
	"starledger/commands/tabular"
	"starledger/commands/textfile/spelling"
)

// table is a table that rules.yaml names. Its place is its header.
type table struct {
	place
	rows []row
	// skipped counts the rows that are missing because they could not be read.
	skipped int
}

type row struct {
	place
	cells tabular.Row
	// weight is set by readWeights.
	weight int64
}

// table reads the table that a setting names, or returns nil after a fault.
func (l *loader) table(setting value, columns []tabular.Column) *table {
	source := readTableSource(setting, columns)
	v := source.path
	written := v.text(maxPathLength)
	if written == "" {
		return nil
	}
	name, ok := localPath(written)
	if !ok {
		v.fault("%s is not a path within the rule set's folder", spelling.Quote(written))
		return nil
	}
	content, err := l.folder.open(name)
	if err != nil {
		v.fault("%s %v", spelling.Quote(name), err)
		return nil
	}
	text, ok := l.decode(name, content)
	if !ok {
		return nil
	}
	read, problems := tabular.Read(text, source.columns, source.ignored...)
	file := place{faults: &l.faults, file: name}
	for _, problem := range problems {
		file.atLine(problem.Line).fault("%s", problem.Message)
	}
	if read == nil {
		return nil
	}
	if len(read.Unused) > 0 {
		l.notices = append(l.notices, unusedNotice(name, setting.path, read.Unused))
	}
	if len(read.Rows)+read.Skipped == 0 {
		file.atLine(read.HeaderLine).fault("the table has no rows below its header")
		return nil
	}
	t := &table{place: file.atLine(read.HeaderLine), skipped: read.Skipped}
	for _, cells := range read.Rows {
		if note, isNote := cells.Note(); isNote {
			file.atLine(cells.Line).fault("%s looks like a note or a total, not a row; remove it or move it above the header",
				spelling.Quote(note))
		} else {
			t.rows = append(t.rows, row{place: file.atLine(cells.Line), cells: cells})
		}
	}
	if t.rows == nil {
		return nil
	}
	return t
}

// rowsBy groups the rows by a key, in order of appearance.
func (t *table) rowsBy(key func(row) int64) [][]*row {
	var groups [][]*row
	places := map[int64]int{}
	for i, r := range t.rows {
		place, seen := places[key(r)]
		if !seen {
			place = len(groups)
			places[key(r)] = place
			groups = append(groups, nil)
		}
		groups[place] = append(groups[place], &t.rows[i])
	}
	return groups
}

// filled reports an empty cell.
func (r row) filled(column string) bool {
	if r.cells.Empty(column) {
		r.fault("%s is empty", column)
		return false
	}
	return true
}

// number reads a cell that must not be empty.
func (r row) number(column string, least, most int64) int64 {
	if !r.filled(column) {
		return unknown
	}
	n, err := r.cells.Int(column)
	switch {
	case err != nil:
		r.fault("%s: %v", column, err)
	case n < least || n > most:
		r.fault("%s: %d is outside %d to %d", column, n, least, most)
	default:
		return n
	}
	return unknown
}

// numberOrZero reads a cell that may be empty.
func (r row) numberOrZero(column string, least, most int64) int64 {
	if r.cells.Empty(column) {
		return 0
	}
	return r.number(column, least, most)
}

// name reads a cell that may be empty.
func (r row) name(column string) string {
	text := r.cells.Text(column)
	if err := checkText(text, ruleset.MaxNameLength); err != nil && text != "" {
		r.fault("%s: %v", column, err)
	}
	return text
}

// cellChoice reads one of the options. Without a fallback the cell must be filled.
func cellChoice[S ~string](r row, column string, fallback S, options []S) S {
	if (fallback != "" && r.cells.Empty(column)) || !r.filled(column) {
		return fallback
	}
	option, err := parseChoice(r.cells.Text(column), options)
	if err != nil {
		r.fault("%s: %v", column, err)
	}
	return option
}

// rowIDs are the ids that a table defines.
type rowIDs struct {
	lines   map[int64]int
	highest int64
	// lost counts the rows whose id could not be read or was taken.
	lost int64
}

func newRowIDs(t *table) *rowIDs { return &rowIDs{lines: map[int64]int{}, lost: int64(t.skipped)} }

// read returns a row's id, or unknown.
func (ids *rowIDs) read(r row) int64 { return ids.add(r, r.number("id", 1, ruleset.MaxAmount)) }

// add returns the id that it is given for a row, or unknown if that is taken.
func (ids *rowIDs) add(r row, id int64) int64 {
	if first, repeated := ids.lines[id]; repeated {
		r.fault("id %d is already on line %d", id, first)
		id = unknown
	}
	if id == unknown {
		ids.lost++
		return unknown
	}
	ids.lines[id] = r.line
	ids.highest = max(ids.highest, id)
	return id
}

// lacks reports whether an id is surely not in the table: ids mostly run without
// gaps, so one within their range may belong to a lost row. Nothing is sure of a
// nil table, which could not be read.
func (ids *rowIDs) lacks(id int64) bool {
	if ids == nil || id == unknown {
		return false
	}
	_, found := ids.lines[id]
	return !found && (ids.lost == 0 || id > ids.highest+ids.lost)
}

// weights gathers the rows of a drop pool or a starter group. Its place is its
// first row.
type weights struct {
	place
	cards []ruleset.WeightedCard
	lines map[ruleset.CardID]int
	total int64
	// damaged is set if a row could not be read, which leaves the total unknown.
	damaged bool
}

func newWeights(first row) *weights {
	return &weights{place: first.place, lines: map[ruleset.CardID]int{}}
}

// add takes a row's card and weight. A weight of zero leaves the card out.
func (w *weights) add(r row, card ruleset.WeightedCard, name string) {
	switch first, repeated := w.lines[card.Card]; {
	case card.Weight == 0:
	case card.Card == unknown || card.Weight == unknown:
		w.damaged = true
	case repeated:
		r.fault("card %s is already in %s, on line %d", r.cells.Text("card"), name, first)
		w.damaged = true
	default:
		w.cards = append(w.cards, card)
		w.lines[card.Card] = r.line
		w.total += card.Weight
	}
}

// finish returns the cards in order of id, and checks that their total is in range.
func (w *weights) finish(name string) []ruleset.WeightedCard {
	if !w.damaged && (w.total == 0 || w.total > ruleset.MaxTotalWeight) {
		w.fault("the weights of %s, which starts here, sum to %d, which is outside 1 to %d", name, w.total, int64(ruleset.MaxTotalWeight))
		w.damaged = true
	}
	slices.SortFunc(w.cards, func(a, b ruleset.WeightedCard) int { return cmp.Compare(a.Card, b.Card) })
	return w.cards
}

// weightedCard reads the card of a row whose weight has been read.
func (l *loader) weightedCard(r row) ruleset.WeightedCard {
	ref := r.cardRef("card")
	if r.weight == 0 {
		return ruleset.WeightedCard{}
	}
	card := ruleset.WeightedCard{Card: l.resolve(r, ref), Weight: r.weight}
	l.obtainableCard(r, card.Card)
	return card
}
