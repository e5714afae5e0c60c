package daily

import (
	"cmp"
	"strings"

	"starledger/aggregates/ledger"
	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/rules"
)

// Flow is what one kind of movement brought into play and took out of it, in one day.
type Flow struct {
	Day            string      `json:"day" example:"2027-01-31" doc:"In the realm's time zone as it then was."`
	Kind           ledger.Kind `json:"kind" doc:"The kind of the movements, such as duel_reward or trade_fee."`
	StarsCreated   int64       `json:"stars_created" doc:"The stars that system accounts gave to players."`
	StarsDestroyed int64       `json:"stars_destroyed" doc:"The stars that they took from players."`
	CardsCreated   int64       `json:"cards_created" doc:"The copies that system accounts gave to players."`
	CardsDestroyed int64       `json:"cards_destroyed" doc:"The copies that they took from players."`

	Accounts []AccountFlow `json:"accounts,omitempty" doc:"The game's own currencies, and all that exchanges moved, by source or sink."`
}

// allCards is the asset of an AccountFlow that counts copies. No currency has this id.
const allCards = "cards"

// AccountFlow is the part of a flow that one system account had in one asset.
type AccountFlow struct {
	Account ledger.Account `json:"account" example:"@exchange:quest" doc:"The system account that gave or took."`
	Asset   string         `json:"asset" example:"gold" doc:"A currency's id, or cards for the copies of all cards."`
	Turnover
}

// Flows are a page of flows, and what they add up to over all time.
type Flows struct {
	projections.Page[Flow]
	Stars int64 `json:"stars" doc:"The stars that players hold or have staked now."`
	Cards int64 `json:"cards" doc:"The copies that players hold or have staked now."`

	Supply ruleset.Amounts `json:"supply,omitempty" doc:"What players hold now of each of the game's own currencies."`
}

// ListFlows returns the flows of some days, newest first. from and until are included, or are empty.
func ListFlows(r *projections.Reader, from, until string, paging projections.Paging) (flows Flows, err error) {
	const list = "flows"
	first, err := paging.First(list)
	if err != nil {
		return flows, err
	}
	day, kind, _ := strings.Cut(first, " ")
	until = cmp.Or(until, afterAllDays)
	if first == "" || until < day {
		day, kind = until, ""
	}
	flows.Page, err = projections.ReadPage(r, list, paging, `
		select day, kind, stars_created, stars_destroyed, cards_created, cards_destroyed from flows
		where day >= $1 and day <= $2 and (day < $2 or kind >= $3) order by day desc, kind limit $4`,
		[]any{from, day, kind, paging.Rows()}, func(row projections.Row) (key string, f Flow, err error) {
			err = row.Scan(&f.Day, &f.Kind, &f.StarsCreated, &f.StarsDestroyed, &f.CardsCreated, &f.CardsDestroyed)
			return f.Day + " " + string(f.Kind), f, err
		})
	inPlay, suppliesErr := suppliesNow(r)
	current, rulesErr := rules.Current(r)
	if err := cmp.Or(err, suppliesErr, rulesErr); err != nil {
		return flows, err
	}
	flows.Stars = inPlay[ruleset.StarsID].amount
	flows.Cards = inPlay[allCards].amount
	flows.Supply = inPlay.own(current.Rules, afterAllDays)
	return flows, addAccounts(r, flows.Items)
}

// addAccounts fills in the accounts of some flows, which are newest first.
func addAccounts(r *projections.Reader, flows []Flow) error {
	if len(flows) == 0 {
		return nil
	}
	accounts := map[flowKey][]AccountFlow{}
	err := r.Query(`
		select day, kind, account, asset, created, destroyed from account_flows
		where day >= $1 and day <= $2 order by day, kind, account, asset`,
		[]any{flows[len(flows)-1].Day, flows[0].Day}, func(row projections.Row) error {
			var key flowKey
			var a AccountFlow
			err := row.Scan(&key.day, &key.kind, &a.Account, &a.Asset, &a.Created, &a.Destroyed)
			accounts[key] = append(accounts[key], a)
			return err
		})
	for i, flow := range flows {
		flows[i].Accounts = accounts[flowKey{flow.Day, flow.Kind}]
	}
	return err
}
