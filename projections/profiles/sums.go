package profiles

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"starledger/aggregates/match"
	"starledger/aggregates/player"
	"starledger/projections"
	"starledger/projections/players"
	"starledger/projections/rules"
)

// Scope narrows the results that are added up. What is empty leaves none out.
type Scope struct {
	Opponent player.ID
	// Modes are ids, with commas between them.
	Modes string
}

// eachResult visits a player's results after a position as they were at a cut, oldest first: against
// one opponent, unless that is empty.
func eachResult(r *projections.Reader, id, opponent player.ID, after int64, cut projections.Cut, visit func(result)) error {
	against := ""
	if opponent != "" {
		// SQLite uses the index by opponent only for a query that needs nothing else.
		against = `and position in (select position from results where player = $1 and opponent = $2 and position <= $4 and position > $5)`
	}
	return r.Query(`
		select (select m.mode from matches m where m.id = match_id), outcome, rounds_won, rounds_lost, pops, best_us from results
		where player = $1 and at <= $3 and position <= $4 and position > $5 `+against+`
			and (voided_position is null or voided_position > $4 or exists (select 1 from voids v where v.subject = match_id and v.at > $3))
		order by position`,
		[]any{string(id), string(opponent), cut.At, cut.Position, after}, func(row projections.Row) error {
			one := result{player: id}
			err := row.Scan(&one.mode, &one.outcome, &one.roundsWon, &one.roundsLost, &one.pops, &one.bestUS)
			visit(one)
			return err
		})
}

// sumResults adds up a player's results at a cut.
func sumResults(r *projections.Reader, id player.ID, scope Scope, cut projections.Cut) (Profile, error) {
	modes := strings.Split(scope.Modes, ",")
	if len(modes) == 1 {
		sums, err := sumsAt(r, id, scope.Opponent, cut)
		return sums.of(id, scope.Modes), err
	}
	// The streaks of several modes together do not follow from those of each.
	p := Profile{Player: id, Mode: scope.Modes}
	err := eachResult(r, id, scope.Opponent, 0, cut, func(one result) {
		if slices.Contains(modes, one.mode) {
			p.add(one)
		}
	})
	return p, err
}

// check refuses an unknown opponent, and a mode that neither the rule set nor the player's history has.
func (s Scope) check(r *projections.Reader, id player.ID) error {
	if s.Opponent != "" {
		if _, err := players.Find(r, s.Opponent); err != nil {
			return err
		}
	}
	if s.Modes == "" {
		return nil
	}
	current, err := rules.Current(r)
	if err != nil {
		return err
	}
	for mode := range strings.SplitSeq(s.Modes, ",") {
		if settings := current.Rules.Matches; mode != "" && settings != nil && settings.Mode(mode) != nil {
			continue
		}
		played, err := r.One(`
			select 1 from results r cross join matches m where r.player = $1 and m.id = r.match_id and m.mode = $2 limit 1`,
			[]any{string(id), mode}, new(int))
		if !played {
			return cmp.Or(err, projections.NotFound(match.UnknownMode, "the rule set has no mode %q, and %s never played one", mode, id))
		}
	}
	return nil
}

// At returns a player's profile as it was at a cut. Only the present one over all
// matches is stored; any other is added up from a checkpoint and the results since.
func At(r *projections.Reader, id player.ID, scope Scope, cut projections.Cut) (p Profile, err error) {
	_, missing := players.FindAt(r, id, cut)
	if err := cmp.Or(missing, scope.check(r, id)); err != nil {
		return p, err
	}
	if cut == projections.Present && scope == (Scope{}) {
		p, err = storedProfile(r, id)
	} else {
		p, err = sumResults(r, id, scope, cut)
	}
	return p.shown(), err
}

// ModeProfiles are a player's profiles, each of one mode.
type ModeProfiles struct {
	Items []Profile `json:"items" doc:"One for each mode in which the player has a result, in order of id."`
}

// ByMode returns a player's profiles as they were at a cut.
func ByMode(r *projections.Reader, id player.ID, cut projections.Cut) (list ModeProfiles, err error) {
	_, missing := players.FindAt(r, id, cut)
	sums, err := sumsAt(r, id, "", cut)
	delete(sums, allModes)
	for _, mode := range slices.Sorted(maps.Keys(sums)) {
		list.Items = append(list.Items, sums.of(id, mode))
	}
	return list, cmp.Or(missing, err)
}
