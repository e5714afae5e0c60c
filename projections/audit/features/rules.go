package features

import (
	"slices"

	"starledger/aggregates/limits"
	"starledger/aggregates/pack"
	"starledger/aggregates/rulebook"
	"starledger/aggregates/ruleset"
	"starledger/projections/audit/replay"
)

// maxWithdrawn is how many live events are counted after rule sets left them out.
const maxWithdrawn = 100

// ruleSets replays the publishing of rule sets.
type ruleSets struct {
	*replay.Engine
	packs   *packs
	seasons *seasons
	// waiting is the rule set that is to take effect later, or nil.
	waiting *rulebook.Scheduled
	// numbers has the number of each text id, and decimals the latest of each currency, over all versions.
	numbers  map[string]ruleset.CardID
	decimals map[ruleset.CurrencyID]int
}

func newRuleSets(e *replay.Engine, packs *packs, seasons *seasons) *ruleSets {
	return &ruleSets{
		Engine: e, packs: packs, seasons: seasons, numbers: map[string]ruleset.CardID{}, decimals: map[ruleset.CurrencyID]int{},
	}
}

func (f *ruleSets) Handlers() []replay.Handler {
	return []replay.Handler{
		replay.Command("publish-rules", replay.ByAdmin, f.publishOrSchedule),
		replay.Command("withdraw-rules", replay.ByAdmin, f.withdraw),
		replay.Expiry(f.takeEffect),
		replay.Guard(f.needsNoneDue),
	}
}

func (f *ruleSets) publish() {
	e := replay.Take[*rulebook.Published](f.Commit)
	unpacked, err := rulebook.Unpack(e)
	if err != nil {
		replay.Fail("its rule set is unreadable: %v", err)
	}
	rules := unpacked.Rules
	f.Version = &replay.Version{RuleSet: rules, Number: f.Version.Number + 1, Counted: f.countedEvents(rules)}
	// The packed bytes are left out, so that no message quotes them.
	replay.Expect("the rule set",
		rulebook.Published{Version: e.Version, Digest: e.Digest, LiveEvents: e.LiveEvents},
		rulebook.Published{Version: f.Version.Number, Digest: rules.Digest(), LiveEvents: f.Version.Counted})
	f.keepCardNumbers()
	f.keepDecimals()
	if replay.Has[*pack.SweepStarted](f.Commit) {
		f.packs.startSweep(false)
	}
}

// keepCardNumbers fails if the new version gives a text id another number than it ever had.
func (f *ruleSets) keepCardNumbers() {
	for _, card := range f.Version.Cards {
		if card.TextID == "" {
			continue
		}
		if had, known := f.numbers[card.TextID]; known && had != card.ID {
			replay.Fail("card %.64q has the number %d, but was published as %d", card.TextID, card.ID, had)
		}
		f.numbers[card.TextID] = card.ID
	}
}

// keepDecimals fails if the new version moves the point of a currency that players own.
func (f *ruleSets) keepDecimals() {
	for _, currency := range f.Version.Currencies {
		had, known := f.decimals[currency.ID]
		inUse := func(s replay.Supply) bool { return s.Currency == currency.ID && s.Amount.Sign() > 0 }
		if known && had != currency.Decimals && slices.ContainsFunc(f.Supplies(), inUse) {
			replay.Fail("%s goes from %d to %d decimals while players own some", currency.ID, had, currency.Decimals)
		}
		f.decimals[currency.ID] = currency.Decimals
	}
}

// countedEvents works out from when each live event counts, once rules are published.
func (f *ruleSets) countedEvents(rules *ruleset.RuleSet) (events []limits.LiveEvent) {
	horizon := f.At.Add(-exactFor)
	known := slices.DeleteFunc(slices.Clone(f.Version.Counted), func(e limits.LiveEvent) bool { return e.Until <= horizon })
	for _, event := range rules.Events {
		counted := limits.LiveEvent{ID: event.ID, PublishedAt: f.At, CountsFrom: max(f.At, event.From), Until: event.Until}
		if i := slices.IndexFunc(known, func(e limits.LiveEvent) bool { return e.ID == event.ID }); i >= 0 {
			counted.PublishedAt = known[i].PublishedAt
			counted.CountsFrom = max(counted.PublishedAt, event.From)
			if counted.CountsFrom < horizon {
				counted.CountsFrom = min(horizon, known[i].CountsFrom)
			}
			known = slices.Delete(known, i, i+1)
		}
		events = append(events, counted)
	}
	return append(events, known[:min(len(known), maxWithdrawn)]...)
}
