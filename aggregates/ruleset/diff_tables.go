package ruleset

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// MaxListedRows is how many rows a TableChange lists.
const MaxListedRows = 1000

// TableChange sums up the rows of one table that changed in one way.
type TableChange struct {
	Table  string   `json:"table" enum:"cards,opponents,drops,starter" doc:"The table."`
	Kind   string   `json:"kind" enum:"added,removed,changed" doc:"What happened to the rows."`
	Column string   `json:"column,omitzero" doc:"What changed in them. Absent for rows that were added or removed."`
	Count  int      `json:"count" doc:"How many rows there are, listed or not."`
	Rows   []Change `json:"rows" doc:"The first 1,000 of them."`
}

// tableRows are the paths of each table's rows, with what follows a row as the first group.
var tableRows = []struct {
	table string
	path  *regexp.Regexp
}{
	{"cards", regexp.MustCompile(`^cards\[[^\]]+\](?:\.(.+))?$`)},
	{"drops", regexp.MustCompile(`^duels\.opponents\[\d+\]\.pools\[[^\]]+\]\.cards\[\d+\](?:\.(.+))?$`)},
	{"opponents", regexp.MustCompile(`^duels\.opponents\[\d+\](?:\.([^\[]+))?$`)},
	{"starter", regexp.MustCompile(`^starter\.groups\[\d+\](?:\.cards\[\d+\])?(?:\.(.+))?$`)},
}

// DiffTables sums up what changed in the tables. Unlike Diff, it goes on into what
// was added or removed whole, so a new opponent's drops are counted.
func DiffTables(before, after *RuleSet) []TableChange {
	d := differ{nested: true}
	d.compare("", reflect.ValueOf(*before), reflect.ValueOf(*after))
	var sums []TableChange
	for _, change := range d.changes {
		sum, isRow := sumOf(change)
		if !isRow {
			continue
		}
		i := slices.IndexFunc(sums, sum.sameWay)
		if i < 0 {
			i = len(sums)
			sums = append(sums, sum)
		}
		sums[i].Count++
		if len(sums[i].Rows) < MaxListedRows {
			sums[i].Rows = append(sums[i].Rows, change)
		}
	}
	slices.SortStableFunc(sums, func(a, b TableChange) int { return strings.Compare(a.Table, b.Table) })
	return sums
}

func (t TableChange) sameWay(other TableChange) bool {
	return t.Table == other.Table && t.Kind == other.Kind && t.Column == other.Column
}

// sumOf returns the empty sum that a change belongs to, or false for a setting.
func sumOf(change Change) (TableChange, bool) {
	for _, rows := range tableRows {
		found := rows.path.FindStringSubmatch(change.Path)
		switch {
		case found == nil:
		case found[1] != "":
			return TableChange{Table: rows.table, Kind: "changed", Column: found[1]}, true
		case change.Before == "":
			return TableChange{Table: rows.table, Kind: "added"}, true
		default:
			return TableChange{Table: rows.table, Kind: "removed"}, true
		}
	}
	return TableChange{}, false
}

// compareNested lists the entries within something that was added or removed whole.
func (d *differ) compareNested(path string, whole reflect.Value, added bool) {
	if !d.nested {
		return
	}
	whole = reflect.Indirect(whole)
	for _, f := range fieldsOf(whole.Type()) {
		list := f.of(whole)
		switch {
		case !isKeyedList(list.Type()):
		case added:
			d.compareEntries(path+"."+f.name, reflect.Zero(list.Type()), list)
		default:
			d.compareEntries(path+"."+f.name, list, reflect.Zero(list.Type()))
		}
	}
}
