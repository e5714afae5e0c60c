// Package seasons is the view of the ladders' ended seasons: their final standings, and the prizes paid.
package seasons

import (
	"cmp"
	_ "embed"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ladder"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/season"
	"starledger/projections"
)

// NotEnded is the code for a season that has no final standings.
const NotEnded commit.Code = "season_not_ended"

//go:embed schema_2.sql
var schema2 string

// View declares the tables and their fold.
var View = projections.View{Migrations: projections.Migrations{2: schema2}, Fold: fold}

var (
	endsTable      = projections.NewTable("season_ends", "ladder text, season text, position bigint, ended_at timestamptz, ranked bigint", "")
	standingsTable = projections.NewTable("final_standings",
		"ladder text, season text, final_rank bigint, player text, wins bigint, losses bigint, draws bigint, rating_milli bigint", "")
)

func fold(b *projections.Batch) {
	for c, event := range b.Events() {
		switch e := event.(type) {
		case *season.Ended:
			b.Add(endsTable, e.Ladder, e.Season, c.Position, e.EndedAt, int64(e.Ranked))
			for _, s := range e.Standings {
				b.Add(standingsTable, e.Ladder, e.Season, int64(s.Rank), string(s.Player), int64(s.Wins), int64(s.Losses), int64(s.Draws), s.Rating)
			}
		case *season.PrizePaid:
			b.Exec(standingsTable, `update final_standings set prize = $1 where ladder = $2 and season = $3 and final_rank = $4`,
				projections.ToJSON(e.Paid), e.Ladder, e.Season, int64(e.Rank))
		}
	}
}

// EndedSeason is a season as it ended. Later voids and bans do not change it.
type EndedSeason struct {
	Ladder   string           `json:"ladder" doc:"The ladder's id."`
	Season   string           `json:"season" example:"2027-01" doc:"A month, or a week such as 2027-W03."`
	EndedAt  calendar.Instant `json:"ended_at" doc:"When it ended."`
	Position int64            `json:"position" doc:"The position of the commit that ended it."`
	Ranked   int64            `json:"ranked" doc:"How many players were ranked."`
	Items    []FinalPlace     `json:"items" doc:"The first 1,000 of them, best first."`
}

// FinalPlace is one player's row of an ended season.
type FinalPlace struct {
	Rank   int64       `json:"rank" doc:"The place on the ladder, from 1."`
	Player player.ID   `json:"player"`
	Name   *string     `json:"name" doc:"The display name now, or null if there is none."`
	Wins   int64       `json:"wins" doc:"The season's counted matches that the player won."`
	Losses int64       `json:"losses" doc:"Those that they lost."`
	Draws  int64       `json:"draws,omitzero" doc:"The draws that were rated. Absent for none."`
	Rating float64     `json:"rating,omitzero" doc:"The Glicko-2 rating. Absent if there is none."`
	Prize  *ledger.Lot `json:"prize,omitzero" doc:"What the player was paid for the rank. Absent if it has no prize."`
}

// Get returns an ended season.
func Get(r *projections.Reader, ladderID, name string) (EndedSeason, error) {
	s := EndedSeason{Ladder: ladderID, Season: name}
	found, err := r.One(`select ended_at, position, ranked from season_ends where ladder = $1 and season = $2`,
		[]any{ladderID, name}, &s.EndedAt, &s.Position, &s.Ranked)
	if !found {
		return s, cmp.Or(err, projections.NotFound(NotEnded, "the ladder %q has no final standings of the season %q", ladderID, name))
	}
	s.Items, err = projections.ReadAll(r, `
		select f.final_rank, f.player, (select p.name from players p where p.player = f.player),
			f.wins, f.losses, f.draws, f.rating_milli, coalesce(f.prize, '')
		from final_standings f where f.ladder = $1 and f.season = $2 order by f.final_rank`, scanPlace, ladderID, name)
	return s, err
}

func scanPlace(row projections.Row, p *FinalPlace) error {
	var rating int64
	var prize string
	if err := row.Scan(&p.Rank, &p.Player, &p.Name, &p.Wins, &p.Losses, &p.Draws, &rating, &prize); err != nil {
		return err
	}
	p.Rating = ladder.Points(rating)
	return projections.FromJSON(prize, &p.Prize)
}
