// Package season owns the end of a ladder's seasons: the final standings, and the
// prizes by rank. Both are deadlines, so they happen once, before any later command,
// however late the ledger comes to them.
package season

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"starledger/aggregates/ban"
	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/ladder"
	"starledger/aggregates/match"
	"starledger/aggregates/player"
	"starledger/aggregates/rulebook"
	"starledger/aggregates/ruleset"
)

// Deadlines of one instant go in the order of these names. So a season's prizes
// are all paid before another ends, and before a waiting rule set takes effect.
const (
	prizeDue  feature.Kind = "ladder-prize"
	seasonDue feature.Kind = "ladder-season"
)

// Board is one season of one ladder.
type Board struct {
	Ladder, Season string
}

func (b Board) key() string { return b.Ladder + " " + b.Season + " " }

// series names the ladder's seasons of this one's length, whose names sort by time.
func (b Board) series() string { return b.Ladder + " " + strconv.Itoa(ruleset.LengthOf(b.Season)) }

// Record is a player's counted matches on a board.
type Record struct {
	// Wins has the time of each, since the last breaks ties and any may be voided.
	Wins          []calendar.Instant
	Losses, Draws int32

	// These are copies, so that the end of a large season looks nothing up. Rating is 0
	// if there is none, and OutUntil unless the player is banned or closed.
	LastWin  calendar.Instant
	Rating   int64
	OutUntil calendar.Instant
}

// openBoard is a board with the number of its records.
type openBoard struct {
	Board
	Players int
}

// Payout is the prizes of an ended season that are still to be paid.
type Payout struct {
	Board
	Winners []FinalStanding
}

// Seasons is the feature.
type Seasons struct {
	world    *feature.World
	ladders  *ladder.Ladders
	outUntil func(player.ID) calendar.Instant

	// open has the boards that have had a match, and have not ended.
	open table.Table[string, openBoard]
	// records are keyed by a board's key and the player's id. Those of an ended board are pruned in time.
	records table.Table[string, Record]
	// over has the last ended season of each series, which a change of time zone must not open again.
	over   table.Table[string, string]
	payout table.Cell[Payout]
}

// Declare registers the feature, whose folds must follow those of matches.
func (s *Seasons) Declare(world *feature.World, ladders *ladder.Ladders, outUntil func(player.ID) calendar.Instant) feature.Declaration {
	s.world, s.ladders, s.outUntil = world, ladders, outUntil
	return feature.Declaration{
		Events: []feature.Event{
			{Topic: "seasons", ForServers: true, Fold: feature.On(s.foldEnded)},
			{Topic: "seasons", ForServers: true, Fold: feature.Checked(s.foldPaid)},
		},
		Follows: []feature.Fold{
			feature.On(s.foldMatch),
			feature.On(s.foldVoided),
			feature.On(func(e *ban.Banned) { s.keepOut(e.Player, cmp.Or(e.Until, calendar.Last)) }),
			feature.On(func(e *ban.Lifted) { s.keepOut(e.Player, 0) }),
			feature.On(func(e *player.Closed) { s.keepOut(e.Player, calendar.Last) }),
			feature.On(func(*rulebook.Published) { s.setDeadlines() }),
		},
		Tables:     []table.Saver{&s.open, &s.records, &s.over, &s.payout},
		Ends:       feature.Ends{seasonDue: s.end, prizeDue: s.pay},
		Tidy:       s.tidy,
		AfterRaise: s.afterRaise,
	}
}

// endOf returns when a board ends, by the time zone in force, or false if it never does.
func (s *Seasons) endOf(board Board) (calendar.Instant, bool) {
	period, ends := s.world.Rules().Timezone.Named(board.Season)
	return period.Until, ends
}

// setDeadlines does nothing in a log of the first format, which the ledger never raises by itself.
func (s *Seasons) setDeadlines() {
	if s.world.Format == commit.FirstFormat {
		return
	}
	for key, board := range s.open.All {
		end, _ := s.endOf(board.Board)
		s.world.Urgent.Set(seasonDue, key, end, feature.NoRules)
	}
}

// closeUnannounced forgets the seasons that ended while the log had the first format.
func (s *Seasons) closeUnannounced() {
	for _, board := range s.open.Under("") {
		if end, _ := s.endOf(board.Board); end <= s.world.At {
			s.close(board.Board)
		}
	}
}

func (s *Seasons) afterRaise() {
	s.closeUnannounced()
	s.setDeadlines()
}

func (s *Seasons) close(board Board) {
	s.open.Delete(board.key())
	last, _ := s.over.Get(board.series())
	s.over.Set(board.series(), max(last, board.Season))
	s.world.Urgent.Remove(seasonDue, board.key())
}

func (s *Seasons) tidy() {
	s.records.Prune(func(key string, _ Record) bool {
		// No player's id has a space.
		_, open := s.open.Get(key[:strings.LastIndexByte(key, ' ')+1])
		return !open
	})
}

// enter opens a board at its first match, and reports whether it is open.
func (s *Seasons) enter(board Board) bool {
	if _, open := s.open.Get(board.key()); open {
		return true
	}
	last, _ := s.over.Get(board.series())
	if _, ends := s.endOf(board); !ends || board.Season <= last {
		return false
	}
	if s.world.Format == commit.FirstFormat {
		s.closeUnannounced()
	}
	s.open.Set(board.key(), openBoard{Board: board})
	s.setDeadlines()
	return true
}

func (s *Seasons) foldMatch(e *match.Ended) {
	if e.Counted == nil {
		return
	}
	if board := (Board{Ladder: e.Counted.Ladder, Season: e.Counted.Season}); s.enter(board) {
		s.count(board, e)
	}
	s.copyRatings(e.Counted, e.Players)
}

func (s *Seasons) count(board Board, e *match.Ended) {
	for _, id := range e.Players {
		record, known := s.records.Get(board.key() + string(id))
		if !known {
			record.OutUntil = s.outUntil(id)
			open, _ := s.open.Get(board.key())
			open.Players++
			s.open.Set(board.key(), open)
		}
		switch e.Winner {
		case id:
			// A copy of the table sees a shorter slice, so appending in place is safe.
			record.Wins = append(record.Wins, s.world.At)
			record.LastWin = s.world.At
		case "":
			record.Draws++
		default:
			record.Losses++
		}
		s.records.Set(board.key()+string(id), record)
	}
}

func (s *Seasons) foldVoided(e *match.Voided) {
	if e.Counted == nil {
		return
	}
	for _, id := range e.Players {
		key := Board{Ladder: e.Counted.Ladder, Season: e.Counted.Season}.key() + string(id)
		record, open := s.records.Get(key)
		switch won := slices.Index(record.Wins, e.EndedAt); {
		case !open:
			continue
		case e.Winner == "":
			record.Draws--
		case e.Winner != id:
			record.Losses--
		case won >= 0:
			record.Wins = slices.Delete(slices.Clone(record.Wins), won, won+1)
			record.LastWin = 0
			if len(record.Wins) > 0 {
				record.LastWin = record.Wins[len(record.Wins)-1]
			}
		}
		s.records.Set(key, record)
	}
	s.copyRatings(e.Counted, e.Players)
}

// change changes a player's record on each open board that has one.
func (s *Seasons) change(id player.ID, change func(Board, *Record)) {
	for key, board := range s.open.All {
		if record, found := s.records.Get(key + string(id)); found {
			change(board.Board, &record)
			s.records.Set(key+string(id), record)
		}
	}
}

func (s *Seasons) keepOut(id player.ID, until calendar.Instant) {
	s.change(id, func(_ Board, record *Record) { record.OutUntil = until })
}

// copyRatings goes through every board, since a rating of one season replaces that of another.
func (s *Seasons) copyRatings(entry *ladder.Entry, players player.Pair) {
	for _, id := range players[:len(entry.Ratings)] {
		s.change(id, func(board Board, record *Record) {
			record.Rating = 0
			if rating, rated := s.ladders.RatingOf(id, &ladder.Entry{Ladder: board.Ladder, Season: board.Season}); rated {
				record.Rating = rating.Rating
			}
		})
	}
}

func (s *Seasons) foldEnded(e *Ended) {
	board := Board{Ladder: e.Ladder, Season: e.Season}
	s.close(board)
	winners := slices.DeleteFunc(slices.Clone(e.Standings), func(standing FinalStanding) bool { return !standing.Prize })
	if len(winners) > 0 {
		s.payout.Value = Payout{Board: board, Winners: winners}
		s.world.Urgent.Set(prizeDue, "", e.EndedAt, feature.NoRules)
	}
}

func (s *Seasons) foldPaid(e *PrizePaid) error {
	payout := &s.payout.Value
	if len(payout.Winners) == 0 || payout.Winners[0].Player != e.Player {
		return fmt.Errorf("%s is paid a ladder's prize that is not due", e.Player)
	}
	payout.Winners = payout.Winners[1:]
	if len(payout.Winners) == 0 {
		*payout = Payout{}
		s.world.Urgent.Remove(prizeDue, "")
	}
	return nil
}
