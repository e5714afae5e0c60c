package season

import (
	"cmp"
	"slices"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ladder"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

// contender is a ranked player.
type contender struct {
	id player.ID
	Record
}

// compare orders players as the ladder's page does.
func compare(a, b contender) int {
	if order := compareRecords(&a.Record, &b.Record); order != 0 {
		return order
	}
	return cmp.Compare(a.id, b.id)
}

func compareRecords(a, b *Record) int {
	switch {
	case a.rating() != b.rating():
		return cmp.Compare(b.rating(), a.rating())
	case len(a.Wins) != len(b.Wins):
		return cmp.Compare(len(b.Wins), len(a.Wins))
	case a.Losses != b.Losses:
		return cmp.Compare(a.Losses, b.Losses)
	default:
		return cmp.Compare(a.LastWin, b.LastWin)
	}
}

func (r *Record) rating() int64 {
	if r.Rating == 0 {
		return ladder.Initial.Rating
	}
	return r.Rating
}

// leaders returns the first of a board's players in order, and how many are ranked: those who
// have enough matches, and are neither banned nor closed at its end. Commands wait meanwhile, so
// it goes through the records once, and follows no pointer from them.
func (s *Seasons) leaders(board openBoard, minMatches int, end calendar.Instant) (best []contender, ranked int) {
	prefix, left := board.key(), board.Players
	// bar is the record to beat, once there are enough. Ids come in order, so an equal one loses.
	var bar *Record
	for key, record := range s.records.From(prefix) {
		if left == 0 {
			break
		}
		left--
		if len(record.Wins)+int(record.Losses+record.Draws) < max(1, minMatches) || record.OutUntil > end {
			continue
		}
		ranked++
		if bar != nil && compareRecords(&record, bar) >= 0 {
			continue
		}
		best = append(best, contender{id: player.ID(key[len(prefix):]), Record: record})
		if len(best) == 2*ruleset.MaxFinalRanks {
			best = firstRanks(best)
			bar = new(best[len(best)-1].Record)
		}
	}
	return firstRanks(best), ranked
}

func firstRanks(all []contender) []contender {
	slices.SortFunc(all, compare)
	return all[:min(len(all), ruleset.MaxFinalRanks)]
}
