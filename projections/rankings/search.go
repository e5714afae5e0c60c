package rankings

import (
	"cmp"
	"slices"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/fuzzy"
	"starledger/projections"
	"starledger/projections/players"
)

const (
	// maxScanned is how many standings, from the top, a search reads whole.
	maxScanned = 2000
	// maxLookedUp is how many players of the realm's own search are looked for further down.
	maxLookedUp = 200
)

// FoundStandings are the ranked players of a season whom a search found.
type FoundStandings struct {
	Items []Standing `json:"items" doc:"The closest matches first, and among those the best ranks."`
	More  bool       `json:"more" doc:"True if some may have been left out."`
}

// Search finds players by what the ladder shows of them: their name, or their id if they have
// none. It finds only those who are ranked in the season, since anyone may be allowed to ask.
func Search(r *projections.Reader, id, season, text string, limit int, now calendar.Instant) (found FoundStandings, err error) {
	typed := fuzzy.Words(text)
	if len(typed) == 0 {
		return found, projections.Invalid("q has nothing to search for")
	}
	s, err := seasonOf(r, id, season, now, projections.Present)
	if err != nil {
		return found, err
	}
	top, err := downFrom(r, s, "", projections.Paging{Limit: maxScanned})
	if err != nil {
		return found, err
	}
	candidates := top.Items
	if s.Players > maxScanned {
		lower, more, err := rankedLower(r, s, text, limit+1)
		if err != nil {
			return found, err
		}
		candidates, found.More = append(candidates, lower...), more
	}

	var byCloseness [fuzzy.NoMatch + 1][]Standing
	for _, standing := range candidates {
		closeness := fuzzy.RankOf(typed, *cmp.Or(standing.Name, new(string(standing.Player))))
		byCloseness[closeness] = append(byCloseness[closeness], standing)
	}
	matching := slices.Concat(byCloseness[:fuzzy.NoMatch]...)
	found.Items = matching[:min(limit, len(matching))]
	found.More = found.More || len(matching) > limit
	return found, nil
}

// rankedLower returns, in order of rank, some of those below the scanned standings whom the realm's
// search finds, and whether there may be more.
func rankedLower(r *projections.Reader, s LadderSeason, text string, most int) (lower []Standing, more bool, err error) {
	found, err := players.Search(r, text, maxLookedUp)
	if err != nil {
		return nil, false, err
	}
	for _, listing := range found.Items {
		own, err := standingOf(r, s.key(), listing.Player)
		if err != nil {
			return nil, false, err
		}
		if own.place == "" {
			continue
		}
		standing := Standing{SeasonRecord: own.shown(s)}
		standing.Name = listing.Name
		if standing.Rank, err = rank(r, s.key(), own.place); err != nil {
			return nil, false, err
		}
		if standing.Rank > maxScanned {
			lower = append(lower, standing)
		}
		if len(lower) == most {
			break
		}
	}
	slices.SortFunc(lower, func(a, b Standing) int { return cmp.Compare(a.Rank, b.Rank) })
	return lower, found.More || len(lower) == most, nil
}
