package features

import (
	"slices"
	"time"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ladder"
	"starledger/aggregates/match"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections/audit/replay"
)

const (
	// ratingSlack is how many of a rating's smallest units two processors may round apart.
	ratingSlack = 10
	// standingsFor outlasts any season that ends. Only the current one is compared with a server's.
	standingsFor = calendar.Duration(40 * 24 * time.Hour)
)

// Ladders works out whether a match counts, and keeps the players' records and ratings.
type Ladders struct {
	*replay.Engine
	players replay.ByPlayer[competitor]
	// changes counts the results and voids of each ladder.
	changes map[string]int64
	seasons *seasons
	// reranked counts the bans, their ends and the closed accounts, which change every ladder.
	reranked int64
}

// Handlers implements replay.Feature.
func (f *Ladders) Handlers() []replay.Handler {
	return []replay.Handler{replay.Tidy(func(p *replay.Player) {
		if c := f.players.Find(p); c != nil {
			c.pairs.tidy(f.At)
		}
	})}
}

// competitor is what is known of one player's results.
type competitor struct {
	profile   Profile
	standings []standing
	ratings   []rated
	streak    streak
	// pairs has the counted matches against each player whose id is greater.
	pairs dailyCount
}

// Record is a player's wins and losses, and on a ladder their draws.
type Record struct {
	Wins   int `json:"wins"`
	Losses int `json:"losses"`
	Draws  int `json:"draws,omitzero"`
}

// Profile is a player's matches over all time, less those that were voided.
type Profile struct {
	Matches int `json:"matches"`
	Record
}

// standing is a player's record on a ladder in one season.
type standing struct {
	ladder, season string
	opened         calendar.Instant
	Record
}

// rated is a player's rating on a ladder, in the last season of some length that they played on it.
type rated struct {
	ladder, season string
	rating         ladder.Rating
	// at is when their last rated match ended.
	at calendar.Instant
}

// streak is a player's latest results, if they were against one opponent on one address.
type streak struct {
	opponent player.ID
	address  string
	matches  int
}

// Profile returns a player's matches over all time.
func (f *Ladders) Profile(p *replay.Player) Profile { return f.players.Of(p).profile }

// Standing returns a player's record on an entry's ladder, in its season. It is empty
// while they have too few matches to be ranked, and if they are banned or closed.
func (f *Ladders) Standing(p *replay.Player, entry *ladder.Entry) Record {
	if p.Ban != nil || p.Closed != nil {
		return Record{}
	}
	record := *f.players.Of(p).standing(entry, false, f.At)
	if board := f.Version.Ladder(entry.Ladder); board != nil && record.Wins+record.Losses+record.Draws < board.MinMatches {
		return Record{}
	}
	return record
}

// Changes counts all that has changed a ladder.
func (f *Ladders) Changes(id string) int64 { return f.changes[id] + f.reranked }

func (r *Record) count(id, winner player.ID, sign int) {
	if id == winner {
		r.Wins += sign
	} else if winner != "" {
		r.Losses += sign
	}
}

// standing returns the record of an entry's season. If there is none, it opens
// one or returns a stand-in.
func (c *competitor) standing(entry *ladder.Entry, open bool, now calendar.Instant) *Record {
	if i := slices.IndexFunc(c.standings, func(s standing) bool { return s.ladder == entry.Ladder && s.season == entry.Season }); i >= 0 {
		return &c.standings[i].Record
	}
	if !open {
		return &Record{}
	}
	c.standings = slices.DeleteFunc(c.standings, func(s standing) bool { return s.opened.Add(standingsFor) < now && s.season != "all" })
	c.standings = append(c.standings, standing{ladder: entry.Ladder, season: entry.Season, opened: now})
	return &c.standings[len(c.standings)-1].Record
}

func (c *competitor) rating(entry *ladder.Entry) (rated, bool) {
	if i := slices.IndexFunc(c.ratings, func(r rated) bool { return r.ladder == entry.Ladder && r.season == entry.Season }); i >= 0 {
		return c.ratings[i], true
	}
	return rated{rating: ladder.Initial}, false
}

func (c *competitor) rate(entry *ladder.Entry, rating ladder.Rating, at calendar.Instant) {
	others := slices.DeleteFunc(c.ratings, func(r rated) bool {
		return r.ladder == entry.Ladder && ruleset.LengthOf(r.season) == ruleset.LengthOf(entry.Season)
	})
	c.ratings = append(others, rated{ladder: entry.Ladder, season: entry.Season, rating: rating, at: at})
}

// pairCount returns where, and under which name, a ladder's cap on a pair is counted.
func (f *Ladders) pairCount(ladderID string, players player.Pair) (*dailyCount, string) {
	return &f.players.Of(f.Players.Get(min(players[0], players[1]))).pairs, ladderID + "\n" + string(max(players[0], players[1]))
}

func (f *Ladders) whyNotCounted(m *openMatch, board *ruleset.Ladder, e *match.Ended) ladder.Why {
	switch {
	case e.Ending == match.Cancelled:
		return ladder.Cancelled
	case board == nil:
		return ladder.NoLadder
	case e.Winner == "" && (e.Ending != match.Played || !board.RateDraws):
		return ladder.NoWinner
	case board.QueueOnly && m.started.Challenge != "":
		return ladder.Challenged
	case board.Rating == ruleset.Glicko2 && e.Ending != match.Played:
		// However short it was, so that nobody dodges a loss.
	case e.Ending == match.Inactivity:
		return ladder.Inactivity
	case e.Turns < board.MinTurns:
		return ladder.TooFewTurns
	case e.Seconds < board.MinSeconds:
		return ladder.TooShort
	case board.RequireReplay && e.Replay == "":
		return ladder.NoReplay
	}
	if today, pair := f.pairCount(board.ID, e.Players); today.reached(pair, board.PairWinsPerDay, m.Version, f.At) {
		return ladder.PairCap
	}
	return ""
}

// enter works out a counted match's entry. A recorded rating that is within the slack stands.
func (f *Ladders) enter(m *openMatch, board *ruleset.Ladder, winner player.ID, recorded *ladder.Entry) *ladder.Entry {
	entry := &ladder.Entry{Ladder: board.ID, Season: f.Version.CurrentSeason(f.At)}
	if board.Rating != ruleset.Glicko2 {
		return entry
	}
	ratingOf := func(p *replay.Player) ladder.Rating {
		last, _ := f.players.Of(p).rating(entry)
		return last.rating.Idle(last.at, f.At, board.IdlePeriod)
	}
	for side, p := range m.Players {
		own := ratingOf(p)
		after := own.After(ladder.Game{Opponent: ratingOf(m.Players[1-side]), Won: p.ID == winner, Drawn: winner == ""})
		if recorded != nil && side < len(recorded.Ratings) && withinSlack(recorded.Ratings[side].After, after) {
			after = recorded.Ratings[side].After
		}
		entry.Ratings = append(entry.Ratings, ladder.Change{Before: own, After: after})
	}
	return entry
}

func withinSlack(said, exact ladder.Rating) bool {
	near := func(a, b int64) bool { return a >= b-ratingSlack && a <= b+ratingSlack }
	return near(said.Rating, exact.Rating) && near(said.Deviation, exact.Deviation) && near(said.Volatility, exact.Volatility)
}

// count adds a result, as a void would quote it, or with the sign -1 takes it out.
func (f *Ladders) count(e *match.Voided, sign int) {
	for side, p := range f.Players.Pair(e.Players) {
		c := f.players.Of(p)
		c.profile.Matches += sign
		c.profile.count(p.ID, e.Winner, sign)
		if e.Counted == nil {
			continue
		}
		record := c.standing(e.Counted, sign > 0, f.At)
		record.count(p.ID, e.Winner, sign)
		if e.Winner == "" {
			record.Draws += sign
		}
		switch now, thisSeason := c.rating(e.Counted); {
		case side >= len(e.Counted.Ratings):
		case sign > 0:
			c.rate(e.Counted, e.Counted.Ratings[side].After, f.At)
		case thisSeason:
			c.rate(e.Counted, now.rating.Without(e.Counted.Ratings[side]), now.at)
		}
	}
	if e.Counted != nil {
		today, pair := f.pairCount(e.Counted.Ladder, e.Players)
		today.add(pair, e.EndedAt, sign)
		f.changes[e.Counted.Ladder]++
		f.seasons.count(e, sign)
	}
}
