package balances

import (
	"cmp"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/players"
)

// MaxStatementLines bounds the movements of one statement, which is never paged:
// its balances are only of use with every line between them.
const MaxStatementLines = 50_000

// Statement is a player's movements in a period, between the balances before and after.
type Statement struct {
	Player    player.ID         `json:"player"`
	From      *calendar.Instant `json:"from" doc:"The first instant that is included, or null if none was asked for."`
	To        *calendar.Instant `json:"to" doc:"The first instant that is left out, or null if none was asked for."`
	Opening   []Balance         `json:"opening" doc:"Before the period: each currency, and each card that was owned."`
	Movements []Movement        `json:"movements" doc:"Oldest first."`
	Closing   []Balance         `json:"closing" doc:"The same balances after the period."`
}

// StatementOf returns a player's statement for a period.
func StatementOf(r *projections.Reader, id player.ID, period projections.Period) (Statement, error) {
	s := Statement{Player: id, From: period.From, To: period.To}
	if err := period.Check(); err != nil {
		return s, err
	}
	current, err := players.Rules(r, id, projections.Present)
	if err != nil {
		return s, err
	}
	then, err := bookAt(r, id, period.End())
	before, beforeErr := MovementsBefore(r, period)
	if err := cmp.Or(err, beforeErr); err != nil {
		return s, err
	}
	opening, closing := then.amounts(), then.amounts()
	err = r.Query(Chain+`select `+movementColumns+` from chain c cross join movements m where m.id = c.id order by c.depth desc`,
		[]any{string(id), then.last, before, int64(MaxStatementLines + 1)}, func(row projections.Row) error {
			if len(s.Movements) == MaxStatementLines {
				return projections.Invalid("%s has more than %d movements in that period; ask for a shorter one", id, MaxStatementLines)
			}
			_, m, err := scanMovement(row, id)
			s.Movements = append(s.Movements, m)
			opening[ParseAsset(m.Asset)] -= m.Amount
			return err
		})
	listed := listedCurrencies(current.Rules)
	s.Opening, s.Closing = opening.list(listed...), closing.list(listed...)
	return s, err
}

// listedCurrencies are those that a statement has even at zero. A game with no
// currency at all has its stars listed.
func listedCurrencies(set *ruleset.RuleSet) (listed []ledger.Asset) {
	for _, currency := range set.AllCurrencies() {
		listed = append(listed, ParseAsset(string(currency.ID)))
	}
	if len(listed) == 0 {
		return []ledger.Asset{ledger.Stars}
	}
	return listed
}
