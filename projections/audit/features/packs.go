package features

import (
	"slices"
	"strconv"

	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/ledger"
	"starledger/aggregates/pack"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections/audit/replay"
)

// packs replays welcome and shop packs, and the commitments that players hold for them.
type packs struct {
	*replay.Engine
	draws *draws
	held  replay.ByPlayer[packDraws]
	// counts has an entry for each player and pack that was bought with a pity or a limit.
	counts map[playerPack]*packCounts
	// counted has the ids of those packs.
	counted map[string]bool
	// sweep is the walk that gives all players their commitments, or nil if there is none.
	sweep *sweep
	// restoredAt is the position of the last restore.
	restoredAt int64
}

func (f *packs) Handlers() []replay.Handler {
	return []replay.Handler{
		replay.Command("open-welcome-pack", replay.ByServer, f.openWelcome),
		replay.Command("buy-pack", replay.ByServer, f.buy),
		replay.Expiry(f.closeWelcome),
		replay.Expiry(func(*pack.Swept) { f.continueSweep() }),
		replay.Expiry(func(*draw.Withdrawn) { f.continueSweep() }),
		replay.Expiry(func(*draw.Committed) { f.continueSweep() }),
		replay.Guard(f.needsNoSweep),
	}
}

type playerPack struct {
	player player.ID
	pack   string
}

// packCounts are what one pack counts for one player.
type packCounts struct {
	// misses is the pity counter.
	misses int
	bought quotaCount
}

func (f *packs) countsOf(p *replay.Player, id string) *packCounts {
	key := playerPack{player: p.ID, pack: id}
	if f.counts == nil {
		f.counts, f.counted = map[playerPack]*packCounts{}, map[string]bool{}
	}
	if f.counts[key] == nil {
		f.counts[key], f.counted[id] = &packCounts{}, true
	}
	return f.counts[key]
}

// packDraws are the commitments that a player holds. Each is nil if there is none.
type packDraws struct {
	welcome, shop *commitment
	welcomeOpened bool
	welcomeCards  []ruleset.CardID
}

func (f *packs) slot(p *replay.Player, kind draw.Kind) **commitment {
	if kind == draw.Welcome {
		return &f.held.Of(p).welcome
	}
	return &f.held.Of(p).shop
}

// lacks returns the kind of a commitment that a player should hold and does not.
func (f *packs) lacks(p *replay.Player) draw.Kind {
	switch held, w := f.held.Of(p), f.Version.WelcomePack; {
	case p.Closed != nil:
	case held.welcome == nil && !held.welcomeOpened && w != nil && p.Since < w.Until && f.At < w.Closes():
		return draw.Welcome
	case held.shop == nil && len(f.Version.ShopPacks()) > 0:
		return draw.Pack
	}
	return ""
}

// offer expects the commitments that a player lacks.
func (f *packs) offer(p *replay.Player) {
	for f.lacks(p) != "" {
		*f.slot(p, f.lacks(p)) = f.draws.commitTo(f.lacks(p), p)
	}
}

// withdraw expects the end of a player's commitment of a kind, if they hold one.
func (f *packs) withdraw(p *replay.Player, kind draw.Kind) {
	if held := f.slot(p, kind); *held != nil {
		f.draws.withdraw(*held)
		*held = nil
	}
}

func (f *packs) withdrawAll(p *replay.Player) {
	f.withdraw(p, draw.Welcome)
	f.withdraw(p, draw.Pack)
}

func (f *packs) closeWelcome(*pack.WelcomeClosed) {
	replay.Take[*pack.WelcomeClosed](f.Commit)
	if w := f.Version.WelcomePack; w != nil && f.At < w.Closes() {
		replay.Fail("the welcome pack is closed, but could be opened until %s", w.Closes())
	}
	for _, held := range f.held {
		if held != nil && held.welcome != nil {
			held.welcome = nil
			f.Summary.Draws.Open--
			f.Summary.Draws.Unused++
		}
	}
}

func (f *packs) openWelcome() {
	p, w := f.Players.Unfrozen(replay.Peek[*pack.Opened](f.Commit).Player), replay.Needs(f.Version.WelcomePack, "welcome_pack")
	if f.held.Of(p).welcomeOpened || f.At < w.From || f.At >= w.Closes() || p.Since >= w.Until {
		replay.Fail("%s has had the welcome pack, or is not offered it now", p.ID)
	}
	e := f.open(p, draw.Welcome, ruleset.ShopPack{PackContents: w.PackContents})
	f.Books.PostCards(ledger.Starters, p.Account(), e.Cards, ledger.Terms{Kind: ledger.WelcomePack, Cause: e.Draw, Bound: true})
	f.held.Of(p).welcomeOpened, f.held.Of(p).welcomeCards = true, e.Cards
}

func (f *packs) buy() {
	e := replay.Peek[*pack.Opened](f.Commit)
	p, sold := f.Players.Unfrozen(e.Player), ruleset.Find(f.Version.ShopPacks(), func(p ruleset.ShopPack) bool { return p.ID == e.Pack })
	if sold == nil {
		replay.Fail("the shop has no pack %.64q", e.Pack)
	}
	if f.At < sold.From || sold.Until != 0 && f.At >= sold.Until {
		replay.Fail("the pack %s is not on sale now", sold.ID)
	}
	sell(f.Books, p, sold.Cost(), f.open(p, draw.Pack, *sold).Cards, ledger.Terms{Kind: ledger.PackSale, Cause: e.Draw})
	f.held.Of(p).shop = f.draws.commitTo(draw.Pack, p)
}

// open uses up a player's commitment, and returns the event once it is checked.
func (f *packs) open(p *replay.Player, kind draw.Kind, sold ruleset.ShopPack) *pack.Opened {
	e, c := replay.Peek[*pack.Opened](f.Commit), *f.slot(p, kind)
	if c == nil {
		replay.Fail("%s opens a pack, but holds no commitment for it", p.ID)
	}
	if f.stale(c) {
		replay.Fail("%s is opened, but was due to be replaced after the restore at position %d", c.Draw, f.restoredAt)
	}
	f.draws.reveal(c.Draw, c.Commitment, e.Secret, &f.Summary.Draws.Recomputed)
	due := &pack.Opened{
		Draw:         c.Draw,
		Kind:         kind,
		Player:       p.ID,
		Pack:         sold.ID,
		Price:        sold.Price,
		PriceAmounts: sold.PriceAmounts,
		Secret:       e.Secret,
		PlayerSeed:   e.PlayerSeed,
	}
	if sold.Limit != nil {
		due.Limit = f.countsOf(p, sold.ID).bought.use(f.Commit, sold.Limit.Per, sold.Limit.Times, 1, "the limit of the pack "+sold.ID)
	}
	f.fill(due, p, sold)
	replay.Emit(f.Commit, due)
	f.Answered("cards", replay.AsJSON(e.Cards).Raw)
	*f.slot(p, kind) = nil
	return e
}

// fill draws a pack's cards, and counts the pack for its pity.
func (f *packs) fill(due *pack.Opened, p *replay.Player, sold ruleset.ShopPack) {
	source := dice(due.Secret, due.Draw, due.PlayerSeed)
	pick := func(table []draw.Entry) (int64, bool) {
		if len(table) == 0 {
			replay.Fail("the rule set has too few cards for the pack of %s", due.Draw)
		}
		return source.Pick(table).Chosen, true
	}
	if sold.Pity == nil {
		due.Cards = FillPack(f.Version.RuleSet, sold, 0, pick)
		return
	}
	counts := f.countsOf(p, sold.ID)
	due.Cards = FillPack(f.Version.RuleSet, sold, counts.misses, pick)
	due.Pity = &pack.Counter{Before: counts.misses, After: counts.misses + 1}
	if slices.ContainsFunc(due.Cards, func(card ruleset.CardID) bool { return f.Version.Card(card).Rarity == sold.Pity.Rarity }) {
		due.Pity.After = 0
	}
	counts.misses = due.Pity.After
	f.Answered("pity.count", strconv.Itoa(counts.misses))
}
