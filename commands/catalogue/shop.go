package catalogue

import (
	"starledger/aggregates/access"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/shop"
)

var buyCard = define[buyCardBody, buyCardResult](Command{
	Name:    "buy-card",
	Summary: "Buy the card that has a password",
	Example: `{"player": "ann", "password": "52992312"}`,
	Role:    access.Server,
	Refusals: []commit.Code{
		player.Unknown, shop.UnknownPassword, shop.NotForSale, ledger.InsufficientStars, ledger.InsufficientFunds, commit.FeatureOff,
	},
})

type buyCardBody struct {
	Player   player.ID `json:"player"`
	Password string    `json:"password" minLength:"1" maxLength:"64" doc:"As the player typed it."`
}

type buyCardResult struct {
	Card         ruleset.CardID  `json:"card" doc:"The number of the card that was bought."`
	Price        int64           `json:"price" doc:"The stars that were paid."`
	PriceAmounts ruleset.Amounts `json:"price_amounts,omitempty" doc:"The price in other currencies."`
	Purchase     string          `json:"purchase" doc:"The id to void the purchase by."`
}

func (b *buyCardBody) decide(s *realm.State, m realm.Moment) (buyCardResult, Outcome, error) {
	bought, events, err := s.Shop.BuyCard(m, b.Player, b.Password)
	if err != nil {
		return buyCardResult{}, Outcome{}, err
	}
	return buyCardResult{
		Card: bought.Card, Price: bought.Price, PriceAmounts: bought.PriceAmounts, Purchase: bought.Purchase,
	}, emit(events...), nil
}

var voidPurchase = define[voidPurchaseBody, voidResult](voidCommand(
	"void-purchase", "Undo the purchase of a card: the card and its price go back",
	`{"purchase": "purchase-412", "reason": "Bought by mistake"}`,
	shop.UnknownPurchase,
))

type voidPurchaseBody struct {
	Purchase string `json:"purchase" minLength:"1" maxLength:"128" doc:"The id that buy-card answered."`
	VoidTerms
}

func (b *voidPurchaseBody) subject() string { return b.Purchase }

func (b *voidPurchaseBody) decide(s *realm.State, m realm.Moment) (voidResult, Outcome, error) {
	return undone(s.Shop.Void(m, b.Purchase, b.order()))
}
