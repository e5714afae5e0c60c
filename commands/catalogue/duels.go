package catalogue

import (
	"starledger/aggregates/access"
	"starledger/aggregates/duel"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/aggregates/realm"
	"starledger/aggregates/ruleset"
)

var startDuel = define[startDuelBody, startDuelResult](Command{
	Name:     "start-duel",
	Summary:  "Open a story or free duel, and commit to its draw",
	Example:  `{"player": "ann", "opponent": 1, "kind": "story", "server": "story-1"}`,
	Role:     access.Server,
	Refusals: []commit.Code{player.Unknown, player.Busy, duel.UnknownOpponent, commit.FeatureOff},
})

type startDuelBody struct {
	Player   player.ID          `json:"player"`
	Opponent ruleset.OpponentID `json:"opponent" minimum:"1" doc:"The opponent's number in the rule set."`
	Kind     duel.Kind          `json:"kind" enum:"story,free" doc:"Only a win in the story counts for the level."`
	Server   presence.Server    `json:"server,omitzero" doc:"Where it is played. The duel is cancelled if that server ends or restarts."`
}

type startDuelResult struct {
	Duel       string           `json:"duel" doc:"The id of the duel and of its draw."`
	Commitment commit.Hash      `json:"commitment" doc:"SHA-256 of the draw's secret. Show it to the player before play."`
	Tier       ruleset.Tier     `json:"tier" enum:"base,repeated,dominated" doc:"Follows from the season's wins against this opponent."`
	Reward     bool             `json:"reward" doc:"False if a win will give no card and no stars."`
	BlockedBy  []string         `json:"blocked_by" doc:"The reached limits that make reward false."`
	CardLimits []string         `json:"card_limits" doc:"The reached limits that take some cards out of the draw."`
	MaxStars   int64            `json:"max_stars,omitzero" doc:"The room under the limits on stars, if there are any."`
	Rules      int              `json:"rules" doc:"The rule-set version that the duel will finish under."`
	ExpiresAt  calendar.Instant `json:"expires_at" doc:"When the duel expires if it is not finished."`
}

func (b *startDuelBody) host() presence.Server { return b.Server }

func (b *startDuelBody) decide(s *realm.State, m realm.Moment) (startDuelResult, Outcome, error) {
	started, err := s.Duels.Start(m, b.Player, b.Opponent, b.Kind, b.Server)
	if err != nil {
		return startDuelResult{}, Outcome{}, err
	}
	return startDuelResult{
		Duel:       started.Duel,
		Commitment: started.Commitment,
		Tier:       started.Tier,
		Reward:     started.Allowance.Rewarded(),
		BlockedBy:  started.Allowance.BlockedBy,
		CardLimits: started.Allowance.CardLimits,
		MaxStars:   started.Allowance.MaxStars,
		Rules:      started.Rules,
		ExpiresAt:  started.ExpiresAt,
	}, emit(started), nil
}

var finishDuel = define[finishDuelBody, finishDuelResult](Command{
	Name:        "finish-duel",
	Summary:     "Report how a duel ended, and draw a win's loot",
	Example:     `{"duel": "duel-01a2", "outcome": "win", "rank": "A", "axis": "POW", "player_seed": "lucky"}`,
	Role:        access.Server,
	Refusals:    []commit.Code{duel.NotOpen},
	WhileFrozen: true,
})

type finishDuelBody struct {
	Duel    string       `json:"duel" minLength:"1" maxLength:"128" doc:"The id that start-duel answered."`
	Outcome duel.Outcome `json:"outcome" enum:"win,loss,abandoned" doc:"How it ended for the player. Only a win gives loot."`
	Rank    ruleset.Rank `json:"rank,omitzero" enum:"S,A,B,C,D" doc:"How well it was won. Needed for a win, and ignored otherwise."`
	Axis    ruleset.Axis `json:"axis,omitzero" enum:"POW,TEC" doc:"By power or by technique. Needed for a win, and ignored otherwise."`
	Seeded
}

type finishDuelResult struct {
	Card          *ruleset.CardID `json:"card" doc:"The number of the card that was won, or null if none was."`
	Stars         int64           `json:"stars" doc:"The stars that were paid."`
	StarsWithheld int64           `json:"stars_withheld" doc:"The part of the reward that did not fit under the ceiling or a limit on stars."`
	Secret        draw.Secret     `json:"secret" doc:"The draw's secret, in hex. Its SHA-256 is the commitment."`
}

func (b *finishDuelBody) check() error {
	if b.Outcome == duel.Win && (b.Rank == "" || b.Axis == "") {
		return malformed("a win needs a rank (S, A, B, C or D) and an axis (POW or TEC)")
	}
	return nil
}

func (b *finishDuelBody) decide(s *realm.State, m realm.Moment) (finishDuelResult, Outcome, error) {
	finished, err := s.Duels.Finish(m, duel.Report{Duel: b.Duel, Outcome: b.Outcome, Rank: b.Rank, Axis: b.Axis, PlayerSeed: b.PlayerSeed})
	if err != nil {
		return finishDuelResult{}, Outcome{}, err
	}
	result := finishDuelResult{Secret: finished.Secret}
	if loot := finished.Loot; loot != nil {
		result.Stars, result.StarsWithheld = loot.Stars, loot.Withheld()
		if loot.Card != 0 {
			result.Card = &loot.Card
		}
	}
	return result, Outcome{Events: finished.Events, Rules: finished.Rules}, nil
}

var voidDuel = define[voidDuelBody, voidResult](voidCommand(
	"void-duel", "Undo a finished duel: its loot, and its part in tiers, limits and level",
	`{"duel": "duel-01a2", "reason": "Engine bug", "refund": 5}`,
	duel.Unknown, duel.NotFinished,
))

type voidDuelBody struct {
	Duel string `json:"duel" minLength:"1" maxLength:"128" doc:"The id of a duel that has ended."`
	VoidTerms
}

func (b *voidDuelBody) subject() string { return b.Duel }

func (b *voidDuelBody) decide(s *realm.State, m realm.Moment) (voidResult, Outcome, error) {
	return undone(s.Duels.Void(m, b.Duel, b.order()))
}
