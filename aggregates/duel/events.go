package duel

import (
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/aggregates/ruleset"
)

// Kind is the game mode of a duel: Story or "free".
type Kind string

// Story is the kind of duel whose wins count for a player's level.
const Story Kind = "story"

// Outcome is how a duel ended: Win, Expired, Cancelled, "loss" or "abandoned".
type Outcome string

// The outcomes that the ledger treats apart.
const (
	Win     Outcome = "win"
	Expired Outcome = "expired"
	// Cancelled ends the duel of a player who is frozen, or whose server has ended.
	Cancelled Outcome = "cancelled"
)

// Started fixes everything that the player is promised. It is also the state
// of an open duel.
type Started struct {
	// Duel is also the id of its draw.
	Duel       string             `json:"duel" doc:"The id of the duel and of its draw."`
	Player     player.ID          `json:"player"`
	Opponent   ruleset.OpponentID `json:"opponent" doc:"The opponent's number in the rule set."`
	Kind       Kind               `json:"kind" doc:"The game mode: story or free."`
	Rules      int                `json:"rules" doc:"The rule-set version that it finishes under."`
	Tier       ruleset.Tier       `json:"tier" doc:"By the season's wins against the opponent: base, repeated or dominated."`
	Allowance  limits.Allowance   `json:"allowance,omitzero" doc:"What limits hold back of a win. Absent if none applies."`
	Commitment commit.Hash        `json:"commitment" doc:"SHA-256 of the draw's secret."`
	MasterKey  string             `json:"master_key" doc:"The id of the master key that the secret derives from."`
	ExpiresAt  calendar.Instant   `json:"expires_at" doc:"When the duel expires if it is not finished."`
	Server     presence.Server    `json:"server,omitzero" doc:"The server whose end cancels the duel. Absent if it named none."`
	// Nonce is that of the duel's last Recommitted event, in the state only.
	Nonce string `json:"-"`
	// Repriced is the pay that a correction has given the duel, in the state only.
	Repriced *Pay `json:"-"`
}

// Recommitted gives an open duel a new secret after a restore, since the part of
// the log that was lost may have revealed the old one.
type Recommitted struct {
	Duel      string      `json:"duel" doc:"The id of the duel and of its draw."`
	Player    player.ID   `json:"player"`
	OldSecret draw.Secret `json:"old_secret" doc:"The secret that no longer applies, in hex."`
	// Nonce is what makes the derived secret another one.
	Nonce      string      `json:"nonce" doc:"What makes the new secret differ from the old."`
	Commitment commit.Hash `json:"commitment" doc:"SHA-256 of the new secret. Show it in place of the old one."`
	MasterKey  string      `json:"master_key" doc:"The id of the master key that the secret derives from."`
}

// Ended closes a duel and reveals its secret, whatever the outcome.
type Ended struct {
	Duel       string             `json:"duel" doc:"The id of the duel and of its draw."`
	Player     player.ID          `json:"player"`
	Opponent   ruleset.OpponentID `json:"opponent" doc:"The opponent's number in the rule set."`
	Kind       Kind               `json:"kind" doc:"The game mode: story or free."`
	Outcome    Outcome            `json:"outcome" doc:"How it ended: win, loss, abandoned, expired or cancelled."`
	Secret     draw.Secret        `json:"secret" doc:"The draw's secret, in hex. Its SHA-256 is the commitment."`
	PlayerSeed string             `json:"player_seed,omitzero" doc:"What the player added to the draw. Absent if nothing."`
	// Rank, Axis, Season and SeasonWins are set for a win.
	Rank   ruleset.Rank `json:"rank,omitzero" doc:"For a win: S, A, B, C or D."`
	Axis   ruleset.Axis `json:"axis,omitzero" doc:"For a win: POW or TEC."`
	Season string       `json:"season,omitzero" doc:"For a win, its season, such as 2027-01, 2027-W03 or all."`
	// SeasonWins counts the season's wins against the opponent, with this one.
	SeasonWins int `json:"season_wins,omitzero" doc:"For a win, the season's wins against the opponent, with this one."`
	// FirstStoryWin is true if the win adds its opponent to the player's level.
	FirstStoryWin bool `json:"first_story_win,omitzero" doc:"True if the win adds its opponent to the player's level."`
	// Loot is set for a win that no general limit blocked.
	Loot *Loot `json:"loot,omitzero" doc:"What a win gave. Absent if a limit blocked the whole reward."`
}

// EventType implements commit.Event.
func (*Started) EventType() string { return "DuelStarted.v1" }

// EventType implements commit.Event.
func (*Ended) EventType() string { return "DuelEnded.v1" }

// EventType implements commit.Event.
func (*Recommitted) EventType() string { return "DuelRecommitted.v1" }

// Format implements commit.Later.
func (s *Started) Format() int { return commit.SecondFormatIf(s.Server != "") }

// Activity returns the duel as what keeps its player busy.
func (s *Started) Activity() player.Activity {
	return player.Activity{Kind: player.InDuel, ID: s.Duel, ExpiresAt: s.ExpiresAt}
}

// Ends implements void.Ending.
func (e *Ended) Ends() string { return e.Duel }

// Earner returns the player who has the reward.
func (e *Ended) Earner() player.ID { return e.Player }
