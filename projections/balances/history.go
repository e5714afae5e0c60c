package balances

import (
	"cmp"
	"slices"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/daily"
	"starledger/projections/players"
	"starledger/projections/rules"
)

// changesAtOnce is how many of a player's movements a history reads together. It skips
// by the checkpoints to the end of a day that lies further back.
const changesAtOnce = 2 * checkpointEvery

// History is a player's balance of one currency over some days.
type History struct {
	Items    []DayAmount `json:"items" doc:"Oldest first and without gaps. None is before the player's registration."`
	CutShort bool        `json:"cut_short" doc:"False, since no day is left out. The first release left out those more than 50,000 movements back."`
}

// DayAmount is what a player could spend of a currency at the end of a day.
type DayAmount struct {
	Day    string `json:"day" example:"2027-01-31" doc:"In the realm's present time zone."`
	Amount int64  `json:"amount" doc:"What could be spent at the day's end, in the smallest unit."`
}

// StarHistory is a History of stars.
type StarHistory struct {
	Items    []DayBalance `json:"items" doc:"Oldest first and without gaps. None is before the player's registration."`
	CutShort bool         `json:"cut_short" doc:"False, since no day is left out. The first release left out those more than 50,000 movements back."`
}

// DayBalance is the stars that a player could spend at the end of a day.
type DayBalance struct {
	Day   string `json:"day" example:"2027-01-31" doc:"In the realm's present time zone."`
	Stars int64  `json:"stars" doc:"The stars that could be spent at the day's end."`
}

// AsStars returns the history as the read of stars has it.
func (h History) AsStars() StarHistory {
	var stars StarHistory
	for _, day := range h.Items {
		stars.Items = append(stars.Items, DayBalance{Day: day.Day, Stars: day.Amount})
	}
	return stars
}

// HistoryOf returns up to count days, of which the last is that of now or of the cut.
func HistoryOf(
	r *projections.Reader, id player.ID, currency ruleset.CurrencyID, count int, now calendar.Instant, cut projections.Cut,
) (history History, err error) {
	p, missing := players.FindAt(r, id, cut)
	current, err := rules.Current(r)
	if err = cmp.Or(missing, err); err != nil {
		return history, err
	}
	zone := current.Rules.Timezone
	last := max(p.RegisteredAt, min(now, cut.At))
	days := daily.LastDays(zone, p.RegisteredAt, last, count)
	ends := dayEnds(zone, days, last, cut)
	oldest, err := MovementsThrough(r, ends[0])
	if err != nil {
		return history, err
	}
	history.Items = make([]DayAmount, len(days))
	var then *book
	var changes []change
	for i, end := range slices.Backward(ends) {
		for ; len(changes) > 0 && !end.Includes(changes[0].at, changes[0].position); changes = changes[1:] {
			then.undo(changes[0])
		}
		if then == nil || len(changes) == 0 && then.last > oldest {
			if then, err = bookAt(r, id, end); err != nil {
				return history, err
			}
			if changes, err = changesBack(r, id, then.last, oldest, changesAtOnce); err != nil {
				return history, err
			}
		}
		history.Items[i] = DayAmount{Day: days[i], Amount: then.Currencies[currency]}
	}
	return history, nil
}

// dayEnds returns the cut at the end of each of some days. The last day holds an instant, and ends at a cut.
func dayEnds(zone calendar.Zone, days []string, last calendar.Instant, cut projections.Cut) []projections.Cut {
	ends := slices.Repeat([]projections.Cut{cut}, len(days))
	period := zone.Day(last)
	for i := len(days) - 2; i >= 0; i-- {
		for zone.DayName(period.From) > days[i] {
			period = zone.Day(period.From - 1)
		}
		ends[i].At = period.Until - 1
	}
	return ends
}
