package daily

import (
	"cmp"
	"slices"
	"time"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/rules"
)

// Play counts what players did. A void takes nothing off.
type Play struct {
	Players int64 `json:"players" doc:"Accounts that were registered or imported."`
	Duels   int64 `json:"duels" doc:"Story and free duels that were started."`
	Trades  int64 `json:"trades" doc:"Trades that were settled."`
	Matches int64 `json:"matches" doc:"Matches that were started."`
}

func (p Play) plus(more Play) Play {
	return Play{
		Players: p.Players + more.Players,
		Duels:   p.Duels + more.Duels,
		Trades:  p.Trades + more.Trades,
		Matches: p.Matches + more.Matches,
	}
}

// Day is one day of a realm.
type Day struct {
	Day string `json:"day" example:"2027-01-31" doc:"The date in the realm's time zone."`
	Play
	StarsCreated   int64 `json:"stars_created" doc:"The stars that system accounts gave to players that day."`
	StarsDestroyed int64 `json:"stars_destroyed" doc:"The stars that they took from players that day."`
	Supply         int64 `json:"supply" doc:"The stars that players held or had staked at the day's end."`

	Currencies map[ruleset.CurrencyID]CurrencyDay `json:"currencies,omitempty" doc:"The game's own currencies, if it has any."`
}

// Days are the last days of a realm.
type Days struct {
	Items []Day `json:"items" doc:"Oldest first and without gaps, up to today. None is before the realm's first."`
	Total Play  `json:"total" doc:"The play of all time, not only of these days."`
}

// LastDays names up to count days in order, from no earlier than first up to last.
func LastDays(zone calendar.Zone, first, last calendar.Instant, count int) (days []string) {
	end, _ := time.Parse(time.DateOnly, zone.DayName(last)) // DayName gives this layout.
	for back := count - 1; back >= 0; back-- {
		if day := end.AddDate(0, 0, -back).Format(time.DateOnly); day >= zone.DayName(first) {
			days = append(days, day)
		}
	}
	return days
}

// afterAllDays sorts after the name of any day.
const afterAllDays = "9999-99-99"

// ListDays returns up to count days.
func ListDays(r *projections.Reader, count int, now calendar.Instant) (Days, error) {
	var created calendar.Instant
	current, err := rules.Current(r)
	if err == nil {
		_, err = r.One(`select published_at from rule_sets where version = 1`, nil, &created)
	}
	if err != nil {
		return Days{}, err
	}
	var days Days
	_, totalErr := r.One(`select players, duels, trades, matches from play_totals`, nil,
		&days.Total.Players, &days.Total.Duels, &days.Total.Trades, &days.Total.Matches)
	inPlay, suppliesErr := suppliesNow(r)
	names := LastDays(current.Rules.Timezone, min(created, now), now, count)
	rows, err := projections.ReadAll(r, `
		select day, players, duels, trades, matches, cast(0 as bigint), cast(0 as bigint) from days where day >= $1
		union all
		select day, 0, 0, 0, 0, cast(sum(stars_created) as bigint), cast(sum(stars_destroyed) as bigint)
		from flows where day >= $1 group by day
		order by 1 desc`, func(row projections.Row, d *Day) error {
		return row.Scan(&d.Day, &d.Players, &d.Duels, &d.Trades, &d.Matches, &d.StarsCreated, &d.StarsDestroyed)
	}, names[0])
	if err := cmp.Or(totalErr, suppliesErr, err); err != nil {
		return Days{}, err
	}
	days.Items = make([]Day, len(names))
	stars := inPlay[ruleset.StarsID].amount
	for i, name := range slices.Backward(names) {
		day := Day{Day: name, Supply: stars}
		// After a change of zone a row may be of tomorrow. It then counts for today.
		for ; len(rows) > 0 && rows[0].Day >= name; rows = rows[1:] {
			day.Play = day.plus(rows[0].Play)
			day.StarsCreated += rows[0].StarsCreated
			day.StarsDestroyed += rows[0].StarsDestroyed
		}
		stars -= day.StarsCreated - day.StarsDestroyed
		days.Items[i] = day
	}
	return days, addCurrencies(r, current.Rules, inPlay, days.Items)
}
