package players

import (
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/merge"
	"starledger/aggregates/player"
	"starledger/projections"
)

var mergesTable = projections.NewTable("merges",
	"position bigint, at timestamptz, from_player text, into_player text, since timestamptz, welcome_pack boolean", "")

func foldCarried(b *projections.Batch, c *commit.Commit, e *merge.Carried) {
	b.Add(mergesTable, c.Position, c.At, string(e.From), string(e.Into), e.Since, e.WelcomePack)
	if e.StarterDeck {
		stopWaiting(b, c, e.Into)
	}
}

// Heir returns the id that has a player's account in one of a batch's commits, which is their own unless it was merged.
func Heir(b *projections.Batch, c *commit.Commit, id player.ID) player.ID {
	for {
		merged, err := b.One(`select merged_into from closures where player = $1 and merged_into is not null and position <= $2`,
			[]any{string(id), c.Position}, &id)
		if b.Fail(err) || !merged {
			return id
		}
	}
}

// Family returns a player's id, and then every id that had been merged into it by a cut.
func Family(r *projections.Reader, id player.ID, cut projections.Cut) ([]player.ID, error) {
	family := []player.ID{id}
	for i := 0; i < len(family); i++ {
		old, err := projections.ReadAll(r, `select from_player from merges where into_player = $1 and at <= $2 and position <= $3`,
			func(row projections.Row, id *player.ID) error { return row.Scan(id) }, string(family[i]), cut.At, cut.Position)
		if err != nil {
			return nil, err
		}
		family = append(family, old...)
	}
	return family, nil
}

// HadWelcomePack reports whether a player had the welcome pack before an import, or under an id that was merged into theirs.
func HadWelcomePack(r *projections.Reader, id player.ID) (bool, error) {
	return r.One(`
		select 1 from imports where player = $1 and welcome_opened
		union all
		select 1 from merges where into_player = $1 and welcome_pack limit 1`, []any{string(id)}, new(int))
}

// MergeRecord is the merge of an old id into a new one.
type MergeRecord struct {
	From     player.ID        `json:"from" doc:"The old id."`
	Into     player.ID        `json:"into" doc:"The id that it was merged into."`
	At       calendar.Instant `json:"at" doc:"When the two were merged."`
	Position int64            `json:"position" doc:"The position of its commit in the log."`
	Sender   string           `json:"sender" doc:"The id of the key that merged them, or root."`
	Reason   string           `json:"reason" doc:"Why, in the staff member's words."`
}

// Merges returns a page of the merges that name a player on either side, newest first.
func Merges(r *projections.Reader, id player.ID, paging projections.Paging) (projections.Page[MergeRecord], error) {
	return History(r, id, "merges", paging, `
		select player, merged_into, at, position, sender, reason from closures
		where player in (select from_player from merges where into_player = $3 union all select $3)
			and merged_into is not null and position <= $1
		order by position desc limit $2`,
		func(row projections.Row) (position int64, m MergeRecord, err error) {
			err = row.Scan(&m.From, &m.Into, &m.At, &m.Position, &m.Sender, &m.Reason)
			return m.Position, m, err
		})
}
