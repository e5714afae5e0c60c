package balances

import (
	"cmp"
	"math"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/players"
)

// Movement is one change of one of a player's balances.
type Movement struct {
	Position     int64            `json:"position" doc:"The position of its commit in the log."`
	At           calendar.Instant `json:"at" doc:"When the asset moved."`
	Asset        string           `json:"asset" example:"card:35" doc:"stars, another currency's id, or card: and the card's number."`
	Amount       int64            `json:"amount" doc:"Negative when the asset left the player."`
	Balance      int64            `json:"balance" doc:"The player's balance of the asset afterwards."`
	Counterparty string           `json:"counterparty" doc:"A player's id, or a system account such as @rewards."`
	Kind         ledger.Kind      `json:"kind" example:"duel_reward" doc:"A stable code, such as trade or trade_fee. More may be added."`
	Reason       string           `json:"reason" doc:"The admin's words for a correction, and otherwise the kind."`
	Cause        string           `json:"cause" doc:"The id of the duel, draw, trade, match or the like."`
	Sender       string           `json:"sender" doc:"The id of the key that sent the command, or root."`
	Rules        int              `json:"rules" doc:"The rule-set version."`
}

// NamedCard implements ruleset.CardNamer.
func (m Movement) NamedCard() ruleset.CardID { return ParseAsset(m.Asset).Card }

// Chain starts a query with the table chain. That has the ids of up to $4 movements of the account $1,
// from its movement $2 back to the first whose id is above $3. Its first row, of depth 0, is no movement.
const Chain = `with recursive chain (id, previous, depth) as (
	select cast(0 as bigint), cast($2 as bigint), 0
	union all
	select m.id, case when m.from_account = $1 then m.from_previous else m.to_previous end, c.depth + 1
	from chain c cross join movements m where m.id = c.previous and c.previous > $3 and c.depth < cast($4 as bigint)) `

// LastMovement returns the id of a player's last movement within a cut, or 0.
func LastMovement(r *projections.Reader, id player.ID, cut projections.Cut) (last int64, err error) {
	through, err := MovementsThrough(r, cut)
	if err == nil {
		_, err = r.One(`select coalesce((select movement `+nextCheckpoint+`), last_movement) from accounts where account = $1`,
			[]any{string(id), through}, &last)
	}
	if err == nil && last > through {
		_, err = r.One(Chain+`select min(previous) from chain`, []any{string(id), last, through, int64(math.MaxInt64)}, &last)
	}
	return last, err
}

// PageStart returns the id of the player's movement from which a page of a list goes back.
func PageStart(r *projections.Reader, id player.ID, list string, paging projections.Paging) (int64, error) {
	if paging.Cursor != "" {
		return paging.Start(list)
	}
	cut := projections.Present
	if paging.Before > 0 {
		cut.Position = paging.Before - 1
	}
	return LastMovement(r, id, cut)
}

// Movements returns a page of a player's movements, newest first.
func Movements(r *projections.Reader, id player.ID, paging projections.Paging) (projections.Page[Movement], error) {
	if _, err := players.Find(r, id); err != nil {
		return projections.Page[Movement]{}, err
	}
	const list = "movements"
	start, err := PageStart(r, id, list, paging)
	if err != nil {
		return projections.Page[Movement]{}, err
	}
	page, err := projections.ReadPage(r, list, paging, `
		with recursive chain (id, depth) as (
			select cast($2 as bigint), 0
			union all
			select case when m.from_account = $1 then m.from_previous else m.to_previous end, c.depth + 1
			from chain c cross join movements m
			where m.id = c.id and $1 in (m.from_account, m.to_account) and c.depth < cast($3 as bigint))
		select `+movementColumns+`
		from chain c cross join movements m
		where m.id = c.id and $1 in (m.from_account, m.to_account) order by c.depth`,
		[]any{string(id), start, int64(paging.Limit)},
		func(row projections.Row) (int64, Movement, error) { return scanMovement(row, id) })
	if err == nil && paging.Cursor != "" && len(page.Items) == 0 {
		err = projections.ErrBadCursor
	}
	return page, err
}

const movementColumns = `m.id, m.position, m.at, m.asset, m.amount, m.from_account, m.from_balance, m.to_account, m.to_balance,
	m.kind, coalesce(m.reason, m.kind), m.cause, m.sender, m.rules`

// scanMovement reads movementColumns, as one of the two accounts sees them.
func scanMovement(row projections.Row, id player.ID) (key int64, m Movement, err error) {
	var to string
	var fromBalance int64
	err = row.Scan(&key, &m.Position, &m.At, &m.Asset, &m.Amount, &m.Counterparty, &fromBalance, &to, &m.Balance,
		&m.Kind, &m.Reason, &m.Cause, &m.Sender, &m.Rules)
	if to != string(id) {
		m.Amount = -m.Amount
		m.Balance = fromBalance
		m.Counterparty = to
	}
	return key, m, err
}

// MovementsThrough returns the id of the realm's last movement within a cut, or 0. The ids
// have no gaps and are in order of time, so it bisects them.
func MovementsThrough(r *projections.Reader, cut projections.Cut) (last int64, err error) {
	if cut == projections.Present {
		return r.Progress.Movements, nil
	}
	_, err = r.One(`
		with recursive bisection (low, high) as (
			select cast(0 as bigint), cast($1 as bigint)
			union all
			select case when m.at <= $2 and m.position <= $3 then m.id else low end,
				case when m.at <= $2 and m.position <= $3 then high else m.id - 1 end
			from bisection cross join movements m where low < high and m.id = (low + high + 1) / 2)
		select max(low) from bisection`, []any{r.Progress.Movements, cut.At, cut.Position}, &last)
	return last, err
}

// MovementsBefore returns the id of the realm's last movement before a period, or 0.
func MovementsBefore(r *projections.Reader, period projections.Period) (int64, error) {
	at, position := period.Start()
	byTime, timeErr := MovementsThrough(r, projections.Cut{At: at - 1, Position: math.MaxInt64})
	byPosition, err := MovementsThrough(r, projections.Cut{At: calendar.Last, Position: position - 1})
	return max(byTime, byPosition), cmp.Or(timeErr, err)
}
