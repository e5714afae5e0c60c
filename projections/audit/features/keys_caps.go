package features

import (
	"starledger/aggregates/access"
	"starledger/aggregates/ledger"
	"starledger/aggregates/ruleset"
	"starledger/projections/audit/replay"
)

// charge counts the commit's movements against the caps of its sender and of the keys above it.
func (f *keys) charge(sender *apiKey, by replay.Sender) {
	moved := f.capped(by)
	for key := sender; key != nil && key.DailyCap != nil && len(moved) > 0; key = key.maker {
		if f.At >= key.used.Until {
			key.used = access.CapUsed{ID: key.ID, Used: ruleset.Amounts{}, Until: f.Version.Period(ruleset.PerDay, f.At).Until}
		}
		for asset, amount := range moved.All() {
			if amount > key.DailyCap[asset]-key.used.Used[asset] {
				replay.Fail("it moves %d %s, which passes the daily cap of %d of the key %s", amount, asset, key.DailyCap[asset], key.ID)
			}
			key.used.Used[asset] += amount
		}
		replay.Emit(f.Commit, &key.used)
	}
}

// capped returns what a cap counts of the commit's movements.
func (f *keys) capped(by replay.Sender) ruleset.Amounts {
	partial := false
	for _, event := range f.Untaken() {
		if void, is := event.(interface{ FellShort() bool }); is && void.FellShort() {
			partial = true
		}
	}
	moved := ruleset.Amounts{}
	for _, movement := range f.Movements {
		from, _ := movement.Accounts()
		kind := movement.Terms().Kind
		given := from.IsSystem() && (kind == ledger.Exchange || kind == ledger.Prize)
		returned := from == ledger.Escrow || kind == ledger.FeeBack || kind == ledger.Voiding && (!partial || !from.IsSystem())
		if by == replay.ByServer && !given || returned {
			continue
		}
		for p := range movement.Postings() {
			if p.Asset.IsCard() {
				moved[access.Cards] += p.Amount
			} else {
				moved[p.Asset.Currency] += p.Amount
			}
		}
	}
	return moved
}
