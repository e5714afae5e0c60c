// Package overview answers what a player has and may do, from several views. It has no tables of its own.
package overview

import (
	"cmp"

	"starledger/aggregates/ban"
	"starledger/aggregates/freeze"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/activities"
	"starledger/projections/balances"
	"starledger/projections/bans"
	"starledger/projections/corrections"
	"starledger/projections/freezes"
	"starledger/projections/levels"
	"starledger/projections/players"
	"starledger/projections/rules"
)

// Player is a player's account.
type Player struct {
	Player       player.ID        `json:"player"`
	Name         *string          `json:"name" doc:"The latest display name, whatever as_of says."`
	RegisteredAt calendar.Instant `json:"registered_at" doc:"When the ledger opened the account."`
	CreatedAt    calendar.Instant `json:"created_at" doc:"The account's date, which an import or a merge can put before registered_at."`
	Stars        int64            `json:"stars" doc:"The stars that can be spent."`
	Staked       int64            `json:"staked" doc:"The stars that are in escrow."`
	Level        int              `json:"level" doc:"It follows from the opponents beaten in the story, and from match wins."`
	Freeze       *freeze.Freeze   `json:"freeze" doc:"The freeze in force, or null."`
	Activity     *player.Activity `json:"activity" doc:"What keeps the player busy, or null if they are free."`
	Balances     ruleset.Amounts  `json:"balances" doc:"Every currency of the rule set, and any other that the player has some of."`

	Debts ruleset.Amounts `json:"debts,omitempty" doc:"What the player owes after a correction, by currency id. Their income repays it."`

	AwaitingStyle bool `json:"awaiting_style,omitzero" doc:"True while the starter deck waits for choose-style."`

	Standing   player.Standing  `json:"standing" enum:"open,banned,merged,erased" doc:"A merged or erased account is closed for good."`
	Ban        *ban.Ban         `json:"ban,omitzero" doc:"The ban in force, if there is one."`
	Closed     *players.Closure `json:"closed,omitzero" doc:"How the account was closed, if it was."`
	MergedInto player.ID        `json:"merged_into,omitzero" doc:"For a merged account, the id that the player has now."`
}

// PlayerAt returns a player as of a cut.
func PlayerAt(r *projections.Reader, id player.ID, now calendar.Instant, cut projections.Cut) (Player, error) {
	now = min(now, cut.At)
	account, err := players.FindAt(r, id, cut)
	if err != nil {
		return Player{}, err
	}
	version, err := rules.At(r, cut)
	if err != nil {
		return Player{}, err
	}
	held, heldErr := balances.Currencies(r, id, account, version.Rules, cut)
	level, levelErr := levels.Of(r, version.Rules, id, cut)
	frozen, freezeErr := freezes.InForce(r, id, cut, now)
	awaiting, styleErr := players.AwaitsStyle(r, id, cut)
	debts, debtsErr := corrections.DebtsOf(r, id, cut)
	busy, err := activities.Of(r, id, cut, now)
	p := Player{
		Player: id, Name: account.Name, RegisteredAt: account.RegisteredAt, CreatedAt: account.CreatedAt,
		Stars: held[ruleset.StarsID], Balances: held, Staked: busy.Staked, Level: level.Level,
		Freeze: frozen.Shown(version.Rules.Freeze), Activity: busy.Activity, AwaitingStyle: awaiting,
		Debts: debts,
	}
	standingErr := p.readStanding(r, account, now, cut)
	return p, cmp.Or(heldErr, levelErr, freezeErr, styleErr, debtsErr, standingErr, err)
}

func (p *Player) readStanding(r *projections.Reader, account players.Account, now calendar.Instant, cut projections.Cut) (err error) {
	p.Standing = player.Open
	if account.Standing == player.Open && cut == projections.Present {
		return nil
	}
	if p.Closed, err = players.ClosureAt(r, p.Player, cut); err != nil {
		return err
	}
	if p.Closed != nil {
		p.Standing, p.MergedInto, p.AwaitingStyle = account.Standing, account.MergedInto, false
		return nil
	}
	p.Ban, err = bans.InForce(r, p.Player, cut, now)
	if p.Ban != nil {
		p.Standing = player.Banned
	}
	return err
}
