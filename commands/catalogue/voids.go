package catalogue

import (
	"starledger/aggregates/access"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/void"
)

// VoidTerms are part of each void's body.
type VoidTerms struct {
	Reason         string `json:"reason" maxLength:"1000" doc:"Why it is undone. It is kept with the void."`
	TakeWhatIsLeft bool   `json:"take_what_is_left,omitzero" doc:"Void it even if the goods are gone, and record the shortfall."`
	Refund         int64  `json:"refund,omitzero" minimum:"1" maximum:"1000000000" doc:"Stars that compensate each of its players."`
	JobStep
}

func (t *VoidTerms) check() error { return checkReason(t.Reason) }

func (t *VoidTerms) order() void.Order {
	return void.Order{Reason: t.Reason, TakeWhatIsLeft: t.TakeWhatIsLeft, Refund: t.Refund}
}

type voidResult struct {
	Movements         []ledger.Moved         `json:"movements" doc:"The movements of stars and cards that undid it."`
	CurrencyMovements []ledger.CurrencyMoved `json:"currency_movements,omitempty" doc:"The movements of the other currencies."`
	Shortfalls        []ledger.Goods         `json:"shortfalls" doc:"What could not be taken back."`
	Withheld          []ledger.Goods         `json:"withheld" doc:"What a ceiling had no room for."`
}

func undone(u void.Result, err error) (voidResult, Outcome, error) {
	result := voidResult{Shortfalls: u.Shortfalls, Withheld: u.Withheld}
	for _, movement := range u.Moves {
		switch moved := movement.(type) {
		case *ledger.Moved:
			result.Movements = append(result.Movements, *moved)
		case *ledger.CurrencyMoved:
			result.CurrencyMovements = append(result.CurrencyMovements, *moved)
		}
	}
	return result, emit(u.Events...), err
}

func voidCommand(name, summary, example string, refusals ...commit.Code) Command {
	return Command{
		Name: name, Summary: summary, Example: example, Role: access.Admin, Previews: true,
		Refusals: append(refusals, void.AlreadyVoided, void.GoodsGone, commit.FeatureOff),
	}
}
