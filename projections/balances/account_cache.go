package balances

import (
	"errors"
	"maps"
	"slices"

	"starledger/aggregates/kernel/table"
	"starledger/aggregates/ledger"
	"starledger/projections"
)

const (
	// maxCachedAccounts bounds the accounts that are remembered between batches. Each
	// takes about 12 bytes more than its id, and as many again for each of its own currencies.
	maxCachedAccounts = 2_000_000
	// accountsPerFlush keeps the work between two statements short when all accounts are written.
	accountsPerFlush = 32_768
)

// accountCache spares a batch from reading back the rows of active accounts, and a rebuild from writing them again and again.
type accountCache struct {
	rows table.Packed[ledger.Account, accountRow]
	// now is what rows is true of.
	now cacheState
	// changed are the last batch's rows, and next is what they lead to. Its transaction may have
	// failed, so they join rows only once the next batch finds the tables there.
	changed map[ledger.Account]*accountRow
	next    cacheState
}

type cacheState struct {
	tables projections.Progress
	// written is the id of the last movement that the table accounts reflects.
	written int64
}

func (s cacheState) hasDeferred() bool { return s.written < s.tables.Movements }

// advance makes the cache true of the tables as a batch finds them.
func (c *accountCache) advance(tables projections.Progress) error {
	if c.next.tables == tables {
		for id, row := range c.changed {
			c.rows.Set(id, *row)
		}
		c.now = c.next
	}
	c.changed, c.next = nil, c.now
	if c.now.tables == tables && c.rows.Len() <= maxCachedAccounts {
		return nil
	}
	if c.now.hasDeferred() {
		return errors.New("the tables have changed under accounts that were not yet written")
	}
	*c = accountCache{now: cacheState{tables: tables, written: tables.Movements}}
	return nil
}

// get returns a row that the caller may change.
func (c *accountCache) get(id ledger.Account) (accountRow, bool) {
	row, cached := c.rows.Get(id)
	row.currencies = slices.Clone(row.currencies)
	return row, cached
}

// save takes a batch's rows, and writes them with all that were deferred, unless they can wait too.
// It goes in order of key, which visits each of the store's pages once.
func (c *accountCache) save(b *projections.Batch, changed map[ledger.Account]*accountRow) {
	c.changed = changed
	c.next = cacheState{tables: b.Next, written: c.now.written}
	if b.MayDefer && c.rows.Len()+len(changed) <= maxCachedAccounts {
		return
	}
	c.next.written = b.Next.Movements
	if c.now.hasDeferred() {
		c.writeDeferred(b)
	}
	b.Reserve(accountsTable, len(changed))
	for _, id := range slices.Sorted(maps.Keys(changed)) {
		addAccount(b, id, changed[id])
	}
}

func (c *accountCache) writeDeferred(b *projections.Batch) {
	count := 0
	for id, row := range c.rows.From("") {
		if row.lastMovement <= c.now.written || c.changed[id] != nil {
			continue
		}
		addAccount(b, id, &row)
		count++
		if count%accountsPerFlush == 0 {
			b.Flush(accountsTable)
			b.Flush(wideAccountsTable)
		}
	}
}

func addAccount(b *projections.Batch, id ledger.Account, row *accountRow) {
	if len(row.currencies) == 0 && row.lastExchange == 0 {
		b.Add(accountsTable, string(id), row.stars, row.lastMovement)
	} else {
		b.Add(wideAccountsTable, string(id), row.stars, row.lastMovement, projections.OrNull(row.lastExchange), row.currenciesJSON())
	}
}
