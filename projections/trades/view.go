// Package trades is the view of trade rooms.
package trades

import (
	_ "embed"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/trade"
	"starledger/projections"
)

//go:embed schema.sql
var schema string

//go:embed schema_2.sql
var schema2 string

// View declares the tables and their fold.
var View = projections.View{Migrations: projections.Migrations{1: schema, 2: schema2}, Fold: fold}

var tradesTable = projections.NewTable("trades", `
	id text, position bigint, opened_at timestamptz, expires_at timestamptz, rules bigint, fee bigint,
	status text, terms bigint, player_a text, player_b text, fee_amounts text`, "")

var copiesTable = projections.NewTable("traded_copies",
	"player text, at timestamptz, position bigint, number bigint, trade text, card bigint, rarity text", "")

// sideSuffixes end the names of the columns that are about one of two players.
var sideSuffixes = [2]string{"_a", "_b"}

func fold(b *projections.Batch) {
	for c, event := range b.Events() {
		switch e := event.(type) {
		case *trade.Opened:
			b.Add(tradesTable, e.Trade, c.Position, c.At, e.ExpiresAt, int64(e.Rules), e.Fee, "open", int64(0),
				string(e.Players[0]), string(e.Players[1]), projections.ToJSONOrNull(e.FeeAmounts))
		case *trade.Offered:
			setOffer(b, e.Trade, e.Players.Side(e.Player), e.Terms, ledger.Lot{Cards: []ruleset.CardID{e.Card}})
		case *trade.OfferMade:
			setOffer(b, e.Trade, e.Players.Side(e.Player), e.Terms, e.Lot)
		case *trade.Confirmed:
			// The row keeps which terms were confirmed, so that new terms need clear nothing.
			b.Exec(tradesTable, `update trades set confirmed`+sideSuffixes[e.Players.Side(e.Player)]+` = $1 where id = $2`,
				int64(e.Terms), e.Trade)
		case *trade.Settled:
			b.Exec(tradesTable, `update trades set status = 'settled', ended_at = $1, rarity_a = $2, rarity_b = $3 where id = $4`,
				c.At, string(e.Rarities[0]), string(e.Rarities[1]), e.Trade)
			addCopies(b, c, e.Deal())
		case *trade.OffersSettled:
			b.Exec(tradesTable, `update trades set status = 'settled', ended_at = $1 where id = $2`, c.At, e.Trade)
			addCopies(b, c, e.Deal)
		case *trade.Cancelled:
			status := "cancelled"
			if e.Cause == player.ByExpiry {
				status = "expired"
			}
			b.Exec(tradesTable, `update trades set status = $1, ended_at = $2, cause = $3 where id = $4`,
				status, c.At, string(e.Cause), e.Trade)
		case *trade.Voided:
			b.Exec(tradesTable, `update trades set status = 'voided' where id = $1`, e.Trade)
		case *trade.OffersVoided:
			b.Exec(tradesTable, `update trades set status = 'voided' where id = $1`, e.Trade)
		}
	}
}

func setOffer(b *projections.Batch, id string, side, terms int, lot ledger.Lot) {
	var card, offer any
	if len(lot.Cards) == 1 && len(lot.Amounts) == 0 {
		card = int64(lot.Cards[0])
	} else {
		offer = projections.ToJSON(lot)
	}
	suffix := sideSuffixes[side]
	b.Exec(tradesTable, `update trades set terms = $1, card`+suffix+` = $2, offer`+suffix+` = $3 where id = $4`,
		int64(terms), card, offer, id)
}

func addCopies(b *projections.Batch, c *commit.Commit, deal trade.Deal) {
	for side, id := range deal.Players {
		for i, got := range deal.Received(side, c.At) {
			b.Add(copiesTable, string(id), c.At, c.Position, int64(i), deal.Trade, int64(got.Card), string(got.Rarity))
		}
	}
}
