package rulefiles

import (
	"fmt"
	"maps"
	"slices"

	"starledger/aggregates/ruleset"
	"starledger/commands/tabular"
	"starledger/commands/textfile/spelling"
)

var (
	dropColumns = []tabular.Column{
		{Name: "opponent", Aliases: []string{"opponent id"}, Required: true, Numeric: true},
		{Name: "tier"},
		{Name: "pool", Required: true},
		{Name: "card", Aliases: []string{"card id"}, Required: true, Numeric: true},
		{Name: "weight", Required: true, Numeric: true},
	}
	tierOrder = []ruleset.Tier{ruleset.Base, ruleset.Repeated, ruleset.Dominated}
	poolOrder = []ruleset.PoolName{ruleset.PoolSAPow, ruleset.PoolSATec, ruleset.PoolBCD}
)

type poolKey struct {
	opponent ruleset.OpponentID
	tier     ruleset.Tier
	name     ruleset.PoolName
}

func (k poolKey) String() string {
	return fmt.Sprintf("opponent %d's %s %s pool", k.opponent, k.tier, k.name)
}

// drops is the drops table, by pool.
type drops struct {
	file  string
	pools map[poolKey]*weights
	// strays are the keys of rows whose pool is not known. A part that could not
	// be read is unknown or empty, and may be anything.
	strays map[poolKey]bool
	// firstRows is where each opponent first appears.
	firstRows map[ruleset.OpponentID]place
}

func (l *loader) readDrops(v value) *drops {
	t := l.table(v, dropColumns)
	if t == nil {
		return nil
	}
	d := &drops{
		file:      t.file,
		pools:     map[poolKey]*weights{},
		strays:    map[poolKey]bool{{opponent: unknown}: t.skipped > 0},
		firstRows: map[ruleset.OpponentID]place{},
	}
	// An opponent's pools share one total, so they are scaled together.
	for _, rows := range t.rowsBy(opponentOf) {
		readWeights(rows)
	}
	for _, r := range t.rows {
		key := poolKey{
			opponent: ruleset.OpponentID(r.number("opponent", 1, ruleset.MaxAmount)),
			tier:     cellChoice(r, "tier", ruleset.Base, tierOrder),
			name:     cellChoice(r, "pool", "", poolOrder),
		}
		card := l.weightedCard(r)
		if key.opponent == unknown || key.tier == "" || key.name == "" {
			d.strays[key] = true
			continue
		}
		if _, seen := d.firstRows[key.opponent]; !seen {
			d.firstRows[key.opponent] = r.place
		}
		if d.pools[key] == nil {
			d.pools[key] = newWeights(r)
		}
		d.pools[key].add(r, card, key.String())
	}
	return d
}

func opponentOf(r row) int64 {
	id, _ := r.cells.Int("opponent") // readDrops reports a faulty one.
	return id
}

// checkOpponents reports each opponent that does not exist, at its first row.
func (d *drops) checkOpponents(ids *rowIDs, file string) {
	for _, id := range slices.Sorted(maps.Keys(d.firstRows)) {
		if ids.lacks(int64(id)) {
			d.firstRows[id].fault("opponent %d is not in %s", id, file)
		}
	}
}

// mayLackRows reports whether a stray row could belong to a pool.
func (d *drops) mayLackRows(key poolKey) bool {
	for _, opponent := range []ruleset.OpponentID{key.opponent, unknown} {
		for _, tier := range []ruleset.Tier{key.tier, ""} {
			if d.strays[poolKey{opponent, tier, key.name}] || d.strays[poolKey{opponent, tier, ""}] {
				return true
			}
		}
	}
	return false
}

// poolsOf checks and returns the pools of the opponent that is defined at a place.
func (d *drops) poolsOf(o *ruleset.Opponent, defined place) []ruleset.Pool {
	var (
		pools   []ruleset.Pool
		summed  []poolKey
		missing []ruleset.PoolName
	)
	for _, tier := range tierOrder {
		for _, name := range poolOrder {
			key := poolKey{o.ID, tier, name}
			w, incomplete := d.pools[key], d.mayLackRows(key)
			if w == nil {
				if tier == ruleset.Base && !incomplete {
					missing = append(missing, name)
				}
				continue
			}
			w.damaged = w.damaged || incomplete
			pools = append(pools, ruleset.Pool{Tier: tier, Name: name, Cards: w.finish(key.String())})
			if !w.damaged {
				summed = append(summed, key)
			}
		}
	}
	if missing != nil {
		defined.fault("opponent %d (%s) has no base %s pool in %s", o.ID, o.Name, spelling.List(missing, "or"), d.file)
	}
	d.checkTotals(summed)
	return pools
}

// checkTotals blames those of an opponent's pools that differ from most others.
func (d *drops) checkTotals(keys []poolKey) {
	var usual poolKey
	votes, most := map[int64]int{}, 0
	for _, key := range keys {
		total := d.pools[key].total
		votes[total]++
		if votes[total] > most {
			usual, most = key, votes[total]
		}
	}
	for _, key := range keys {
		if w, want := d.pools[key], d.pools[usual].total; w.total != want {
			w.fault("the weights of %s, which starts here, sum to %d, but those of its %s %s pool to %d; "+
				"all pools of an opponent need the same total",
				key, w.total, usual.tier, usual.name, want)
		}
	}
}
