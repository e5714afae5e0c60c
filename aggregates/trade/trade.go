// Package trade owns the rooms in which two players swap cards and currencies.
package trade

import (
	"fmt"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/ledger"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
)

// Room is the state of an open trade.
type Room struct {
	Opened
	// Terms counts the changes of offer. A side's offer is empty until it makes one.
	Terms     int
	Offers    [2]ledger.Lot
	Confirmed [2]bool
}

// Trades is the feature: the open rooms.
type Trades struct {
	world *feature.World
	open  table.Table[string, Room]
}

// Declare registers the feature.
func (t *Trades) Declare(world *feature.World) feature.Declaration {
	t.world = world
	return feature.Declaration{
		Events: []feature.Event{
			{Topic: "trades", ForServers: true, Fold: feature.Checked(t.foldOpened)},
			{Topic: "trades", ForServers: true, Fold: feature.Checked(t.foldOffered)},
			{Topic: "trades", ForServers: true, Fold: feature.Checked(t.foldOfferMade)},
			{Topic: "trades", ForServers: true, Fold: feature.Checked(t.foldConfirmed)},
			{Topic: "trades", ForServers: true, Fold: feature.Checked(func(e *Settled) error { return t.foldDeal(e.Deal()) })},
			{Topic: "trades", ForServers: true, Fold: feature.Checked(func(e *OffersSettled) error { return t.foldDeal(e.Deal) })},
			{Topic: "trades", ForServers: true, Fold: feature.Checked(t.foldCancelled)},
			{Topic: "trades", ForServers: true, Fold: feature.On(func(e *Voided) { t.undoDeal(e.Deal(), e.SettledAt) })},
			{Topic: "trades", ForServers: true, Fold: feature.On(func(e *OffersVoided) { t.undoDeal(e.Deal, e.SettledAt) })},
		},
		Follows: []feature.Fold{feature.On(func(e *player.Merge) { world.Daily.Merge(e, action) })},
		Tables:  []table.Saver{&t.open},
		Ends:    feature.Ends{player.InTrade: t.end},
	}
}

func (t *Trades) foldOpened(e *Opened) error {
	t.open.Set(e.Trade, Room{Opened: *e})
	return t.world.Claim(e.Activity(), e.Rules, e.Players[:]...)
}

func (t *Trades) foldOffered(e *Offered) error {
	return t.foldOfferMade(&OfferMade{Trade: e.Trade, Player: e.Player, Lot: oneCard(e.Card), Terms: e.Terms})
}

func (t *Trades) foldOfferMade(e *OfferMade) error {
	room, side, err := t.find(e.Trade, e.Player)
	if err == nil && !room.Offers[side].Equal(e.Lot) {
		room.Offers[side], room.Terms = e.Lot, e.Terms
		room.Confirmed = [2]bool{}
		t.open.Set(e.Trade, room)
	}
	return err
}

func (t *Trades) foldConfirmed(e *Confirmed) error {
	room, side, err := t.find(e.Trade, e.Player)
	if err == nil {
		room.Confirmed[side] = e.Terms == room.Terms
		t.open.Set(e.Trade, room)
	}
	return err
}

func (t *Trades) foldDeal(e Deal) error {
	room, _ := t.open.Get(e.Trade)
	for side, id := range e.Players {
		if !room.Confirmed[side] || !room.Offers[side].Equal(e.Offers[side].Lot) {
			return fmt.Errorf("%s is settled on terms that were not confirmed by both", e.Trade)
		}
		for _, reward := range e.Received(side, t.world.At) {
			t.world.RecordReward(id, reward)
		}
		t.world.Daily.Record(id, limits.Action{At: t.world.At, What: action})
	}
	t.open.Delete(e.Trade)
	return t.world.Release(player.InTrade, e.Trade, e.Players[:]...)
}

func (t *Trades) foldCancelled(e *Cancelled) error {
	t.open.Delete(e.Trade)
	return t.world.Release(player.InTrade, e.Trade, e.Players[:]...)
}

func (t *Trades) undoDeal(deal Deal, settledAt calendar.Instant) {
	for side, id := range deal.Players {
		id = t.world.Roster.Heir(id)
		for _, reward := range deal.Received(side, settledAt) {
			t.world.Usage.Undo(id, reward)
		}
		t.world.Daily.Undo(id, limits.Action{At: settledAt, What: action})
	}
}
