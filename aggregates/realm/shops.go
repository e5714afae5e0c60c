package realm

import (
	"cmp"

	"starledger/aggregates/books"
	"starledger/aggregates/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/prize"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/shop"
)

// sale plans a payment to the shop, and what it buys.
func (s *State) sale(m Moment, id player.ID, cause string, kind books.Kind, price int64, cards []ruleset.CardID) *books.Plan {
	plan := s.books.Plan(cause, "", m.Now)
	plan.Move(books.Moved{From: books.Of(id), To: books.Shop, Stars: price, Kind: kind})
	plan.Move(books.Moved{From: books.Shop, To: books.Of(id), Cards: cards, Kind: kind})
	return plan
}

// BuyCard decides to sell the card that has a password.
func (s *State) BuyCard(m Moment, id player.ID, password string) (*shop.CardBought, []commit.Event, error) {
	card, err := shop.Find(s.rules(), password)
	if err = cmp.Or(s.roster.AllExist(id), err); err != nil {
		return nil, nil, err
	}
	if err := s.books.Book(id).CanPay(id, *card.StarCost); err != nil {
		return nil, nil, err
	}
	bought := &shop.CardBought{Purchase: s.nextID("purchase"), Player: id, Card: card.ID, Price: *card.StarCost}
	return bought, s.sale(m, id, bought.Purchase, books.CardSale, bought.Price, []ruleset.CardID{card.ID}).Events(bought), nil
}

// AwardPrize decides to give a live event's prize. Stars that do not fit are withheld.
func (s *State) AwardPrize(m Moment, id player.ID, eventID, prizeID string) (*prize.Awarded, []commit.Event, error) {
	due, err := s.awards.Due(s.rules(), id, eventID, prizeID, m.Now)
	if err = cmp.Or(s.roster.AllExist(id), err); err != nil {
		return nil, nil, err
	}
	awarded := &prize.Awarded{Award: s.nextID("award"), Player: id, Event: eventID, Prize: prizeID, Cards: due.Cards}
	plan := s.books.Plan(awarded.Award, "", m.Now)
	awarded.Withheld = plan.Pay(s.rules(), books.Prizes, id, due.Stars, books.Prize)
	awarded.Stars = due.Stars - awarded.Withheld
	plan.Move(books.Moved{From: books.Prizes, To: books.Of(id), Cards: due.Cards, Kind: books.Prize})
	return awarded, plan.Events(awarded), nil
}
