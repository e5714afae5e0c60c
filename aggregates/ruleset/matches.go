package ruleset

import (
	"fmt"
	"slices"

	"starledger/aggregates/kernel/calendar"
)

// Matches are the settings of duels between two players.
type Matches struct {
	// Formats are the values of n in "best of n", in ascending order.
	Formats           []int             `json:"formats" doc:"The values that best_of may have, in ascending order."`
	DefaultFormat     int               `json:"default_format" doc:"The best_of of a mode that has no default of its own."`
	AllowEvenFormats  bool              `json:"allow_even_formats" doc:"True if formats may hold even numbers."`
	DefaultTicks      int               `json:"default_ticks" doc:"The speed of a match that names none."`
	ChallengeExpiry   calendar.Duration `json:"challenge_expiry" doc:"How long a challenge stands."`
	ChallengeCooldown calendar.Duration `json:"challenge_cooldown" doc:"The least time between one player's challenges."`
	RematchWithin     calendar.Duration `json:"rematch_within" doc:"How long after a match a rematch can be asked for."`
	// Expiry counts from the match's last report.
	Expiry      calendar.Duration `json:"expiry" doc:"How long after its last report a match is cancelled."`
	RoundDelay  calendar.Duration `json:"round_delay" doc:"The pause that a game server applies between rounds."`
	ResultDelay calendar.Duration `json:"result_delay" doc:"The pause that a game server applies after the result."`
	// MaxPerArena is zero if there is no limit.
	MaxPerArena int `json:"max_per_arena" doc:"The most matches and trainings in one arena, or 0 for no limit."`
	// AllowedCommands are sorted, and each is its CommandWords joined by spaces.
	AllowedCommands []string `json:"allowed_commands,omitempty" doc:"What a player in a match or in training may run."`
	// Modes is never empty, and the first is the default.
	Modes []Mode `json:"modes" doc:"The kinds of match. The first is the default."`

	MinTicks  int  `json:"min_ticks,omitzero" doc:"The fewest ticks that a match may have as its speed. Absent if there is no bound."`
	MaxTicks  int  `json:"max_ticks,omitzero" doc:"The most ticks that a match may have as its speed. Absent if there is no bound."`
	HoldArena bool `json:"hold_arena,omitzero" doc:"True if a match keeps its place in an arena during the result delay."`
}

// CheckTicks refuses a speed that is outside the range.
func (m *Matches) CheckTicks(ticks int) error {
	switch {
	case ticks < m.MinTicks:
		return fmt.Errorf("%d is below min_ticks, which is %d", ticks, m.MinTicks)
	case m.MaxTicks > 0 && ticks > m.MaxTicks:
		return fmt.Errorf("%d is above max_ticks, which is %d", ticks, m.MaxTicks)
	}
	return nil
}

// Mode is a kind of match.
type Mode struct {
	ID    string `json:"id" doc:"The name that a challenge or a start asks for it by."`
	Judge Judge  `json:"judge" enum:"reported,reaction" doc:"The game reports each winner, or the ledger compares reactions."`
	// DefaultFormat is the mode's own, or else that of Matches.
	DefaultFormat int  `json:"default_format" doc:"The best_of of a match that names none."`
	Arena         bool `json:"arena" doc:"True if a match needs an arena."`
	// Ladder is the id of the ladder that the mode counts for, or empty.
	Ladder string `json:"ladder,omitzero" doc:"The id of the ladder that it counts for, if any."`
	Wagers bool   `json:"wagers" doc:"True if players may stake stars or a card."`
}

// Mode returns the mode with an id, the default for an empty id, or nil.
func (m *Matches) Mode(id string) *Mode {
	return Find(m.Modes, func(mode Mode) bool { return id == "" || mode.ID == id })
}

// Ladder returns the ladder with an id, or nil.
func (r *RuleSet) Ladder(id string) *Ladder {
	return Find(r.Ladders, func(l Ladder) bool { return l.ID == id })
}

// Find returns the first entry of one of a rule set's lists that matches, or nil.
func Find[T any](list []T, matches func(T) bool) *T {
	if i := slices.IndexFunc(list, matches); i >= 0 {
		return &list[i]
	}
	return nil
}

// Judge says who decides a round.
type Judge string

// The judges: the game reports the winner, or the ledger compares reactions.
const (
	JudgeReported Judge = "reported"
	JudgeReaction Judge = "reaction"
)

// Ladder says which matches count for a ranking, and how it is ordered.
type Ladder struct {
	ID         string `json:"id" doc:"The name that modes and reads know it by."`
	Rating     Rating `json:"rating" enum:"none,glicko2" doc:"With none it orders by wins, and with glicko2 by rating."`
	MinTurns   int    `json:"min_turns" doc:"A match of fewer turns does not count."`
	MinSeconds int    `json:"min_seconds" doc:"A match of fewer seconds does not count."`
	// PairWinsPerDay is nil if there is no cap.
	PairWinsPerDay *int `json:"pair_wins_per_day,omitzero" doc:"The most counted wins between two players in a day. Absent for no cap."`
	// SameIPStreak is zero if no flag is ever raised.
	SameIPStreak int `json:"same_ip_streak" doc:"The matches in a row on one address that flag a pair. 0 for never, or if hidden."`
	// QueueOnly leaves out matches that began with a challenge.
	QueueOnly     bool `json:"queue_only" doc:"True if matches from challenges do not count."`
	RequireReplay bool `json:"require_replay" doc:"True if matches without a replay do not count."`

	MinMatches int               `json:"min_matches,omitzero" doc:"The counted matches that a player needs in a season to be ranked."`
	IdlePeriod calendar.Duration `json:"idle_period,omitzero" doc:"Deviation grows for each whole period of this length without a match."`
	RateDraws  bool              `json:"rate_draws,omitzero" doc:"True if a match that is played to a draw counts, as half a win."`
	Prizes     []LadderPrize     `json:"prizes,omitempty" doc:"What the best ranks get when a season ends, from the first rank down."`
}

// Rating is the system by which a ladder rates players.
type Rating string

// The rating systems. An Unrated ladder orders by wins.
const (
	Unrated Rating = "none"
	Glicko2 Rating = "glicko2"
)
