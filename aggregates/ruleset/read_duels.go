package ruleset

import (
	"cmp"
	"slices"
	"time"

	"starledger/aggregates/ruleset/sheet"
)

var opponentColumns = []sheet.Column{
	{Name: "id", Aliases: []string{"opponent id"}, Required: true, Numeric: true},
	{Name: "name", Aliases: []string{"opponent name"}, Required: true},
	{Name: "repeated_at", Numeric: true},
	{Name: "dominated_at", Numeric: true},
}

func (l *loader) readDuels(v value) *Duels {
	m, ok := v.mapping("opponents", "drops", "expiry", "tiers", "copies", "stars")
	if !ok {
		return nil
	}
	l.needs(v, "cards")
	stars, _ := m.get("stars").mapping("POW", "TEC")
	d := &Duels{
		Expiry: m.get("expiry").duration(time.Second, 2*time.Hour),
		Tiers:  readTiers(m.get("tiers")),
		Copies: readCopiesRule(m.get("copies")),
		Stars:  DuelStars{POW: l.readRankStars(stars.get("POW")), TEC: l.readRankStars(stars.get("TEC"))},
	}
	opponents := l.table(m.get("opponents").required(), opponentColumns)
	var ids *rowIDs
	if opponents != nil {
		ids = newRowIDs(opponents)
		d.Opponents = readOpponents(opponents, ids, d)
	}
	drops := l.readDrops(m.get("drops").required())
	if drops == nil || opponents == nil {
		return d
	}
	drops.checkOpponents(ids, opponents.file)
	for i := range d.Opponents {
		o := &d.Opponents[i]
		o.Pools = drops.poolsOf(o, opponents.atLine(ids.lines[int64(o.ID)]))
	}
	return d
}

func readTiers(v value) Tiers {
	m, _ := v.mapping("repeated_at", "dominated_at")
	tiers := Tiers{
		RepeatedAt:  m.get("repeated_at").count(0, maxAmount, 0),
		DominatedAt: m.get("dominated_at").count(0, maxAmount, 0),
	}
	if !checkTiers(m, tiers) {
		return Tiers{RepeatedAt: unknown, DominatedAt: unknown}
	}
	return tiers
}

func checkTiers(at reporter, t Tiers) bool {
	if t.DominatedAt > 0 && t.RepeatedAt >= t.DominatedAt {
		at.fault("repeated_at (%d) must be less than dominated_at (%d)", t.RepeatedAt, t.DominatedAt)
		return false
	}
	return true
}

func readCopiesRule(v value) *CopiesRule {
	m, ok := v.mapping("threshold", "divisor")
	if !ok {
		return nil
	}
	return &CopiesRule{
		Threshold: m.get("threshold").count(1, maxAmount, 3),
		Divisor:   m.get("divisor").amount(1, maxDivisor, 2),
	}
}

func (l *loader) readRankStars(v value) RankStars {
	m, _ := v.mapping("S", "A", "B", "C", "D")
	stars := func(rank string) int64 { return l.starsAmount(m.get(rank), 0) }
	return RankStars{S: stars("S"), A: stars("A"), B: stars("B"), C: stars("C"), D: stars("D")}
}

func readOpponents(t *table, ids *rowIDs, d *Duels) []Opponent {
	var opponents []Opponent
	for _, r := range t.rows {
		id := OpponentID(ids.read(r))
		r.filled("name")
		o := Opponent{ID: id, Name: r.name("name"), Tiers: Tiers{
			// Zero is refused: it could mean never, at once, or no override.
			RepeatedAt:  int(r.numberOrZero("repeated_at", 1, maxAmount)),
			DominatedAt: int(r.numberOrZero("dominated_at", 1, maxAmount)),
		}}
		checkTiers(r, d.TiersOf(&o))
		if id != unknown {
			opponents = append(opponents, o)
		}
	}
	slices.SortFunc(opponents, func(a, b Opponent) int { return cmp.Compare(a.ID, b.ID) })
	return opponents
}
