package catalogue

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"starledger/aggregates/access"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/match"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/aggregates/realm"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/wager"
)

var startMatch = define[startMatchBody, startMatchResult](Command{
	Name:     "start-match",
	Summary:  "Start a match that the game's own queue has made",
	Example:  `{"players": ["ann", "bob"], "server": "arena-1", "mode": "ranked", "best_of": 3}`,
	Role:     access.Server,
	Refusals: slices.Concat(proposalRefusals, pairRefusals, arenaRefusals),
	Personal: []string{"ips"},
})

type matchWager struct {
	wager.Wager
	Cards []ruleset.CardRef `json:"cards,omitempty" minItems:"2" maxItems:"2" doc:"The stakes, in the order of players, for the kind chosen."`
}

type startMatchBody struct {
	Players player.Pair     `json:"players" nullable:"false" doc:"Sides A and B."`
	Server  presence.Server `json:"server,omitzero" doc:"The server that hosts the match. The default is the one that the players are on."`
	Proposed
	IPs   [2]string  `json:"ips,omitzero" doc:"The addresses, in the order of players. The default is those of their joins. Only a keyed hash is stored."`
	Wager matchWager `json:"wager,omitzero" doc:"What each side stakes. Left out, nothing."`
	Seeded
}

type matchSide struct {
	Side   string         `json:"side" enum:"A,B" doc:"Which side the player takes."`
	Player player.ID      `json:"player"`
	Spawn  jsontext.Value `json:"spawn,omitzero" doc:"Where the side starts, as set-arena gave it. Absent without an arena."`
}

type startMatchResult struct {
	Match string       `json:"match" doc:"The id to report on the match by."`
	Seed  int64        `json:"seed" doc:"For both engines. It is below 2^53."`
	Arena string       `json:"arena,omitzero" doc:"The arena that it was given. Absent if its mode needs none."`
	Sides [2]matchSide `json:"sides" doc:"Sides A and B."`
	match.Settings
	Server      presence.Server   `json:"server,omitzero" doc:"The server that hosts it. Absent if none is known."`
	Stakes      *wager.Stakes     `json:"stakes,omitzero" doc:"What went into escrow. Absent without a wager."`
	Secret      *draw.Secret      `json:"secret,omitzero" doc:"The secret of a random wager."`
	RoundDelay  calendar.Duration `json:"round_delay" doc:"The pause to apply between two rounds."`
	ResultDelay calendar.Duration `json:"result_delay" doc:"The pause to apply after the result."`
	Rules       int               `json:"rules" doc:"The rule-set version that the match will finish under."`
	ExpiresAt   calendar.Instant  `json:"expires_at" doc:"When it is cancelled for silence. Each report moves this on."`
}

func matchStarted(k match.Start, err error) (startMatchResult, Outcome, error) {
	if err != nil {
		return startMatchResult{}, Outcome{}, err
	}
	result := startMatchResult{
		Match: k.Match, Seed: k.Seed, Arena: k.Arena.Arena, Settings: k.Started.Settings, Server: k.Server, Stakes: k.Stakes,
		Sides:      [2]matchSide{{"A", k.Players[0], k.Arena.SpawnA}, {"B", k.Players[1], k.Arena.SpawnB}},
		RoundDelay: k.Settings.RoundDelay, ResultDelay: k.Settings.ResultDelay, Rules: k.Rules, ExpiresAt: k.ExpiresAt,
	}
	if k.Drawn != nil {
		result.Secret = &k.Drawn.Secret
	}
	return result, Outcome{Events: k.Events, Rules: k.Rules}, nil
}

func (b *startMatchBody) check() error {
	return cmp.Or(checkWager(b.Wager.Wager, "cards", len(b.Wager.Cards), 2),
		checkAddress("ips.0", &b.IPs[0]), checkAddress("ips.1", &b.IPs[1]))
}

func (b *startMatchBody) host() presence.Server { return b.Server }

func (b *startMatchBody) decide(s *realm.State, m realm.Moment) (startMatchResult, Outcome, error) {
	cards, err := cardNumbers(s, b.Wager.Cards...)
	if err != nil {
		return startMatchResult{}, Outcome{}, err
	}
	fixture := match.Fixture{
		Choice:   wager.Choice{Players: b.Players, PlayerSeed: b.PlayerSeed},
		Proposal: b.proposal(b.Wager.Wager),
		Server:   b.Server,
		IPs:      [2]string{identifying(b.IPs[0]), identifying(b.IPs[1])},
	}
	copy(fixture.Cards[:], cards)
	return matchStarted(s.Matches.Start(m, fixture))
}

// Proposed is part of each body that asks for a match. What it leaves out is the rule set's default.
type Proposed struct {
	Mode   string `json:"mode,omitzero" maxLength:"64" doc:"The id of a mode of the rule set. The first is the default."`
	Ticks  int    `json:"ticks,omitzero" minimum:"1" maximum:"1000000000" doc:"The speed, within any range that the rule set gives."`
	BestOf int    `json:"best_of,omitzero" minimum:"1" maximum:"1000000000" doc:"The most rounds. The default is the mode's."`
}

func (p Proposed) proposal(w wager.Wager) match.Proposal {
	proposal := match.Proposal{Settings: match.Settings(p)}
	if w.Kind != "" {
		proposal.Wager = &w
	}
	return proposal
}

// checkWager checks a wager that names some cards, of which a chosen one needs wanted.
func checkWager(w wager.Wager, field string, cards, wanted int) error {
	switch {
	case (w.Kind == wager.Stars) != (w.Stars > 0):
		return malformed("wager.stars goes with the kind stars, and with no other")
	case w.Kind == wager.Chosen && cards != wanted, w.Kind != wager.Chosen && cards > 0:
		return malformed("wager.%s goes with the kind chosen, and with no other", field)
	}
	return nil
}
