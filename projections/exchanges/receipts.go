package exchanges

import (
	"cmp"
	"strconv"
	"strings"

	"starledger/aggregates/exchange"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/void"
	"starledger/projections"
	"starledger/projections/balances"
	"starledger/projections/players"
	"starledger/projections/voids"
)

// ExchangeReceipt is one exchange that a player made.
type ExchangeReceipt struct {
	Receipt  string           `json:"receipt" doc:"The id to void the exchange by."`
	Player   player.ID        `json:"player"`
	Exchange string           `json:"exchange" doc:"The id of the rule set's exchange."`
	Position int64            `json:"position" doc:"The position of its commit in the log."`
	At       calendar.Instant `json:"at" doc:"When it was made."`
	Times    int64            `json:"times" doc:"How often it was made at once."`
	Ref      string           `json:"ref,omitzero" doc:"The game's id of the real event, if the request had one."`
	Took     ledger.Lot       `json:"took" doc:"What the player paid, over all the times."`
	Gave     ledger.Lot       `json:"gave" doc:"What the player got, over all the times."`
	Sender   string           `json:"sender" doc:"The id of the key that sent the command, or root."`
	Rules    int              `json:"rules" doc:"The rule-set version."`
	Void     *voids.Voiding   `json:"void" doc:"Its void, or null if no admin has undone it."`
}

// movementColumns are those of a movement m, with what is known of its exchange.
const movementColumns = `m.id, m.from_account, m.to_account, m.asset, m.amount, m.cause, m.position, m.at, m.sender, m.rules,
	coalesce((select n.times from exchange_notes n where n.position = m.position), 1),
	coalesce((select n.ref from exchange_notes n where n.position = m.position), ''),
	coalesce((select v.details from voids v where v.subject = m.cause), '')`

// receiptReader makes receipts of movements, of which those of one exchange come together.
type receiptReader struct {
	receipts []ExchangeReceipt
	// lastMovements has the id of each receipt's last movement.
	lastMovements []int64
}

func (rr *receiptReader) scan(row projections.Row) error {
	var (
		id, amount    int64
		from, to      ledger.Account
		asset, voided string
		e             ExchangeReceipt
	)
	err := row.Scan(&id, &from, &to, &asset, &amount, &e.Receipt, &e.Position, &e.At, &e.Sender, &e.Rules, &e.Times, &e.Ref, &voided)
	if err != nil {
		return err
	}
	if len(rr.receipts) == 0 || rr.receipts[len(rr.receipts)-1].Position != e.Position {
		err = projections.FromJSON(voided, &e.Void)
		rr.receipts = append(rr.receipts, e)
		rr.lastMovements = append(rr.lastMovements, 0)
	}
	last := len(rr.receipts) - 1
	rr.lastMovements[last] = id
	rr.receipts[last].add(from, to, balances.ParseAsset(asset).Times(amount))
	return err
}

func (e *ExchangeReceipt) add(from, to ledger.Account, q ledger.Quantity) {
	own, system := from, to
	side := &e.Took
	if from.IsSystem() {
		own, system = to, from
		side = &e.Gave
	}
	e.Player = player.ID(own)
	e.Exchange = strings.TrimPrefix(string(system), string(ledger.OfExchange("")))
	side.Add(q)
}

// Get returns the exchange with a receipt, which names the position of its commit.
func Get(r *projections.Reader, receipt string) (ExchangeReceipt, error) {
	missing := projections.NotFound(exchange.UnknownReceipt, "no exchange has the receipt %q", receipt)
	position, err := strconv.ParseInt(strings.TrimPrefix(receipt, void.Exchange+"-"), 10, 64)
	if err != nil {
		return ExchangeReceipt{}, missing
	}
	before, beforeErr := balances.MovementsThrough(r, projections.Cut{At: calendar.Last, Position: position - 1})
	last, lastErr := balances.MovementsThrough(r, projections.Cut{At: calendar.Last, Position: position})
	var found receiptReader
	err = r.Query(`select `+movementColumns+` from movements m
		where m.id > $1 and m.id <= $2 and m.cause = $3 and m.kind = 'exchange' order by m.id`, []any{before, last, receipt}, found.scan)
	if err := cmp.Or(beforeErr, lastErr, err); err != nil || len(found.receipts) == 0 {
		return ExchangeReceipt{}, cmp.Or(err, missing)
	}
	return found.receipts[0], nil
}

// OfPlayer returns a page of a player's exchanges, newest first. It follows their
// movements back until it has met one exchange more than the page holds. From a checkpoint
// it skips to the exchange before.
func OfPlayer(r *projections.Reader, id player.ID, paging projections.Paging) (page projections.Page[ExchangeReceipt], err error) {
	const list = "receipts"
	if _, err := players.Find(r, id); err != nil {
		return page, err
	}
	start, err := balances.PageStart(r, id, list, paging)
	if err != nil {
		return page, err
	}
	var found receiptReader
	err = r.Query(`
		with recursive chain (id, previous, position, exchanges) as (
			select cast(0 as bigint), cast($2 as bigint), cast(0 as bigint), 0
			union all
			select m.id, coalesce(
					(select k.last_exchange from book_checkpoints k where k.account = $1 and k.movement = m.id and k.last_exchange < m.id),
					case when m.from_account = $1 then m.from_previous else m.to_previous end),
				m.position, c.exchanges + case when m.kind = 'exchange' and m.position <> c.position then 1 else 0 end
			from chain c cross join movements m
			where m.id = c.previous and $1 in (m.from_account, m.to_account) and c.exchanges <= cast($3 as bigint))
		select `+movementColumns+` from chain c cross join movements m
		where m.id = c.id and m.kind = 'exchange' order by m.position desc, m.id`,
		[]any{string(id), start, int64(paging.Limit)}, found.scan)
	page.Items = found.receipts[:min(len(found.receipts), paging.Limit)]
	switch {
	case len(found.receipts) > paging.Limit:
		page.NextCursor = projections.CursorAt(list, found.lastMovements[paging.Limit])
	case len(found.receipts) == 0 && paging.Cursor != "":
		err = cmp.Or(err, projections.ErrBadCursor)
	}
	return page, err
}
