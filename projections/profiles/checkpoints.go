package profiles

import (
	"cmp"
	"math"
	"slices"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/player"
	"starledger/projections"
)

// checkpointEvery is how many of a player's results lie between two checkpoints, on average.
const checkpointEvery = 64

var checkpointsTable = projections.NewTable("profile_checkpoints",
	"player text, opponent text, position bigint, at timestamptz, profiles text", "")

// byMode has a profile for each mode with a result, and under allModes that of them all.
type byMode map[string]Profile

const allModes = ""

func (sums byMode) add(one result) {
	for _, mode := range [...]string{allModes, one.mode} {
		p := sums[mode]
		p.Player = one.player
		p.add(one)
		sums[mode] = p.shown()
	}
}

// of returns a player's profile in one mode, which they may never have played.
func (sums byMode) of(id player.ID, mode string) Profile {
	p := sums[mode]
	p.Player, p.Mode = id, mode
	return p
}

// sumsAt returns a player's profiles at a cut: against one opponent, unless that is empty. Each
// void has a checkpoint, so the results since the last checkpoint only add to it.
func sumsAt(r *projections.Reader, id, opponent player.ID, cut projections.Cut) (byMode, error) {
	sums := byMode{}
	var position int64
	var stored string
	_, err := r.One(`
		select position, profiles from profile_checkpoints
		where player = $1 and opponent = $2 and at <= $3 and position <= $4 order by position desc limit 1`,
		[]any{string(id), string(opponent), cut.At, cut.Position}, &position, &stored)
	if err := cmp.Or(err, projections.FromJSON(stored, &sums)); err != nil {
		return nil, err
	}
	for mode, p := range sums {
		if p.BestMS != nil {
			p.bestUS = new(int64(math.Round(*p.BestMS * 1000)))
			sums[mode] = p
		}
	}
	return sums, eachResult(r, id, opponent, position, cut, sums.add)
}

// checkpoint is a result of a player, or its void, that has one.
type checkpoint struct {
	player, opponent player.ID
	cut              projections.Cut
	void             bool
}

// save writes the profiles against the opponent and against all, and returns the latter.
func (k checkpoint) save(b *projections.Batch) (sums byMode) {
	b.Flush(resultsTable)
	for _, opponent := range [...]player.ID{k.opponent, ""} {
		var err error
		if k.void {
			// Streaks and bests cannot be subtracted from, so the profiles are added up anew.
			sums = byMode{}
			err = eachResult(b.Reader, k.player, opponent, 0, k.cut, sums.add)
		} else {
			sums, err = sumsAt(b.Reader, k.player, opponent, k.cut)
		}
		b.Fail(err)
		b.Add(checkpointsTable, string(k.player), string(opponent), k.cut.Position, k.cut.At, projections.ToJSON(sums))
	}
	b.Flush(checkpointsTable)
	return sums
}

// fillCheckpoints gives the first release's results theirs.
func fillCheckpoints(b *projections.Batch) {
	var due []checkpoint
	b.Fail(b.Query(`
		select r.player, r.opponent, r.at, r.position, v.at, coalesce(v.position, 0)
		from results r left join voids v on v.subject = r.match_id`, nil, func(row projections.Row) error {
		var k checkpoint
		var voidedAt *calendar.Instant
		var voidedIn int64
		err := row.Scan(&k.player, &k.opponent, &k.cut.At, &k.cut.Position, &voidedAt, &voidedIn)
		if projections.Sampled(k.cut.Position, checkpointEvery) {
			due = append(due, k)
		}
		if voidedAt != nil {
			k.cut, k.void = projections.Cut{At: *voidedAt, Position: voidedIn}, true
			due = append(due, k)
		}
		return err
	}))
	slices.SortFunc(due, func(a, b checkpoint) int { return cmp.Compare(a.cut.Position, b.cut.Position) })
	for _, k := range due {
		k.save(b)
	}
}
