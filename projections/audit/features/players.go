package features

import (
	"slices"

	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/starter"
	"starledger/projections/audit/replay"
)

// players replays new accounts, names and decks.
type players struct {
	*replay.Engine
	draws  *draws
	levels *Levels
	packs  *packs
	// awaiting has the players who have yet to choose a starter style.
	awaiting map[player.ID]bool
	// dealt has each player's starter deck.
	dealt replay.ByPlayer[[]ruleset.CardID]
}

func (f *players) Handlers() []replay.Handler {
	return []replay.Handler{
		replay.Command("register-player", replay.ByServer, f.register),
		replay.Command("choose-style", replay.ByServer, f.chooseStyle),
		replay.Command("import-player", replay.ByAdmin, f.importPlayer),
		replay.Command("set-deck", replay.ByServer, f.setDeck),
	}
}

func (f *players) openAccount() *replay.Player {
	p := f.Players.Add(replay.Take[*player.Registered](f.Commit).Player)
	f.rename(p)
	return p
}

// rename takes a new display name, if the commit has one.
func (f *players) rename(p *replay.Player) {
	if replay.Has[*player.Named](f.Commit) {
		replay.Emit(f.Commit, &player.Named{Player: p.ID, Name: replay.Peek[*player.Named](f.Commit).Name})
	}
}

func (f *players) register() {
	p := f.openAccount()
	switch rules := f.Version.Starter; {
	case rules == nil:
	case rules.WaitForStyle && replay.Has[*starter.Deferred](f.Commit):
		replay.Emit(f.Commit, &starter.Deferred{Player: p.ID})
		f.awaiting[p.ID] = true
	default:
		f.dealTo(p, rules)
	}
	f.packs.offer(p)
}

func (f *players) chooseStyle() {
	p := f.Players.Unfrozen(replay.Peek[*starter.Dealt](f.Commit).Player)
	if !f.awaiting[p.ID] {
		replay.Fail("%s chooses a style, but has no starter deck to come", p.ID)
	}
	delete(f.awaiting, p.ID)
	emptyDeck(p)
	f.dealTo(p, replay.Needs(f.Version.Starter, "starter"))
}

func (f *players) dealTo(p *replay.Player, rules *ruleset.Starter) {
	e := replay.Peek[*starter.Dealt](f.Commit)
	style := rules.Style(e.Style)
	if style == nil {
		replay.Fail("there is no starter style %.64q", e.Style)
	}
	replay.Emit(f.Commit, &starter.Dealt{Player: p.ID, Draw: e.Draw, Style: style.ID, Secret: e.Secret, MasterKey: e.MasterKey})
	f.draws.atOnce(e.Draw, e.Secret)
	*f.dealt.Of(p) = deal(rules, style, draw.New(e.Secret, e.Draw, ""))
	for _, card := range *f.dealt.Of(p) {
		f.Books.Post(ledger.Starters, p.Account(), ledger.Card(card), 1,
			ledger.Terms{Kind: ledger.StarterDeck, Cause: e.Draw, Bound: true})
		p.Holding(ledger.Card(card)).InDeck++
	}
}

func emptyDeck(p *replay.Player) {
	for i := range p.Cards() {
		p.Cards()[i].InDeck = 0
	}
}

func deal(rules *ruleset.Starter, style *ruleset.Style, dice *draw.Draw) []ruleset.CardID {
	deck := slices.Clone(style.Guaranteed)
	copies, replaced := map[ruleset.CardID]int{}, map[int]int{}
	for _, card := range deck {
		copies[card]++
		replaced[rules.GroupOf(card)]++
	}
	for i, group := range rules.Groups {
		table := make([]draw.Entry, 0, len(group.Cards))
		for _, entry := range group.Cards {
			if copies[entry.Card] < rules.MaxCopies {
				table = append(table, draw.Entry{ID: int64(entry.Card), Weight: entry.Weight})
			}
		}
		for n := replaced[i]; n < group.Draws && len(deck) < maxDealt; n++ {
			card := ruleset.CardID(dice.Pick(table).Chosen)
			deck = append(deck, card)
			copies[card]++
			if copies[card] >= rules.MaxCopies {
				table = without(table, card)
			}
		}
	}
	return deck
}

func (f *players) importPlayer() {
	p, e := f.openAccount(), replay.Take[*player.Imported](f.Commit)
	if e.Player != p.ID || e.Since > f.At || e.OnlineWins < 0 {
		replay.Fail("the import of %s is of another player, dates from the future, or has negative wins", p.ID)
	}
	p.Since = e.Since
	f.packs.held.Of(p).welcomeOpened = e.WelcomeOpened
	f.levels.wins.Of(p).online = e.OnlineWins
	for _, opponent := range e.Beaten {
		f.levels.tally(p, opponentOf(f.Version, opponent).ID).storyWins = 1
	}
	f.Summary.Corrections++
	for _, m := range f.Movements {
		for brought := range ledger.PostingsOf(m) {
			if brought.Asset.IsCard() {
				f.Version.NeedsCard(brought.Asset.Card)
			}
			terms := ledger.Terms{Kind: ledger.Import, Cause: f.Numbered("import"), Bound: brought.Bound}
			f.Books.PayInFull(f.Version, ledger.Imports, p, brought.Asset.Times(brought.Amount), terms)
		}
	}
	f.packs.offer(p)
}

func (f *players) setDeck() {
	e, rules := replay.Take[*ledger.DeckRecorded](f.Commit), replay.Needs(f.Version.DeckRules(), "deck or starter")
	p := f.Players.Unfrozen(e.Player)
	if len(e.Cards) != rules.Size {
		replay.Fail("the deck of %s has %d cards, not %d", p.ID, len(e.Cards), rules.Size)
	}
	emptyDeck(p)
	for _, card := range e.Cards {
		h := p.Holding(ledger.Card(card))
		h.InDeck++
		if h.InDeck > min(h.Amount, int64(rules.MaxCopies)) {
			replay.Fail("the deck of %s has more copies of card %d than they own, or than a deck may have", p.ID, card)
		}
	}
}
