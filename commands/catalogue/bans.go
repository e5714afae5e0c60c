package catalogue

import (
	"cmp"

	"starledger/aggregates/access"
	"starledger/aggregates/ban"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
)

var banPlayer = define[banPlayerBody, banPlayerResult](Command{
	Name:     "ban-player",
	Summary:  "Keep a player from playing and off the ladders, and cancel what they have under way",
	Example:  `{"player": "bob", "reason": "Autoclicker", "duration": "720h"}`,
	Role:     access.Admin,
	Refusals: []commit.Code{player.Unknown, ban.AlreadyBanned},
})

type banPlayerBody struct {
	Player   player.ID          `json:"player"`
	Reason   string             `json:"reason" maxLength:"1000" doc:"Why. Game servers are told it, and may show it to the player."`
	Duration *calendar.Duration `json:"duration,omitzero" doc:"When the ban ends by itself. Left out, it lasts until unban-player."`
}

type banPlayerResult struct {
	Ban *ban.Ban `json:"ban" doc:"The ban that is now in force."`
}

func (b *banPlayerBody) timed() Timed { return Timed{Duration: b.Duration} }

func (b *banPlayerBody) check() error {
	return cmp.Or(checkReason(b.Reason), b.timed().checkDuration())
}

func (b *banPlayerBody) decide(s *realm.State, m realm.Moment) (banPlayerResult, Outcome, error) {
	banned, events, err := s.Ban(m, b.Player, b.Reason, b.timed().duration())
	return banPlayerResult{Ban: banned}, emit(events...), err
}

var unbanPlayer = define[unbanPlayerBody, done](Command{
	Name:     "unban-player",
	Summary:  "End a player's ban, and put them back on the ladders",
	Example:  `{"player": "bob", "reason": "Appeal upheld"}`,
	Role:     access.Admin,
	Refusals: []commit.Code{player.Unknown, ban.NotBanned},
})

type unbanPlayerBody struct {
	Player player.ID `json:"player"`
	Reason string    `json:"reason,omitzero" maxLength:"1000" doc:"Why, in the staff member's words."`
}

func (b *unbanPlayerBody) check() error { return checkText("reason", b.Reason, true) }

func (b *unbanPlayerBody) decide(s *realm.State, _ realm.Moment) (done, Outcome, error) {
	lifted, err := s.Bans.Lift(b.Player, b.Reason)
	return done{}, emit(lifted), err
}
