// Package balances is the view of what each account owns, and of every movement that led there.
package balances

import (
	"cmp"
	_ "embed"
	"maps"
	"slices"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections"
)

//go:embed schema.sql
var schema string

//go:embed schema_2.sql
var schema2 string

// View declares the tables and their fold.
var View = projections.View{
	Migrations: projections.Migrations{1: schema, 2: schema2 + checkpointsSchema},
	Fills:      map[int]func(*projections.Batch){2: fillCheckpoints},
	Fold:       fold,
}

// movementsPerFlush lets the store write some movements while the next are worked out.
const movementsPerFlush = 4096

const holdingColumns = "account text, card bigint, copies bigint, bound bigint"

var (
	accountsTable = projections.NewTable("accounts", "account text, stars bigint, last_movement bigint",
		"on conflict (account) do update set stars = excluded.stars, last_movement = excluded.last_movement")
	// wideAccountsTable is the same table, for the rows that need the further columns.
	wideAccountsTable = projections.NewTable("accounts",
		"account text, stars bigint, last_movement bigint, last_exchange bigint, currencies text",
		accountsTable.OnConflict+", last_exchange = excluded.last_exchange, currencies = excluded.currencies")
	// Rows that are known to be new need no check, and the stores take them much faster.
	newHoldingsTable = projections.NewTable("holdings", holdingColumns, "")
	holdingsTable    = projections.NewTable("holdings", holdingColumns,
		"on conflict (account, card) do update set copies = excluded.copies, bound = excluded.bound")
	movementsTable = projections.NewTable("movements", `id bigint, position bigint, at timestamptz, asset text, amount bigint,
		from_account text, from_balance bigint, from_previous bigint, to_account text, to_balance bigint, to_previous bigint,
		kind text, cause text, reason text, sender text, rules bigint`, "")

	holdsTable = projections.NewTable("holds", `
		account text, until timestamptz, movement bigint, card bigint, copies bigint`, "")
	boundMovesTable = projections.NewTable("bound_moves", "account text, movement bigint, card bigint, copies bigint", "")

	// SQLite keeps the order of a cross join, and so uses the primary key.
	accountLookup = projections.NewLookup(`with wanted (account) as (values %s)
		select `+accountColumns+` from wanted w cross join accounts a where a.account = w.account`, projections.Text)
	holdingLookup = projections.NewLookup(`with wanted (account, card) as (values %s)
		select h.account, h.card, h.copies, h.bound from wanted w cross join holdings h
		where h.account = w.account and h.card = w.card`, projections.Text, projections.Bigint)
)

// holdingRow is an account's copies of one card, of which some may be bound.
type holdingRow struct {
	copies int64
	bound  int64
	// stored is true if the table has the row.
	stored bool
}

type holdingKey struct {
	account ledger.Account
	card    ruleset.CardID
}

// books are the balances that a batch changes.
type books struct {
	*projections.Batch
	cache    *accountCache
	accounts map[ledger.Account]*accountRow
	holdings map[holdingKey]*holdingRow
	due      dueCheckpoints
	// fresh accounts are opened in this batch, so the store has nothing on them.
	fresh map[ledger.Account]bool
	// The keys of the rows to load, end to end.
	missingAccounts []any
	missingHoldings []any
}

func fold(into *projections.Batch) {
	b := &books{
		Batch:    into,
		cache:    projections.Memory[accountCache](into.Reader),
		accounts: map[ledger.Account]*accountRow{},
		holdings: map[holdingKey]*holdingRow{},
		due:      dueCheckpoints{},
		fresh:    map[ledger.Account]bool{},
	}
	if b.Fail(b.cache.advance(b.Progress)) || b.Fail(b.load()) {
		return
	}
	for c, p := range b.Postings() {
		b.post(c, p)
		if b.Next.Movements%movementsPerFlush == 0 {
			b.Flush(movementsTable)
			b.Reserve(movementsTable, movementsPerFlush)
		}
	}
	b.Flush(movementsTable)
	b.saveHoldings()
	b.cache.save(b.Batch, b.accounts)
	b.saveDue()
}

// want notes the rows that hold an account's balance of an asset. Those that it sees
// for the first time, and that are not in memory, are left for load to fill.
func (b *books) want(id ledger.Account, asset ledger.Asset) {
	if b.accounts[id] == nil {
		row, cached := b.cache.get(id)
		b.accounts[id] = &row
		if !cached && !b.fresh[id] {
			b.missingAccounts = append(b.missingAccounts, string(id))
		}
	}
	key := holdingKey{id, asset.Card}
	if asset.IsCard() && b.holdings[key] == nil {
		b.holdings[key] = &holdingRow{}
		if !b.fresh[id] {
			b.missingHoldings = append(b.missingHoldings, string(id), int64(asset.Card))
		}
	}
}

// load reads the balances that the batch changes, unless they are in memory.
func (b *books) load() error {
	for _, event := range b.Events() {
		if e, ok := event.(*player.Registered); ok {
			b.fresh[ledger.Of(e.Player)] = true
		}
	}
	count := 0
	for _, p := range b.Postings() {
		b.want(p.From, p.Asset)
		b.want(p.To, p.Asset)
		count++
	}
	b.Reserve(movementsTable, min(count, movementsPerFlush))
	err := accountLookup.Run(b.Reader, b.missingAccounts, func(row projections.Row) error {
		account, found, err := scanAccount(row)
		if err != nil {
			return err
		}
		*b.accounts[account] = found
		return nil
	})
	if err != nil {
		return err
	}
	return holdingLookup.Run(b.Reader, b.missingHoldings, func(row projections.Row) error {
		var key holdingKey
		found := holdingRow{stored: true}
		if err := row.Scan(&key.account, &key.card, &found.copies, &found.bound); err != nil {
			return err
		}
		*b.holdings[key] = found
		return nil
	})
}

// post adds a movement, and links it to the last one of each of its accounts.
func (b *books) post(c *commit.Commit, p *ledger.Posting) {
	b.Next.Movements++
	id := b.Next.Movements
	from, to := b.accounts[p.From], b.accounts[p.To]
	var fromBalance, toBalance int64
	if p.Asset.IsCard() {
		fromBalance = b.moveCopies(c, p, p.From, p.EndsHold)
		toBalance = b.moveCopies(c, p, p.To, p.HeldUntil)
	} else {
		fromBalance = from.add(p.Asset, -p.Amount)
		toBalance = to.add(p.Asset, p.Amount)
	}
	b.Add(movementsTable, id, c.Position, c.At, AssetName(p.Asset), p.Amount,
		string(p.From), fromBalance, from.lastMovement, string(p.To), toBalance, to.lastMovement,
		string(p.Kind), p.Cause, projections.OrNull(p.Reason), c.Sender, int64(c.Rules))
	from.lastMovement, to.lastMovement = id, id
	if p.Kind == ledger.Exchange {
		from.lastExchange, to.lastExchange = id, id
	}
	if projections.Sampled(id, checkpointEvery) {
		b.due.add(p.From, checkpoint{movement: id, lastExchange: from.lastExchange})
		b.due.add(p.To, checkpoint{movement: id, lastExchange: to.lastExchange})
	}
}

// moveCopies changes one side's copies of a card, and returns how many it then has.
// It records which of those that moved are bound, or under a hold.
func (b *books) moveCopies(c *commit.Commit, p *ledger.Posting, account ledger.Account, heldUntil calendar.Instant) int64 {
	holding := b.holdings[holdingKey{account, p.Asset.Card}]
	holding.copies += p.Change(account)
	if heldUntil != 0 {
		b.Add(holdsTable, string(account), heldUntil, b.Next.Movements, int64(p.Asset.Card), p.Change(account))
	}
	if !p.Bound {
		return holding.copies
	}
	holding.bound += p.Change(account)
	// No past of a player lies before the copies that came with the account.
	_, opensAccount := c.Events[0].(*player.Registered)
	if !account.IsSystem() && !opensAccount {
		b.Add(boundMovesTable, string(account), b.Next.Movements, int64(p.Asset.Card), p.Change(account))
	}
	return holding.copies
}

// saveHoldings writes in order of key, which visits each of the store's pages once.
func (b *books) saveHoldings() {
	byKey := func(a, b holdingKey) int {
		return cmp.Or(cmp.Compare(a.account, b.account), cmp.Compare(a.card, b.card))
	}
	for _, key := range slices.SortedFunc(maps.Keys(b.holdings), byKey) {
		row := b.holdings[key]
		table := newHoldingsTable
		if row.stored {
			table = holdingsTable
		}
		b.Add(table, string(key.account), int64(key.card), row.copies, row.bound)
	}
	b.Flush(newHoldingsTable)
	b.Flush(holdingsTable)
}

func (b *books) saveDue() {
	b.Flush(holdsTable)
	b.Flush(boundMovesTable)
	for _, id := range slices.Sorted(maps.Keys(b.due)) {
		saveCheckpoints(b.Batch, id, *b.accounts[ledger.Of(id)], b.due[id])
	}
}
