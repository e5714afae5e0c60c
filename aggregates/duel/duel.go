// Package duel owns story and free duels against the game's opponents: what is
// promised at the start, the tier, and the loot at the end.
package duel

import (
	"fmt"
	"slices"

	"starledger/aggregates/calendar"
	"starledger/aggregates/commit"
	"starledger/aggregates/draw"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/table"
)

// The refusals about duels.
const (
	UnknownOpponent commit.Code = "unknown_opponent"
	NotOpen         commit.Code = "duel_not_open"
)

// Kind is the game mode of a duel: Story or "free".
type Kind string

// Story is the kind of duel whose wins count for a player's level.
const Story Kind = "story"

// Outcome is how a duel ended: Win, Expired, "loss" or "abandoned".
type Outcome string

// The outcomes that the ledger treats apart.
const (
	Win     Outcome = "win"
	Expired Outcome = "expired"
)

// Started fixes everything that the player is promised. It is also the state
// of an open duel.
type Started struct {
	// Duel is also the id of its draw.
	Duel       string             `json:"duel"`
	Player     player.ID          `json:"player"`
	Opponent   ruleset.OpponentID `json:"opponent"`
	Kind       Kind               `json:"kind"`
	Rules      int                `json:"rules"`
	Tier       ruleset.Tier       `json:"tier"`
	Allowance  limits.Allowance   `json:"allowance,omitzero"`
	Commitment commit.Hash        `json:"commitment"`
	MasterKey  string             `json:"master_key"`
	ExpiresAt  calendar.Instant   `json:"expires_at"`
}

// Ended closes a duel and reveals its secret, whatever the outcome.
type Ended struct {
	Duel       string             `json:"duel"`
	Player     player.ID          `json:"player"`
	Opponent   ruleset.OpponentID `json:"opponent"`
	Kind       Kind               `json:"kind"`
	Outcome    Outcome            `json:"outcome"`
	Secret     draw.Secret        `json:"secret"`
	PlayerSeed string             `json:"player_seed,omitzero"`
	// Rank, Axis, Season and SeasonWins are set for a win.
	Rank   ruleset.Rank `json:"rank,omitzero"`
	Axis   ruleset.Axis `json:"axis,omitzero"`
	Season string       `json:"season,omitzero"`
	// SeasonWins counts the season's wins against the opponent, with this one.
	SeasonWins int `json:"season_wins,omitzero"`
	// Loot is set for a win that no general limit blocked.
	Loot *Loot `json:"loot,omitzero"`
}

// EventType implements commit.Event.
func (*Started) EventType() string { return "DuelStarted.v1" }

// EventType implements commit.Event.
func (*Ended) EventType() string { return "DuelEnded.v1" }

// Activity returns the duel as what keeps its player busy.
func (s *Started) Activity() player.Activity {
	return player.Activity{Kind: player.InDuel, ID: s.Duel, ExpiresAt: s.ExpiresAt}
}

// Tally counts a player's wins against one opponent, in the last season in which
// they won against them.
type Tally struct {
	Opponent ruleset.OpponentID
	Season   string
	Wins     int
}

// In returns the wins that count in a season.
func (t Tally) In(season string) int {
	if t.Season != season {
		return 0
	}
	return t.Wins
}

// Duels is the state of the open duels, and of the wins that decide tiers.
type Duels struct {
	Open    table.Table[string, *Started]
	Tallies table.Table[player.ID, []Tally]
}

// Start folds a Started event.
func (d *Duels) Start(e *Started) error {
	if _, open := d.Open.Get(e.Duel); open {
		return fmt.Errorf("%s is started twice", e.Duel)
	}
	d.Open.Set(e.Duel, e)
	return nil
}

// End folds an Ended event, and returns the start of that duel.
func (d *Duels) End(e *Ended) (*Started, error) {
	started, open := d.Open.Get(e.Duel)
	if !open {
		return nil, fmt.Errorf("%s ends without being open", e.Duel)
	}
	if draw.Commitment(e.Secret) != started.Commitment {
		return nil, fmt.Errorf("the secret of %s does not match its commitment", e.Duel)
	}
	d.Open.Delete(e.Duel)
	if e.Outcome == Win {
		d.countWin(e)
	}
	return started, nil
}

func (d *Duels) countWin(e *Ended) {
	tallies, _ := d.Tallies.Get(e.Player)
	others := slices.DeleteFunc(slices.Clone(tallies), func(t Tally) bool { return t.Opponent == e.Opponent })
	d.Tallies.Set(e.Player, append(others, Tally{Opponent: e.Opponent, Season: e.Season, Wins: e.SeasonWins}))
}

// Wins returns a player's wins against an opponent in a season.
func (d *Duels) Wins(id player.ID, opponent ruleset.OpponentID, season string) int {
	tallies, _ := d.Tallies.Get(id)
	for _, tally := range tallies {
		if tally.Opponent == opponent {
			return tally.In(season)
		}
	}
	return 0
}

// FindOpponent returns an opponent of the rule set, or refuses.
func FindOpponent(rules *ruleset.RuleSet, id ruleset.OpponentID) (*ruleset.Opponent, error) {
	if rules.Duels == nil {
		return nil, commit.Refuse(commit.FeatureOff, "the rule set has no duels section")
	}
	opponent := rules.Duels.Opponent(id)
	if opponent == nil {
		return nil, commit.Refuse(UnknownOpponent, "the rule set has no opponent %d", id)
	}
	return opponent, nil
}

// FindOpen returns a duel that can still be finished, or refuses.
func (d *Duels) FindOpen(id string, now calendar.Instant) (*Started, error) {
	started, open := d.Open.Get(id)
	switch {
	case !open:
		return nil, commit.Refuse(NotOpen, "duel %q is not open: it has ended or expired, or was never started", id)
	case now >= started.ExpiresAt:
		return nil, commit.Refuse(NotOpen, "duel %q expired at %s", id, started.ExpiresAt)
	}
	return started, nil
}

// Close returns the end of the duel, without any win or loot.
func (s *Started) Close(outcome Outcome, secret draw.Secret) *Ended {
	return &Ended{Duel: s.Duel, Player: s.Player, Opponent: s.Opponent, Kind: s.Kind, Outcome: outcome, Secret: secret}
}
