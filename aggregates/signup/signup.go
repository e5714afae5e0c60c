// Package signup owns the opening of accounts: a new player's, with its starter deck,
// and the import of one whom the game already had.
package signup

import (
	"slices"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/ledger"
	"starledger/aggregates/pack"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/starter"
)

// NotAwaited refuses a style for a player who has no starter deck to come.
const NotAwaited commit.Code = "style_not_awaited"

// Signups is the feature: the players who have yet to choose a starter style.
type Signups struct {
	world    *feature.World
	packs    *pack.Packs
	awaiting table.Table[player.ID, bool]
}

// Declare registers the feature. A new account gets its commitments from packs.
func (s *Signups) Declare(world *feature.World, packs *pack.Packs) feature.Declaration {
	s.world, s.packs = world, packs
	return feature.Declaration{
		Events: []feature.Event{
			{Topic: "players", ForServers: true, Fold: feature.Checked(s.foldDealt)},
			{Topic: "players", ForServers: true, Fold: feature.On(s.foldDeferred)},
		},
		Tables: []table.Saver{&s.awaiting},
	}
}

func (s *Signups) foldDeferred(e *starter.Deferred) { s.awaiting.Set(e.Player, true) }

// foldDealt empties any deck that was set during the wait, since the dealt cards take its place.
func (s *Signups) foldDealt(e *starter.Dealt) error {
	if !s.AwaitsStyle(e.Player) {
		return nil
	}
	s.awaiting.Delete(e.Player)
	return s.world.Books.FoldDeck(&ledger.DeckRecorded{Player: e.Player})
}

// StopWaiting folds that a player has got a starter deck by a merge.
func (s *Signups) StopWaiting(id player.ID) { s.awaiting.Delete(id) }

// AwaitsStyle reports whether a player's starter deck is still to be dealt.
func (s *Signups) AwaitsStyle(id player.ID) bool {
	awaits, _ := s.awaiting.Get(id)
	return awaits
}

// Registration is a decided new account.
type Registration struct {
	// Cards and Draw are empty if the rule set has no starter deck, or it awaits a style.
	Cards         []ruleset.CardID
	Draw          string
	AwaitingStyle bool
	// Welcome is set if the welcome pack is on offer now, and Shop if packs are for sale.
	Welcome, Shop *draw.Committed
	Events        []commit.Event
}

// Register decides to open an account, deal its starter deck and commit to its packs.
func (s *Signups) Register(m feature.Moment, id player.ID, name, styleID string) (Registration, error) {
	events, err := s.world.Roster.Admit(id, name)
	if err != nil {
		return Registration{}, err
	}
	r, err := s.deal(m, id, styleID)
	if err != nil {
		return Registration{}, err
	}
	held, offered := s.packs.Offer(m, id, m.Now, pack.Held{})
	r.Events = slices.Concat(events, r.Events, offered)
	r.Shop = held.Shop
	if pack.CanOpen(s.world.Rules().WelcomePack, id, m.Now, m.Now) == nil {
		r.Welcome = held.Welcome
	}
	return r, nil
}

// ChooseStyle decides the deal that a registration left for later. It is made under
// the current rule set, even if that no longer makes new players wait.
func (s *Signups) ChooseStyle(m feature.Moment, id player.ID, styleID string) (Registration, error) {
	switch err := s.world.Roster.AllExist(id); {
	case err != nil:
		return Registration{}, err
	case !s.AwaitsStyle(id):
		return Registration{}, commit.Refuse(NotAwaited, "%s has a starter deck already, or the account was opened without one to come", id)
	case s.world.Rules().Starter == nil:
		return Registration{}, commit.Off("starter")
	}
	return s.deal(m, id, styleID)
}

// deal decides the starter deck, if the rule set has one, or that it waits for a style.
func (s *Signups) deal(m feature.Moment, id player.ID, styleID string) (Registration, error) {
	rules := s.world.Rules().Starter
	style, err := starter.FindStyle(rules, styleID)
	if style == nil {
		return Registration{}, err
	}
	if styleID == "" && rules.WaitForStyle {
		return Registration{AwaitingStyle: true, Events: []commit.Event{&starter.Deferred{Player: id}}}, nil
	}
	dealt := &starter.Dealt{Player: id, Draw: "starter-" + m.NewID(), Style: style.ID, MasterKey: m.Secrets.Current()}
	dealt.Secret = s.world.DrawSecret(m, dealt.MasterKey, dealt.Draw)
	cards := starter.Deal(rules, style, draw.New(dealt.Secret, dealt.Draw, "").Pick)
	terms := ledger.Terms{Kind: ledger.StarterDeck, Cause: dealt.Draw, Bound: true}
	moves := ledger.Move(ledger.Starters, ledger.Of(id), terms, ledger.Bundle(0, cards...)...)
	return Registration{Cards: cards, Draw: dealt.Draw, Events: append([]commit.Event{dealt}, moves...)}, nil
}
