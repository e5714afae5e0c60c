package rankings

import (
	"cmp"
	"slices"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/projections"
)

// blockPlayers is the size that blocks are cut to, once they are twice as large.
// A rank is then a sum over some hundreds of blocks and a count within one, where
// counting all who stand higher would take time in proportion to the rank.
const blockPlayers = 512

// boards are the seasons that a batch changes.
type boards map[boardKey]*board

// board is what a batch changes of one season.
type board struct {
	key       boardKey
	standings map[player.ID]*standingRow
	// blocks are all of them, in order. The first always starts at the empty place.
	blocks []block
	state  seasonState
	// erased is true if the batch erases one of the players.
	erased bool
}

// block counts the standings from its first place up to the next block's.
type block struct {
	first   string
	players int64
	changed bool
}

// open returns a season, whose blocks it reads the first time.
func (changed boards) open(b *projections.Batch, key boardKey) *board {
	if changed[key] == nil {
		blocks, err := projections.ReadAll(b.Reader,
			`select first_place, players from standing_blocks where ladder = $1 and season = $2 order by first_place`,
			func(row projections.Row, b *block) error { return row.Scan(&b.first, &b.players) }, key.ladder, key.season)
		b.Fail(err)
		if len(blocks) == 0 {
			blocks = []block{{}}
		}
		state, err := stateAt(b.Reader, key, projections.Present)
		b.Fail(err)
		changed[key] = &board{key: key, standings: map[player.ID]*standingRow{}, blocks: blocks, state: state}
	}
	return changed[key]
}

// standing returns a player's row, which the batch will save.
func (season *board) standing(b *projections.Batch, id player.ID) *standingRow {
	if season.standings[id] == nil {
		stored, err := standingOf(b.Reader, season.key, id)
		b.Fail(err)
		season.standings[id] = stored
	}
	return season.standings[id]
}

// move gives a standing the place of its record after a commit, and moves it between the blocks.
func (season *board) move(b *projections.Batch, c *commit.Commit, s *standingRow, t terms) {
	season.count(s.place, -1)
	s.settle(t.needed())
	season.count(s.place, +1)
	season.list(b, c, s)
}

func (season *board) count(place string, change int64) {
	if place == "" {
		return
	}
	i, exact := slices.BinarySearchFunc(season.blocks, place, func(b block, place string) int { return cmp.Compare(b.first, place) })
	if !exact {
		i--
	}
	season.blocks[i].players += change
	season.blocks[i].changed = true
}

// save writes the changed standings, and then their blocks.
func (season *board) save(b *projections.Batch) {
	season.saveStandings(b)
	for _, block := range season.blocks {
		if block.changed {
			saveBlock(b, season.key, block)
		}
	}
	if season.erased {
		season.forgetErased(b)
	}
}

// saveStandings gives a row with no place to a player who is barred, has too few matches, or whose every match was voided.
func (season *board) saveStandings(b *projections.Batch) {
	for _, s := range season.standings {
		b.Add(standingsTable, season.key.ladder, season.key.season, string(s.player), s.wins, s.losses, projections.OrNull(s.lastWin),
			s.rating.Rating, s.rating.Deviation, s.rating.Volatility, s.place, s.draws, projections.OrNull(s.ratedAt), s.barred,
			s.listed.since)
	}
	b.Flush(standingsTable)
}

// saveBlock drops a block that is empty, and cuts up one that is too large.
func saveBlock(b *projections.Batch, key boardKey, rest block) {
	if rest.players == 0 && rest.first != "" {
		b.Exec(blocksTable, `delete from standing_blocks where ladder = $1 and season = $2 and first_place = $3`,
			key.ladder, key.season, rest.first)
		return
	}
	for ; rest.players >= 2*blockPlayers; rest.players -= blockPlayers {
		b.Add(blocksTable, key.ladder, key.season, rest.first, int64(blockPlayers))
		_, err := b.One(`
			select place from standings where ladder = $1 and season = $2 and place <> '' and place >= $3
			order by place limit 1 offset $4`, []any{key.ladder, key.season, rest.first, int64(blockPlayers)}, &rest.first)
		if b.Fail(err) {
			return
		}
	}
	b.Add(blocksTable, key.ladder, key.season, rest.first, rest.players)
}
