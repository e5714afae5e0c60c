package projections

import (
	"context"

	"starledger/aggregates/access"
	"starledger/aggregates/books"
	"starledger/aggregates/commit"
	"starledger/aggregates/duel"
	"starledger/aggregates/player"
	"starledger/aggregates/rulebook"
	"starledger/aggregates/starter"
)

// maxBatchMovements ends a batch early when its commits move many cards each.
const maxBatchMovements = 32_768

// batch turns commits into the rows of one transaction.
type batch struct {
	tx       Tx
	progress progress
	rules    *ruleCache

	players playerRows
	books   bookRows
	duels   duelRows
	deals   []any
}

func newBatch(p *Projector, tx Tx, from progress) *batch {
	return &batch{
		tx: tx, progress: from, rules: &p.rules,
		players: playerRows{}, books: newBookRows(p.accounts, from.movements), duels: duelRows{wins: map[winsKey]winsRow{}},
	}
}

// apply writes the first commits, at least one, and returns the new progress.
func (b *batch) apply(ctx context.Context, commits []*commit.Commit) (progress, error) {
	for i, c := range commits {
		if b.books.want(c); b.books.expected >= maxBatchMovements {
			commits = commits[:i+1]
			break
		}
	}
	if err := b.books.load(ctx, b.tx); err != nil {
		return b.progress, err
	}
	for _, c := range commits {
		for _, event := range c.Events {
			if err := b.fold(ctx, c, event); err != nil {
				return b.progress, err
			}
		}
	}
	b.progress.mark, b.progress.movements = commits[len(commits)-1].Mark(), b.books.lastID
	for _, rows := range []struct {
		table  *Table
		values []any
	}{
		{playersTable, b.players.values()},
		{accountsTable, b.books.accountValues()},
		{holdingsTable, b.books.holdingValues()},
		{movementsTable, b.books.movements},
		{starterDealsTable, b.deals},
		{duelStartsTable, b.duels.starts},
		{duelEndsTable, b.duels.ends},
		{winsTable, b.duels.winsValues()},
	} {
		if len(rows.values) == 0 {
			continue
		}
		if err := b.tx.Put(ctx, rows.table, rows.values); err != nil {
			return b.progress, err
		}
	}
	return b.progress, writeProgress(ctx, b.tx, b.progress)
}

// fold gathers the rows of frequent events, and writes those of rare ones at once.
func (b *batch) fold(ctx context.Context, c *commit.Commit, event commit.Event) error {
	switch e := event.(type) {
	case *books.Moved:
		b.books.move(c, e)
	case *duel.Started:
		b.duels.start(c, e)
	case *duel.Ended:
		b.duels.end(c, e)
	case *player.Registered:
		b.players.name(c, e.Player, "")
	case *player.Named:
		b.players.name(c, e.Player, e.Name)
	case *starter.Dealt:
		b.deals = appendDeal(b.deals, c, e)
	case *rulebook.Published:
		return b.publishRules(ctx, c, e)
	case *access.KeyCreated:
		return createKey(ctx, b.tx, c, e)
	case *access.KeyRevoked:
		return revokeKey(ctx, b.tx, c, e)
	}
	return nil
}
