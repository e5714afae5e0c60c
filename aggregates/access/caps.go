package access

import (
	"maps"
	"slices"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/ruleset"
)

// Cards is the entry of a daily cap that counts the copies of all cards together.
const Cards ruleset.CurrencyID = "cards"

// alwaysCapped is true of the roles that can give something away, and are not trusted with everything.
func (r Role) alwaysCapped() bool { return r == Support || r == Moderator }

// defaultCap leaves out a game's own currencies, of whose worth nothing is known.
func defaultCap(rules *ruleset.RuleSet) ruleset.Amounts {
	if rules.Stars == nil {
		return ruleset.Amounts{Cards: 10}
	}
	return ruleset.Amounts{ruleset.StarsID: 1000, Cards: 10}
}

// checkCap refuses a misspelt currency, which would otherwise be noticed only as a cap of nothing.
func checkCap(rules *ruleset.RuleSet, dailyCap ruleset.Amounts) error {
	for asset := range dailyCap.All() {
		if _, known := rules.Currency(asset); !known && asset != Cards {
			return commit.Refuse(ledger.UnknownCurrency, "daily_cap names %s, which is neither a currency of the rule set nor cards", asset)
		}
	}
	return nil
}

// capsOn returns the keys whose caps a sender's commands count against.
func (r *Keyring) capsOn(sender string) []Key {
	if key := (*r.inForce)[sender]; key == nil || key.DailyCap == nil {
		return nil
	}
	return slices.DeleteFunc(r.line(sender), func(key Key) bool { return key.DailyCap == nil })
}

// Charge decides to count a command's events against the daily caps of its sender and of the
// keys above it, or denies the command. So a key gains nothing by making others.
func (r *Keyring) Charge(m feature.Moment, sentAs Role, events []commit.Event) ([]commit.Event, error) {
	keys := r.capsOn(m.Sender)
	if len(keys) == 0 {
		return nil, nil
	}
	moved := counted(sentAs, events)
	if len(moved) == 0 {
		return nil, nil
	}
	var charges []commit.Event
	for _, key := range keys {
		charge := &CapUsed{ID: key.ID, Used: ruleset.Amounts{}, Until: r.world.Rules().Timezone.Day(m.Now).Until}
		if before, _ := r.used.Get(key.ID); m.Now < before.Until {
			charge.Used, charge.Until = maps.Clone(before.Used), before.Until
		}
		for asset, amount := range moved.All() {
			if left := key.DailyCap[asset] - charge.Used[asset]; amount > left {
				return nil, deny(CapReached, "this moves %d %s, and the key %q has %d left of its daily cap of %d, until %s",
					amount, asset, key.Name, left, key.DailyCap[asset], charge.Until)
			}
			charge.Used[asset] += amount
		}
		charges = append(charges, charge)
	}
	return charges, nil
}

// undoing is the event of a void.
type undoing interface{ FellShort() bool }

// counted sums what a cap counts of a command's events. sentAs is Server for a play command.
func counted(sentAs Role, events []commit.Event) ruleset.Amounts {
	fellShort := slices.ContainsFunc(events, func(event commit.Event) bool {
		void, is := event.(undoing)
		return is && void.FellShort()
	})
	moved := ruleset.Amounts{}
	for _, event := range events {
		for p := range ledger.PostingsOf(event) {
			switch {
			case !counts(sentAs, p, fellShort):
			case p.Asset.IsCard():
				moved[Cards] += p.Amount
			default:
				moved[p.Asset.Currency] += p.Amount
			}
		}
	}
	return moved
}

func counts(sentAs Role, p ledger.Posting, fellShort bool) bool {
	switch {
	case sentAs == Server:
		// A server can have these given at will. To deny a duel's reward would give its draw away.
		return p.From.IsSystem() && (p.Kind == ledger.Exchange || p.Kind == ledger.Prize)
	case p.From == ledger.Escrow, p.Kind == ledger.FeeBack:
		return false
	case p.Kind == ledger.Voiding:
		// A whole reversal creates nothing. One that pays a price back for goods that are gone does.
		return fellShort && p.From.IsSystem()
	}
	return true
}
