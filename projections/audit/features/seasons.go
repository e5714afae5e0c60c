package features

import (
	"cmp"
	"slices"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ladder"
	"starledger/aggregates/ledger"
	"starledger/aggregates/match"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/season"
	"starledger/projections/audit/replay"
)

// seasons works out each season's final standings and prizes, and that none is skipped.
type seasons struct {
	*replay.Engine
	ladders *Ladders
	open    map[season.Board]*openSeason
	// over has the last ended season of each ladder and length.
	over map[seasonSeries]string
	// owed are the prizes of the last ended season that are still to come, in order.
	owed []owedPrize
}

type seasonSeries struct {
	ladder string
	length int
}

func seriesOf(board season.Board) seasonSeries {
	return seasonSeries{ladder: board.Ladder, length: ruleset.LengthOf(board.Season)}
}

type openSeason struct {
	records map[*replay.Player]*seasonRecord
	// end is by the time zone of version.
	end     calendar.Instant
	version int
}

type seasonRecord struct {
	season.FinalStanding
	wonAt []calendar.Instant
}

type owedPrize struct {
	season.PrizePaid
	prize *ruleset.LadderPrize
}

func newSeasons(e *replay.Engine, ladders *Ladders) *seasons {
	f := &seasons{Engine: e, ladders: ladders, open: map[season.Board]*openSeason{}, over: map[seasonSeries]string{}}
	ladders.seasons = f
	return f
}

func (f *seasons) Handlers() []replay.Handler {
	return []replay.Handler{replay.Expiry(f.end), replay.Expiry(f.pay), replay.Guard(f.beforeCommand)}
}

func (f *seasons) endOf(board season.Board) calendar.Instant {
	open := f.open[board]
	if open.version != f.Version.Number {
		period, _ := f.Version.Timezone.Named(board.Season)
		open.end, open.version = period.Until, f.Version.Number
	}
	return open.end
}

func (f *seasons) close(board season.Board) {
	delete(f.open, board)
	f.over[seriesOf(board)] = max(f.over[seriesOf(board)], board.Season)
}

// closeUnannounced forgets the seasons that ended in the first format, which has no event for that.
func (f *seasons) closeUnannounced() {
	for board := range f.open {
		if f.endOf(board) <= f.At {
			f.close(board)
		}
	}
}

func (f *seasons) beforeCommand(replay.Sender) {
	if f.Summary.Format > commit.FirstFormat {
		f.needsNoneDue(f.At)
	} else if f.Format > commit.FirstFormat {
		f.closeUnannounced()
	}
}

func (f *seasons) needsNoneDue(at calendar.Instant) {
	f.needsNoneOwed()
	for board := range f.open {
		if end := f.endOf(board); end <= at {
			replay.Fail("season %s of the ladder %s was over at %s, and has not been ended", board.Season, board.Ladder, end)
		}
	}
}

func (f *seasons) needsNoneOwed() {
	if len(f.owed) > 0 {
		replay.Fail("%s has not been paid the prize of the ladder %s", f.owed[0].Player, f.owed[0].Ladder)
	}
}

// count adds a counted result to its season, or with the sign -1 takes it out.
func (f *seasons) count(e *match.Voided, sign int) {
	board := season.Board{Ladder: e.Counted.Ladder, Season: e.Counted.Season}
	if f.open[board] == nil {
		if sign < 0 || board.Season == "all" || board.Season <= f.over[seriesOf(board)] {
			return
		}
		if f.Format == commit.FirstFormat {
			f.closeUnannounced()
		}
		f.open[board] = &openSeason{records: map[*replay.Player]*seasonRecord{}}
	}
	for _, p := range f.Players.Pair(e.Players) {
		record := cmp.Or(f.open[board].records[p], &seasonRecord{})
		f.open[board].records[p] = record
		switch won := slices.Index(record.wonAt, e.EndedAt); {
		case e.Winner == "":
			record.Draws += sign
		case e.Winner != p.ID:
			record.Losses += sign
		case sign > 0:
			record.wonAt = append(record.wonAt, e.EndedAt)
		case won >= 0:
			record.wonAt = slices.Delete(record.wonAt, won, won+1)
		}
	}
}

// place is higher for a better record.
func (r *seasonRecord) place() [4]int64 {
	var lastWin calendar.Instant
	if r.Wins > 0 {
		lastWin = r.wonAt[r.Wins-1]
	}
	return [...]int64{cmp.Or(r.Rating, ladder.Initial.Rating), int64(r.Wins), -int64(r.Losses), -int64(lastWin)}
}

func (f *seasons) ranked(board season.Board, minMatches int) (ranked []*seasonRecord) {
	for p, record := range f.open[board].records {
		record.Player, record.Wins = p.ID, len(record.wonAt)
		if last, rated := f.ladders.players.Of(p).rating(&ladder.Entry{Ladder: board.Ladder, Season: board.Season}); rated {
			record.Rating = last.rating.Rating
		}
		// A ban that ran out in time may be lifted by a later commit.
		banned := p.Ban != nil && (p.Ban.Until == 0 || p.Ban.Until > f.endOf(board))
		if record.Wins+record.Losses+record.Draws >= max(1, minMatches) && !banned && p.Closed == nil {
			ranked = append(ranked, record)
		}
	}
	slices.SortFunc(ranked, func(a, b *seasonRecord) int {
		first, second := a.place(), b.place()
		return cmp.Or(slices.Compare(second[:], first[:]), cmp.Compare(a.Player, b.Player))
	})
	return ranked
}

func (f *seasons) end(e *season.Ended) {
	board := season.Board{Ladder: e.Ladder, Season: e.Season}
	f.needsNoneOwed()
	if f.Summary.Format == commit.FirstFormat || f.open[board] == nil || f.At < f.endOf(board) {
		replay.Fail("season %.64q of the ladder %.64q is not due to end", e.Season, e.Ladder)
	}
	settings := cmp.Or(f.Version.Ladder(board.Ladder), &ruleset.Ladder{})
	sameLength := ruleset.LengthOf(board.Season) == ruleset.LengthOf(f.Version.CurrentSeason(f.At))
	ranked := f.ranked(board, settings.MinMatches)
	if want := min(len(ranked), ruleset.MaxFinalRanks); len(e.Standings) != want {
		replay.Fail("it has %d final standings, but the replay gives %d", len(e.Standings), want)
	}
	for i, recorded := range e.Standings {
		due, prize := ranked[i].FinalStanding, settings.Prize(i+1)
		due.Rank, due.Prize = i+1, sameLength && prize != nil
		replay.Expect("a final standing", recorded, due)
		if due.Prize {
			paid := season.PrizePaid{Ladder: board.Ladder, Season: board.Season, Rank: due.Rank, Player: due.Player}
			f.owed = append(f.owed, owedPrize{PrizePaid: paid, prize: prize})
		}
	}
	replay.Emit(f.Commit, &season.Ended{
		Ladder: board.Ladder, Season: board.Season, EndedAt: f.endOf(board), Ranked: len(ranked), Standings: e.Standings,
	})
	f.close(board)
}

func (f *seasons) pay(e *season.PrizePaid) {
	if len(f.owed) == 0 {
		replay.Fail("no prize of a ladder is due to %s", e.Player)
	}
	due := f.owed[0]
	f.owed = f.owed[1:]
	terms := ledger.Terms{Kind: ledger.Prize, Cause: f.Numbered("ladder-prize")}
	for _, q := range replay.Goods(due.prize.Reward(), due.prize.Cards...) {
		over := q.Amount
		if f.Books.CanIssue(q) {
			over = f.Books.Pay(f.Version, ledger.Prizes, ledger.Of(due.Player), q.Asset, q.Amount, terms)
		}
		due.Paid.Add(q.Asset.Times(q.Amount - over))
		due.Withheld.Add(q.Asset.Times(over))
	}
	replay.Emit(f.Commit, &due.PrizePaid)
}
