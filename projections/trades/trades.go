package trades

import (
	"cmp"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/trade"
	"starledger/projections"
	"starledger/projections/players"
	"starledger/projections/voids"
)

// Trade is a trade room.
type Trade struct {
	Trade      string            `json:"trade" doc:"The id of the trade room."`
	Status     string            `json:"status" enum:"open,settled,cancelled,expired,voided" doc:"If not open, how the room ended."`
	Terms      int               `json:"terms" doc:"The number of the terms, for confirm-trade. Each changed offer raises it."`
	Sides      [2]TradeSide      `json:"sides" doc:"Both players and their offers, in the order of open-trade."`
	Fee        int64             `json:"fee" doc:"The stars that each side pays."`
	FeeAmounts ruleset.Amounts   `json:"fee_amounts,omitempty" doc:"The other currencies that each side pays."`
	Rules      int               `json:"rules" doc:"The rule-set version that it finishes under."`
	OpenedAt   calendar.Instant  `json:"opened_at" doc:"When the room was opened."`
	ExpiresAt  calendar.Instant  `json:"expires_at" doc:"When it closes if it has not settled."`
	EndedAt    *calendar.Instant `json:"ended_at" doc:"When it settled or closed, or null while it is open."`
	Cause      player.Cause      `json:"cause,omitzero" enum:"player,freeze,expiry,ban,closed" doc:"Why it ended with no swap."`
	Void       *voids.Voiding    `json:"void" doc:"Its void, or null if no admin has undone it."`
}

// TradeSide is one player's part in a trade.
type TradeSide struct {
	Player    player.ID       `json:"player"`
	Card      *ruleset.CardID `json:"card" doc:"What the player offers, if that is one card and nothing else."`
	Confirmed bool            `json:"confirmed" doc:"True if they have confirmed the terms as they now are."`
	// Lot is the whole offer.
	ledger.Lot
}

// readOffer completes a side from its column offer_a or offer_b.
func (s *TradeSide) readOffer(offer string) error {
	if s.Card != nil {
		s.Cards = []ruleset.CardID{*s.Card}
	}
	return projections.FromJSON(offer, &s.Lot)
}

const tradeColumns = `
	select t.position, t.id, t.status, t.terms, t.fee, t.rules, t.opened_at, t.expires_at, t.ended_at, coalesce(t.cause, ''),
		t.player_a, t.card_a, coalesce(t.confirmed_a = t.terms, false), t.player_b, t.card_b, coalesce(t.confirmed_b = t.terms, false),
		coalesce((select v.details from voids v where v.subject = t.id), ''),
		coalesce(t.fee_amounts, ''), coalesce(t.offer_a, ''), coalesce(t.offer_b, '') `

func scanTrade(row projections.Row) (position int64, t Trade, err error) {
	var void, fee, offerA, offerB string
	a, b := &t.Sides[0], &t.Sides[1]
	err = row.Scan(&position, &t.Trade, &t.Status, &t.Terms, &t.Fee, &t.Rules, &t.OpenedAt, &t.ExpiresAt, &t.EndedAt, &t.Cause,
		&a.Player, &a.Card, &a.Confirmed, &b.Player, &b.Card, &b.Confirmed, &void, &fee, &offerA, &offerB)
	err = cmp.Or(err, projections.FromJSON(void, &t.Void), projections.FromJSON(fee, &t.FeeAmounts), a.readOffer(offerA), b.readOffer(offerB))
	return position, t, err
}

// Get returns one trade.
func Get(r *projections.Reader, id string) (Trade, error) {
	return projections.ReadOne(r, tradeColumns+`from trades t where t.id = $1`, scanTrade, id,
		projections.NotFound(trade.Unknown, "there is no trade %q", id))
}

// List returns a page of all trades, newest first.
func List(r *projections.Reader, paging projections.Paging) (projections.Page[Trade], error) {
	return projections.ReadLatest(r, "trades", paging,
		tradeColumns+`from trades t where t.position <= $1 order by t.position desc limit $2`, scanTrade)
}

// OfPlayer returns a page of a player's trades, newest first.
func OfPlayer(r *projections.Reader, id player.ID, paging projections.Paging) (projections.Page[Trade], error) {
	return players.History(r, id, "trades", paging, tradeColumns+`from activities a cross join trades t
		where a.player = $3 and a.position <= $1 and a.kind = 'trade' and t.id = a.id order by a.position desc limit $2`, scanTrade)
}

// SettledSince counts the trades of a player and of the ids merged into theirs that were
// settled from an instant on, and are not voided.
func SettledSince(r *projections.Reader, id player.ID, from calendar.Instant) (total int, err error) {
	family, err := players.Family(r, id, projections.Present)
	for _, member := range family {
		count, countErr := settledSince(r, member, from)
		total, err = total+count, cmp.Or(err, countErr)
	}
	return total, err
}

func settledSince(r *projections.Reader, id player.ID, from calendar.Instant) (count int, err error) {
	_, err = r.One(`
		select (select count(*) from trades where status = 'settled' and player_a = $1 and ended_at >= $2)
			+ (select count(*) from trades where status = 'settled' and player_b = $1 and ended_at >= $2)`,
		[]any{string(id), from}, &count)
	return count, err
}
