package catalogue

import (
	"slices"

	"starledger/aggregates/access"
	"starledger/aggregates/counter"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
)

var resetCounter = define[resetCounterBody, resetCounterResult](Command{
	Name:     "reset-counter",
	Summary:  "Put what a player has used of one limit back to 0",
	Example:  `{"player": "ann", "limit": "stars-per-week", "reason": "Stuck at the cap after our mistake"}`,
	Role:     access.Admin,
	Refusals: []commit.Code{player.Unknown, counter.UnknownLimit, counter.NothingUsed},
	Previews: true,
})

type resetCounterBody struct {
	Player   player.ID `json:"player"`
	Limit    string    `json:"limit,omitzero" maxLength:"64" pattern:"^[ -~]*$" patternDescription:"printable ASCII" doc:"The id of a limit on rewards."`
	Exchange string    `json:"exchange,omitzero" maxLength:"64" pattern:"^[ -~]*$" patternDescription:"printable ASCII" doc:"Or that of an exchange with a limit."`
	Pack     string    `json:"pack,omitzero" maxLength:"64" pattern:"^[ -~]*$" patternDescription:"printable ASCII" doc:"Or that of a shop pack with a limit."`
	Reason   string    `json:"reason" maxLength:"1000" doc:"Why the counter is reset."`
}

type resetCounterResult struct {
	Was int64 `json:"was" doc:"What the counter showed before."`
}

func (b *resetCounterBody) check() error {
	named := slices.DeleteFunc([]string{b.Limit, b.Exchange, b.Pack}, func(id string) bool { return id == "" })
	if len(named) != 1 {
		return malformed("name one counter: a limit, an exchange or a pack")
	}
	return checkReason(b.Reason)
}

func (b *resetCounterBody) decide(s *realm.State, m realm.Moment) (resetCounterResult, Outcome, error) {
	reset := &limits.Reset{Player: b.Player, Limit: b.Limit, Exchange: b.Exchange, Pack: b.Pack, Reason: b.Reason}
	was, err := s.Counters.Reset(m, reset)
	return resetCounterResult{Was: was}, emit(reset), err
}
