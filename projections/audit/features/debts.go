package features

import (
	"starledger/aggregates/debt"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections/audit/replay"
)

// debts replays what players owe. A debtor's income is taken before any further command.
type debts struct {
	*replay.Engine
	owed map[player.ID]signedSum
	// able has the debtors who have something to repay with.
	able map[player.ID]bool
}

func newDebts(e *replay.Engine) *debts {
	return &debts{Engine: e, owed: map[player.ID]signedSum{}, able: map[player.ID]bool{}}
}

func (f *debts) Handlers() []replay.Handler {
	return []replay.Handler{replay.Expiry(f.repay), replay.Observer(f.observe), replay.Guard(f.needsNoneAble)}
}

func (f *debts) needsNoneAble(replay.Sender) {
	for id := range f.able {
		replay.Fail("%s comes before %s has repaid a debt from what they have", f.Command, id)
	}
}

func (f *debts) observe(event commit.Event) {
	if len(f.owed) == 0 {
		return
	}
	switch e := event.(type) {
	case ledger.Movement:
		from, to := e.Accounts()
		f.review(player.ID(from))
		f.review(player.ID(to))
	case *player.Merge:
		if old := f.owed[e.From]; old != nil {
			delete(f.owed, e.From)
			f.add(e.Into, old)
			f.review(e.Into)
		}
	}
}

// review notes whether an account owes something that it could repay.
func (f *debts) review(id player.ID) {
	delete(f.able, id)
	for currency := range f.owed[id] {
		if f.Players.All[id].Holding(ledger.Money(currency)).Amount > 0 {
			f.able[id] = true
		}
	}
}

// incur replays an addition to a player's debts, unless it is of nothing.
func (f *debts) incur(p *replay.Player, correction string, amounts signedSum) {
	if len(amounts) == 0 {
		return
	}
	owed := f.add(p.ID, amounts)
	replay.Emit(f.Commit, &debt.Incurred{Player: p.ID, Correction: correction, Amounts: ruleset.Amounts(amounts), Debts: owed})
}

// add adds to what a player owes, and returns all of that.
func (f *debts) add(id player.ID, amounts signedSum) ruleset.Amounts {
	f.owed[id] = sumOf(f.owed[id])
	f.owed[id].addAll(amounts)
	return ruleset.Amounts(f.owed[id])
}

func (f *debts) repay(e *debt.Repaid) {
	if !f.able[e.Player] {
		replay.Fail("%.64s repays a debt, but owes nothing that they have", e.Player)
	}
	p, owed, repaid := f.Players.Get(e.Player), f.owed[e.Player], signedSum{}
	for currency, amount := range owed {
		repaid.add(currency, min(amount, p.Holding(ledger.Money(currency)).Amount))
		owed.add(currency, -repaid[currency])
	}
	terms := ledger.Terms{Kind: ledger.Repayment, Cause: f.Numbered("repayment")}
	f.Books.PostAll(p.Account(), ledger.Corrections, replay.Goods(ruleset.Amounts(repaid)), terms)
	replay.Emit(f.Commit, &debt.Repaid{Player: p.ID, Amounts: ruleset.Amounts(repaid), Debts: ruleset.Amounts(owed)})
	if len(owed) == 0 {
		delete(f.owed, p.ID)
		delete(f.able, p.ID)
	}
}
