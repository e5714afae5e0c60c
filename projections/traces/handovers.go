package traces

import (
	"cmp"
	"slices"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/balances"
)

// Handover is a currency or copies of a card that went from one player to another. A
// wager is one, from its loser to its winner, although it passed through escrow.
type Handover struct {
	Position int64            `json:"position" doc:"The position of its commit in the log."`
	At       calendar.Instant `json:"at" doc:"When it changed hands."`
	From     player.ID        `json:"from" doc:"The player who gave it, or lost it in a wager."`
	To       player.ID        `json:"to" doc:"The player who got it."`
	Asset    string           `json:"asset" example:"card:35" doc:"A currency's id, or card: and a card's number."`
	Amount   int64            `json:"amount" doc:"Copies of a card, or the smallest unit of a currency."`
	Kind     ledger.Kind      `json:"kind" doc:"trade, winnings, transfer, payment, merge or void; or removal, for what was taken back."`
	Cause    string           `json:"cause" doc:"The id of the trade, match, payment, merge or correction."`
}

// NamedCard implements ruleset.CardNamer.
func (h Handover) NamedCard() ruleset.CardID { return balances.ParseAsset(h.Asset).Card }

func (h Handover) pair() player.Pair { return player.Pair{min(h.From, h.To), max(h.From, h.To)} }

// isTakenBack reports whether it went to a system account, and so out of play.
func (h Handover) isTakenBack() bool { return ledger.Of(h.To).IsSystem() }

func scanHandover(row projections.Row, h *Handover) error {
	return row.Scan(&h.Position, &h.At, &h.From, &h.To, &h.Asset, &h.Amount, &h.Kind, &h.Cause)
}

// For a movement m: whether it hands something to a player, and its columns if so.
const (
	isHandover = `m.to_account not like '@%' and (m.from_account not like '@%' or m.kind = 'winnings')`

	// Any other void takes back goods of its own, rather than the traced ones. $5 is the traced duel.
	isTakingBack = `m.to_account like '@%' and (m.kind = 'removal' or m.kind = 'void' and m.cause = $5)`

	handoverColumns = `m.position, m.at,
		case m.kind when 'winnings'
		then (select case g.winner when g.player_a then g.player_b else g.player_a end from matches g where g.id = m.cause)
		else m.from_account end,
		m.to_account, m.asset, m.amount, m.kind, m.cause`
)

// handoversOf returns what a player gave and got in a query's period, and what was taken back,
// oldest first. It reads up to most movements, back from the period's end, and says how many.
func handoversOf(r *projections.Reader, id player.ID, q Query, most int) (found []Handover, read int, err error) {
	last, lastErr := balances.LastMovement(r, id, q.End())
	before, err := balances.MovementsBefore(r, q.Period)
	if err := cmp.Or(lastErr, err); err != nil {
		return nil, 0, err
	}
	args := []any{string(id), last, before, int64(most)}
	if _, err := r.One(balances.Chain+`select count(*) - 1 from chain`, args, &read); err != nil {
		return nil, 0, err
	}
	// A loser's own movements end with the stake. Their next result is that match's.
	found, err = projections.ReadAll(r, balances.Chain+`
		select `+handoverColumns+` from chain c cross join movements m where m.id = c.id and (`+isHandover+` or `+isTakingBack+`)
		union all
		select (select min(s.position) from results s where s.player = $1 and s.position > m.position),
			g.ended_at, m.from_account, g.winner, m.asset, m.amount, cast('winnings' as text), m.cause
		from chain c cross join movements m cross join matches g
		where m.id = c.id and m.kind = 'stake' and g.id = m.cause and g.winner <> $1`,
		scanHandover, append(args, q.Duel)...)
	end := q.End()
	found = slices.DeleteFunc(found, func(h Handover) bool { return !end.Includes(h.At, h.Position) })
	slices.SortFunc(found, func(a, b Handover) int {
		return cmp.Or(cmp.Compare(a.Position, b.Position), cmp.Compare(a.From, b.From), cmp.Compare(a.Asset, b.Asset))
	})
	return found, read, err
}

// eachHandover visits all handovers of a period, oldest first. If the period has
// too many movements it leaves out the first, and returns the position that it starts at.
func eachHandover(r *projections.Reader, period projections.Period, visit func(Handover)) (startsAt *int64, err error) {
	before, beforeErr := balances.MovementsBefore(r, period)
	last, err := balances.MovementsThrough(r, period.End())
	err = cmp.Or(beforeErr, err)
	var fromPosition int64
	if err == nil && last-before > MaxMovements {
		// The commit in which the bound falls is left out whole.
		before = last - MaxMovements
		startsAt = &fromPosition
		_, err = r.One(`select position + 1 from movements where id = $1`, []any{before}, startsAt)
	}
	if err != nil {
		return nil, err
	}
	return startsAt, r.Query(`select `+handoverColumns+` from movements m
		where m.id > $1 and m.id <= $2 and m.position >= $3 and `+isHandover+` order by m.id`,
		[]any{before, last, fromPosition}, func(row projections.Row) error {
			var h Handover
			err := scanHandover(row, &h)
			visit(h)
			return err
		})
}
