package rules

import (
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ruleset"
	"starledger/projections"
)

// RealmCalendar is the realm's time, by which offers end and limits start again.
type RealmCalendar struct {
	Now      calendar.Instant `json:"now" doc:"The time by the ledger's clock."`
	Timezone calendar.Zone    `json:"timezone" doc:"The IANA zone in which hours, days, weeks and seasons are counted."`
	Season   string           `json:"season" example:"2027-01" doc:"The current season: a month, a week such as 2027-W03, or all."`
	Resets   Resets           `json:"resets" doc:"When the limits, quotas and budgets of each window next start again."`
}

// Resets are the ends of the periods that hold an instant.
type Resets struct {
	Hour   calendar.Instant  `json:"hour" doc:"The start of the next hour."`
	Day    calendar.Instant  `json:"day" doc:"The start of the next day."`
	Week   calendar.Instant  `json:"week" doc:"The start of the next Monday."`
	Season *calendar.Instant `json:"season" doc:"The start of the next season, or null if the game has no seasons."`
}

// CalendarAt returns the calendar of the current rule set.
func CalendarAt(r *projections.Reader, now calendar.Instant) (RealmCalendar, error) {
	current, err := Current(r)
	if err != nil {
		return RealmCalendar{}, err
	}
	set := current.Rules
	resets := Resets{
		Hour: set.Period(ruleset.PerHour, now).Until,
		Day:  set.Period(ruleset.PerDay, now).Until,
		Week: set.Period(ruleset.PerWeek, now).Until,
	}
	if season := set.Period(ruleset.PerSeason, now); season != ruleset.Forever {
		resets.Season = &season.Until
	}
	return RealmCalendar{Now: now, Timezone: set.Timezone, Season: set.SeasonAt(now), Resets: resets}, nil
}
