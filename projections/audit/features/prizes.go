package features

import (
	"slices"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ledger"
	"starledger/aggregates/prize"
	"starledger/aggregates/ruleset"
	"starledger/projections/audit/claims"
	"starledger/projections/audit/replay"
)

// prizes replays the prizes of live events.
type prizes struct {
	*replay.Engine
	had replay.ByPlayer[[]award]
}

// award is when a player last had a prize.
type award struct {
	event, prize string
	at           calendar.Instant
}

func (f *prizes) Handlers() []replay.Handler {
	return []replay.Handler{
		replay.Command("award-prize", replay.ByServer, f.award),
		replay.Command("void-prize", replay.ByAdmin, f.void),
	}
}

func (f *prizes) award() {
	e := replay.Peek[*prize.Awarded](f.Commit)
	p, event := f.Players.Unfrozen(e.Player), ruleset.Find(f.Version.Events, func(l ruleset.LiveEvent) bool { return l.ID == e.Event })
	if event == nil || f.At < event.From || f.At >= event.Until {
		replay.Fail("the live event %.64q is not on", e.Event)
	}
	entry := ruleset.Find(event.Prizes, func(p ruleset.Prize) bool { return p.ID == e.Prize })
	if entry == nil {
		replay.Fail("the live event %s has no prize %.64q", event.ID, e.Prize)
	}
	had := f.had.Of(p)
	// After a merge there may be several.
	same := func(a award) bool { return a.event == e.Event && a.prize == e.Prize }
	for _, last := range *had {
		if same(last) && (entry.Every != ruleset.PerDay || f.Version.Period(ruleset.PerDay, f.At).Contains(last.at)) {
			replay.Fail("%s already had the prize %s at %s", p.ID, entry.ID, last.at)
		}
	}
	*had = append(slices.DeleteFunc(*had, same), award{event: event.ID, prize: entry.ID, at: f.At})
	terms := ledger.Terms{Kind: ledger.Prize, Cause: f.Numbered("award")}
	var paid, withheld ledger.Goods
	for _, q := range replay.Goods(entry.Reward(), entry.Cards...) {
		over := f.Books.Pay(f.Version, ledger.Prizes, p.Account(), q.Asset, q.Amount, terms)
		paid.Add(q.Asset.Times(q.Amount - over))
		withheld.Add(q.Asset.Times(over))
	}
	replay.Emit(f.Commit, &prize.Awarded{
		Award:           terms.Cause,
		Player:          p.ID,
		Event:           event.ID,
		Prize:           entry.ID,
		Cards:           entry.Cards,
		Stars:           paid.Stars,
		Withheld:        withheld.Stars,
		Amounts:         paid.Amounts,
		WithheldAmounts: withheld.Amounts,
	})
	f.Claims.Add(claims.Ends, terms.Cause, f.Position, awardOutcome(&prize.Voided{
		Player: p.ID, Event: event.ID, Prize: entry.ID, Cards: entry.Cards, Stars: paid.Stars, Amounts: paid.Amounts, AwardedAt: f.At,
	}))
}

// awardOutcome hashes what a void quotes of its award.
func awardOutcome(e *prize.Voided) claims.Outcome {
	others := lotOutcome(ledger.Lot{Amounts: e.Amounts, Cards: e.Cards})
	return claims.OutcomeOf([...]any{e.Player, e.Event, e.Prize, e.Stars, others, e.AwardedAt})
}

// void lets the prize be awarded again, unless the player has had it since.
func (f *prizes) void() {
	e := replay.Take[*prize.Voided](f.Commit)
	p, r := f.Players.Heir(e.Player), reverse(f.Engine, e.Award, e.Void, awardOutcome(e))
	gave := e.Amounts.WithStars(e.Stars)
	if worth := e.Repriced; worth != nil {
		gave = worth.Amounts.WithStars(worth.Stars)
	}
	r.takeAllBack(p, ledger.Prizes, replay.Goods(gave, e.Cards...), 0)
	r.finish(p)
	had := f.had.Of(p)
	if i := slices.Index(*had, award{event: e.Event, prize: e.Prize, at: e.AwardedAt}); i >= 0 {
		*had = slices.Delete(*had, i, i+1)
	}
}
