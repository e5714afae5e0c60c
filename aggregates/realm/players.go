package realm

import (
	"strconv"

	"starledger/aggregates/books"
	"starledger/aggregates/commit"
	"starledger/aggregates/draw"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/starter"
)

// Registration is a decided new account.
type Registration struct {
	// Cards and Draw are empty if the rule set has no starter deck.
	Cards  []ruleset.CardID
	Draw   string
	Events []commit.Event
}

// RegisterPlayer decides to open an account and deal its starter deck.
func (s *State) RegisterPlayer(m Moment, id player.ID, name, styleID string) (Registration, error) {
	events, err := s.roster.Admit(id, name)
	if err != nil {
		return Registration{}, err
	}
	rules := s.Rulebook.Current().Rules.Starter
	if rules == nil {
		if styleID != "" {
			return Registration{}, commit.Refuse(starter.UnknownStyle, "there is no starter style %q: the rule set has no starter section", styleID)
		}
		return Registration{Events: events}, nil
	}
	style, err := starter.FindStyle(rules, styleID)
	if err != nil {
		return Registration{}, err
	}
	dealt := &starter.Dealt{Player: id, Draw: "starter-" + m.NewID(), Style: style.ID, MasterKey: m.Secrets.Current()}
	dealt.Secret = s.drawSecret(m, dealt.MasterKey, dealt.Draw)
	cards, _ := starter.Deal(rules, style, draw.New(dealt.Secret, dealt.Draw, "").Pick)
	moved := &books.Moved{From: books.Starters, To: books.Of(id), Cards: cards, Bound: true, Kind: books.StarterDeck, Cause: dealt.Draw}
	return Registration{Cards: cards, Draw: dealt.Draw, Events: append(events, dealt, moved)}, nil
}

// correction names an admin's movement after the commit that it will be in.
func (s *State) correction(reason string) books.Correction {
	return books.Correction{ID: "correction-" + strconv.FormatInt(s.Mark.Position+1, 10), Reason: reason}
}

// Grant decides an admin's gift of stars and cards.
func (s *State) Grant(to player.ID, stars int64, cards []ruleset.CardID, reason string) (*books.Moved, error) {
	if _, err := s.roster.Find(to); err != nil {
		return nil, err
	}
	return s.books.Grant(s.Rulebook.Current().Rules, to, stars, cards, s.correction(reason))
}

// TransferStars decides an admin's move of stars from one player to another.
func (s *State) TransferStars(from, to player.ID, stars int64, reason string) (*books.Moved, error) {
	for _, id := range [...]player.ID{from, to} {
		if _, err := s.roster.Find(id); err != nil {
			return nil, err
		}
	}
	return s.books.Transfer(s.Rulebook.Current().Rules, from, to, stars, s.correction(reason))
}

// Stars returns a player's spendable stars.
func (s *State) Stars(id player.ID) int64 { return s.books.Book(id).Stars }
