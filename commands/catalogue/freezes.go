package catalogue

import (
	"cmp"

	"starledger/aggregates/access"
	"starledger/aggregates/freeze"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/aggregates/realm"
	"starledger/aggregates/stash"
)

// FreezeOrder is the body of a freeze, a release or a toggle.
type FreezeOrder struct {
	Player player.ID       `json:"player"`
	Server presence.Server `json:"server" doc:"Where the order is given."`
	Staff  player.ID       `json:"staff,omitzero" doc:"Who gives it. Left out, it is the console."`
	Reason string          `json:"reason,omitzero" maxLength:"1000" doc:"Why, in the staff member's words."`
	Timed
}

func (b *FreezeOrder) check() error {
	return cmp.Or(checkText("reason", b.Reason, true), b.checkDuration())
}

func (b *FreezeOrder) order() freeze.Order {
	return freeze.Order{Player: b.Player, Server: b.Server, Staff: b.Staff, Reason: b.Reason, Duration: b.duration()}
}

type freezeResult struct {
	Freeze    *freeze.Freeze    `json:"freeze" doc:"The freeze that is now in force. Null after a release."`
	Snapshots []stash.Inventory `json:"snapshots,omitempty" doc:"After a release, what to restore, newest first."`
}

func changed(change freeze.Change, err error) (freezeResult, Outcome, error) {
	return freezeResult{Freeze: change.Freeze, Snapshots: change.Inventories}, emit(change.Events...), err
}

// freezeCommand lists player_frozen and player_banned, which are for the staff member who gives the order.
func freezeCommand(name, summary, example string, refusals ...commit.Code) Command {
	return Command{
		Name: name, Summary: summary, Example: example, Role: access.Server, WhileFrozen: true,
		Refusals: append([]commit.Code{player.Unknown, player.Same, player.Frozen, player.IsBanned, freeze.NotPermitted}, refusals...),
	}
}

var freezePlayer = define[freezeBody, freezeResult](freezeCommand(
	"freeze", "Freeze a player on every server, and cancel what they have under way",
	`{"player": "bob", "server": "lobby-1", "staff": "ann", "reason": "Screen check", "duration": "30m"}`,
	freeze.AlreadyFrozen, freeze.Bypass, commit.FeatureOff,
))

type freezeBody struct{ FreezeOrder }

func (b *freezeBody) decide(s *realm.State, m realm.Moment) (freezeResult, Outcome, error) {
	return changed(s.Freeze(m, b.order()))
}

var unfreezePlayer = define[unfreezeBody, freezeResult](freezeCommand(
	"unfreeze", "Release a frozen player",
	`{"player": "bob", "server": "lobby-1", "staff": "ann"}`,
	freeze.NotFrozen,
))

type unfreezeBody struct{ FreezeOrder }

func (b *unfreezeBody) decide(s *realm.State, _ realm.Moment) (freezeResult, Outcome, error) {
	return changed(s.Freezes.Release(b.order()))
}

var toggleFreeze = define[toggleFreezeBody, freezeResult](freezeCommand(
	"toggle-freeze", "Release a player who is frozen, or freeze one who is not",
	`{"player": "bob", "server": "lobby-1", "staff": "ann"}`,
	freeze.Bypass, commit.FeatureOff,
))

type toggleFreezeBody struct{ FreezeOrder }

func (b *toggleFreezeBody) decide(s *realm.State, m realm.Moment) (freezeResult, Outcome, error) {
	if s.Freezes.Of(b.Player) != nil {
		return changed(s.Freezes.Release(b.order()))
	}
	return changed(s.Freeze(m, b.order()))
}
