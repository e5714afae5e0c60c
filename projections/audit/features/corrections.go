package features

import (
	"strings"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
	"starledger/aggregates/ruleset"
	"starledger/projections/audit/replay"
)

// corrections replays what admins give and take.
type corrections struct {
	*replay.Engine
	// removed counts the copies of each card that were removed, and not granted since.
	removed map[ruleset.CardID]int64
}

func newCorrections(e *replay.Engine) *corrections {
	return &corrections{Engine: e, removed: map[ruleset.CardID]int64{}}
}

func (f *corrections) Handlers() []replay.Handler {
	return []replay.Handler{
		replay.Command("grant", replay.ByAdmin, f.grant),
		replay.Command("remove", replay.ByAdmin, f.remove),
		replay.Command("transfer-stars", replay.ByAdmin, f.transferStars),
	}
}

// firstPosting returns the first posting of a commit whose movements say what was asked for.
func firstPosting(c *replay.Commit) ledger.Posting {
	if len(c.Movements) > 0 {
		for posting := range ledger.PostingsOf(c.Movements[0]) {
			return posting
		}
	}
	replay.Fail("this %s moves nothing", c.Command)
	return ledger.Posting{}
}

// asked returns a correction's first posting, and the terms of all.
func (f *corrections) asked(kind ledger.Kind) (ledger.Posting, ledger.Terms) {
	first := firstPosting(f.Commit)
	if strings.TrimSpace(first.Reason) == "" {
		replay.Fail("a correction needs a movement with a reason")
	}
	f.Summary.Corrections++
	return first, ledger.Terms{Kind: kind, Cause: f.Numbered("correction"), Reason: first.Reason}
}

func (f *corrections) grant() {
	first, terms := f.asked(ledger.Grant)
	p := f.Players.Open(player.ID(first.To))
	retired := false
	for _, m := range f.Movements {
		for asked := range ledger.PostingsOf(m) {
			if asked.Asset.IsCard() {
				retired = f.grantsBack(asked.Asset.Card, asked.Amount) || retired
			}
			f.Books.PayInFull(f.Version, ledger.Corrections, p, asked.Asset.Times(asked.Amount), terms)
		}
	}
	if retired && f.Summary.Format == commit.FirstFormat {
		replay.Emit(f.Commit, &realm.FormatRaised{To: commit.SecondFormat})
	}
}

// grantsBack counts granted copies, and reports whether their card is retired. Then as many must have been removed.
func (f *corrections) grantsBack(card ruleset.CardID, copies int64) bool {
	retired := f.Version.Card(card) == nil
	if retired && copies > f.removed[card] {
		replay.Fail("rule-set version %d has no card %d, and only %d removed copies can be granted back",
			f.Version.Number, card, f.removed[card])
	}
	f.removed[card] = max(0, f.removed[card]-copies)
	return retired
}

func (f *corrections) transferStars() {
	first, terms := f.asked(ledger.Transfer)
	pair := f.Players.Pair(player.Pair{player.ID(first.From), player.ID(first.To)})
	for _, p := range pair {
		f.Players.Open(p.ID)
	}
	if first.Asset.IsCard() {
		replay.Fail("a transfer moves a currency, and not %s", first.Asset)
	}
	f.Books.PayInFull(f.Version, pair[0].Account(), pair[1], first.Asset.Times(first.Amount), terms)
}

// remove takes bound copies last. The stars are all in the first movement.
func (f *corrections) remove() {
	first, terms := f.asked(ledger.Removal)
	p := f.Players.Open(player.ID(first.From))
	bound := terms
	bound.Bound = true
	for i, m := range f.Movements {
		for asked := range ledger.PostingsOf(m) {
			if i > 0 && asked.Asset == ledger.Stars {
				continue
			}
			lacking, _ := f.Books.Seize(p, ledger.Corrections, asked.Asset, asked.Amount, terms)
			f.Books.Post(p.Account(), ledger.Corrections, asked.Asset, lacking, bound)
			if asked.Asset.IsCard() {
				f.removed[asked.Asset.Card] += asked.Amount
			}
		}
	}
}
