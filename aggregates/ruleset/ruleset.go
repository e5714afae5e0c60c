// Package ruleset is the model of a realm's rule set: its shape, the checks that
// its values must pass, its stored form and digest, and the differences between
// two versions. commands/rulefiles reads one from files and writes it back.
package ruleset

import (
	"strings"

	"starledger/aggregates/kernel/calendar"
)

// RuleSet is a checked rule set with its defaults filled in. It is shared
// between goroutines and never changed. A nil section is a feature that is off.
//
// Its JSON form is what the log stores and the API shows, so a field is never
// renamed or removed, and a new one is omitted while it has its zero value.
type RuleSet struct {
	Timezone calendar.Zone `json:"timezone" doc:"The IANA zone in which hours, days, weeks and seasons are counted."`
	Season   Season        `json:"season" enum:"month,week,none" doc:"How long a season of tiers and ladders lasts."`
	Public   bool          `json:"public" doc:"True if rules, odds, ladders and draws can be read without a key."`
	// Cards are in order of id.
	Cards   []Card      `json:"cards,omitempty" doc:"The game's cards, in order of number."`
	Stars   *Stars      `json:"stars,omitzero" doc:"The settings of stars. Absent if the game has none."`
	Duels   *Duels      `json:"duels,omitzero" doc:"The settings of story and free duels. Absent if they are off."`
	Limits  []Limit     `json:"limits,omitempty" doc:"The caps on what a player wins in a period."`
	Events  []LiveEvent `json:"events,omitempty" doc:"The live events, with their prizes."`
	Starter *Starter    `json:"starter,omitzero" doc:"How a new player's deck is dealt. Absent if none is."`
	Level   *Level      `json:"level,omitzero" doc:"How match wins add to a level. Absent if they do not."`

	WelcomePack *WelcomePack `json:"welcome_pack,omitzero" doc:"The pack that each player can open once, if there is one."`
	Shop        *Shop        `json:"shop,omitzero" doc:"What players can buy. Absent if there is no shop."`
	Trades      *Trades      `json:"trades,omitzero" doc:"The settings of trades. Absent if they are off."`
	Matches     *Matches     `json:"matches,omitzero" doc:"The settings of matches between players. Absent if they are off."`
	Wagers      *Wagers      `json:"wagers,omitzero" doc:"The settings of stakes on matches. Absent if they are off."`
	Ladders     []Ladder     `json:"ladders,omitempty" doc:"The rankings that matches can count for."`
	Freeze      *Freeze      `json:"freeze,omitzero" doc:"What servers apply to a frozen player. Absent if freezes are off."`

	// Currencies are the game's own. AllCurrencies adds stars to them.
	Currencies []Currency `json:"currencies,omitempty" doc:"The game's own currencies, beside stars or in their place."`
	// OwnRarities take the place of the usual four, and are lowest first.
	OwnRarities []Rarity   `json:"rarities,omitempty" doc:"The game's own rarities, lowest first. Absent for the usual four."`
	Exchanges   []Exchange `json:"exchanges,omitempty" doc:"The rules by which players pay some things and get others."`
	Deck        *Deck      `json:"deck,omitzero" doc:"The decks that players may set. If absent, starter says."`
	Snapshots   *Snapshots `json:"snapshots,omitzero" doc:"The settings of stored inventories. Absent for the defaults."`

	Hidden []Setting `json:"hidden,omitempty" enum:"same_ip_streak,quit_commands" doc:"The settings that are emptied for a reader without a key."`

	// CardNumbers has the number of each text id. IndexCards makes it from Cards.
	CardNumbers map[string]CardID `json:"-"`
}

// Season says how long a season lasts.
type Season string

// The lengths of a season.
const (
	Monthly   Season = "month"
	Weekly    Season = "week"
	NoSeasons Season = "none"
)

// Seasons lists them.
var Seasons = [...]Season{Monthly, Weekly, NoSeasons}

// LengthOf returns the place in Seasons of the length that a season's name shows.
func LengthOf(season string) int {
	switch {
	case strings.Contains(season, "W"):
		return 1
	case season == "all":
		return 2
	}
	return 0
}

// SeasonAt names the season that holds an instant: 2027-01, 2027-W03 or "all".
func (r *RuleSet) SeasonAt(i calendar.Instant) string {
	switch r.Season {
	case Monthly:
		return r.Timezone.MonthName(i)
	case Weekly:
		return r.Timezone.WeekName(i)
	default:
		return "all"
	}
}

// Level says how a player's level adds up.
type Level struct {
	OnlineWinsPerLevel int `json:"online_wins_per_level" doc:"The counted match wins that add one level."`
}
