// Package debt owns what players owe after a correction, and its repayment.
//
// A debtor has none of the currency that they owe. Whatever reaches their account makes
// a deadline due at once, so it is taken before any command could spend it, and no
// feature that pays a player needs to know of debts.
package debt

import (
	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/reward"
	"starledger/aggregates/ruleset"
)

// repayment is the kind of the deadline at which a debtor's income is taken.
const repayment feature.Kind = "repayment"

// Incurred adds to what a player owes.
type Incurred struct {
	Player     player.ID       `json:"player"`
	Correction string          `json:"correction" doc:"The correction that could not take these amounts."`
	Amounts    ruleset.Amounts `json:"amounts" doc:"What is added to the debt, by currency id."`
	Debts      ruleset.Amounts `json:"debts" doc:"All that the player owes afterwards."`
}

// Repaid takes a debtor's income. The commit's movements carry it.
type Repaid struct {
	Player  player.ID       `json:"player"`
	Amounts ruleset.Amounts `json:"amounts" doc:"What is repaid, by currency id."`
	Debts   ruleset.Amounts `json:"debts" doc:"All that the player still owes."`
}

// EventType implements commit.Event.
func (*Incurred) EventType() string { return "DebtIncurred.v1" }

// EventType implements commit.Event.
func (*Repaid) EventType() string { return "DebtRepaid.v1" }

// Format implements commit.Later.
func (*Incurred) Format() int { return commit.SecondFormat }

// Format implements commit.Later.
func (*Repaid) Format() int { return commit.SecondFormat }

// Debts is the feature: what each debtor owes.
type Debts struct {
	world *feature.World
	owed  table.Table[player.ID, ruleset.Amounts]
}

// Declare registers the feature.
func (d *Debts) Declare(world *feature.World) feature.Declaration {
	d.world = world
	return feature.Declaration{
		Events: []feature.Event{
			{Topic: "corrections", ForServers: true, Fold: feature.On(func(e *Incurred) { d.set(e.Player, e.Debts) })},
			{Topic: "corrections", ForServers: true, Fold: feature.On(func(e *Repaid) { d.set(e.Player, e.Debts) })},
		},
		Follows: []feature.Fold{
			feature.On(func(e *ledger.Moved) { d.watch(e.From, e.To) }),
			feature.On(func(e *ledger.CurrencyMoved) { d.watch(e.From, e.To) }),
			feature.On(d.foldMerge),
		},
		Tables: []table.Saver{&d.owed},
		Ends:   feature.Ends{repayment: d.repay},
	}
}

func (d *Debts) set(id player.ID, debts ruleset.Amounts) {
	if len(debts) == 0 {
		d.owed.Delete(id)
	} else {
		d.owed.Set(id, debts)
	}
	d.schedule(id)
}

// foldMerge hands the old id's debts to the new one.
func (d *Debts) foldMerge(e *player.Merge) {
	if old, owes := d.owed.Get(e.From); owes {
		own, _ := d.owed.Get(e.Into)
		d.set(e.From, nil)
		d.set(e.Into, reward.Total(own, old))
	}
}

// watch folds a movement between two accounts.
func (d *Debts) watch(from, to ledger.Account) {
	for _, id := range [...]player.ID{player.ID(from), player.ID(to)} {
		if _, owes := d.owed.Get(id); owes {
			d.schedule(id)
		}
	}
}

// schedule makes a repayment due for as long as a player has something to repay with.
func (d *Debts) schedule(id player.ID) {
	if len(d.repayable(id)) > 0 {
		d.world.Urgent.Set(repayment, string(id), d.world.At, feature.NoRules)
	} else {
		d.world.Urgent.Remove(repayment, string(id))
	}
}

func (d *Debts) repayable(id player.ID) ruleset.Amounts {
	owed, _ := d.owed.Get(id)
	book, amounts := d.world.Books.Book(id), reward.Sum{}
	for currency, debt := range owed {
		amounts.Add(currency, min(debt, book.Amount(ledger.Money(currency))))
	}
	return ruleset.Amounts(amounts)
}

// Incur decides that a player owes some amounts more.
func (d *Debts) Incur(id player.ID, correction string, amounts ruleset.Amounts) *Incurred {
	owed, _ := d.owed.Get(id)
	return &Incurred{Player: id, Correction: correction, Amounts: amounts, Debts: reward.Total(owed, amounts)}
}

func (d *Debts) repay(m feature.Moment, due feature.Deadline) []commit.Event {
	id := player.ID(due.ID)
	owed, _ := d.owed.Get(id)
	repaid := &Repaid{Player: id, Amounts: d.repayable(id), Debts: reward.Total(owed)}
	reward.Sum(repaid.Debts).SubtractAll(repaid.Amounts)
	plan := d.world.Books.Plan(d.world.NextID("repayment"), "", m.Now)
	plan.Post(ledger.Of(id), ledger.Corrections, ledger.Terms{Kind: ledger.Repayment}, ledger.BundleOf(repaid.Amounts)...)
	return plan.Events(repaid)
}
