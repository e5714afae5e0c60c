package balances

import (
	_ "embed"
	"maps"
	"slices"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/projections"
)

// checkpointEvery is how many of a player's movements lie between two checkpoints of
// their book, on average. A read of their past goes through about as many.
const checkpointEvery = 512

//go:embed checkpoints.sql
var checkpointsSchema string

var checkpointsTable = projections.NewTable("book_checkpoints",
	"account text, movement bigint, held_until timestamptz, last_exchange bigint, book text", "")

// nextCheckpoint ends a query for the first checkpoint of the account $1 at or after the movement $2.
const nextCheckpoint = `from book_checkpoints where account = $1 and movement >= $2 order by movement limit 1`

// checkpoint is one that is still to be written.
type checkpoint struct{ movement, lastExchange int64 }

// dueCheckpoints are each player's, oldest first.
type dueCheckpoints map[player.ID][]checkpoint

func (due dueCheckpoints) add(account ledger.Account, k checkpoint) {
	if !account.IsSystem() {
		due[player.ID(account)] = append(due[player.ID(account)], k)
	}
}

// saveCheckpoints works back to each from the present, which the tables of cards and movements must have.
func saveCheckpoints(b *projections.Batch, id player.ID, account accountRow, due []checkpoint) {
	then, err := presentBook(b.Reader, id, account)
	if b.Fail(err) {
		return
	}
	for _, k := range slices.Backward(due) {
		var heldUntil calendar.Instant
		_, err := b.One(`select until from holds where account = $1 and movement <= $2 order by until desc limit 1`,
			[]any{string(id), k.movement}, &heldUntil)
		if b.Fail(err) || b.Fail(then.rewind(b.Reader, id, k.movement)) {
			return
		}
		b.Add(checkpointsTable, string(id), k.movement, projections.OrNull(heldUntil), k.lastExchange, projections.ToJSON(then))
	}
}

// fillCheckpoints gives the first release's movements theirs. It had no exchanges.
func fillCheckpoints(b *projections.Batch) {
	due := dueCheckpoints{}
	for id := int64(1); id <= b.Progress.Movements; id++ {
		if !projections.Sampled(id, checkpointEvery) {
			continue
		}
		var from, to ledger.Account
		_, err := b.One(`select from_account, to_account from movements where id = $1`, []any{id}, &from, &to)
		if b.Fail(err) {
			return
		}
		due.add(from, checkpoint{movement: id})
		due.add(to, checkpoint{movement: id})
	}
	for _, id := range slices.Sorted(maps.Keys(due)) {
		account, err := storedAccount(b.Reader, id)
		if b.Fail(err) {
			return
		}
		saveCheckpoints(b, id, account, due[id])
		b.Flush(checkpointsTable)
	}
}
