// Package freeze owns the hold that staff put on a player, across all servers.
package freeze

import (
	"cmp"
	"fmt"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/aggregates/stash"
)

// The refusals about freezing.
const (
	NotPermitted  commit.Code = "not_permitted"
	Bypass        commit.Code = "freeze_bypass"
	AlreadyFrozen commit.Code = "already_frozen"
	NotFrozen     commit.Code = "not_frozen"
)

// Freezes is the feature: the freezes in force.
type Freezes struct {
	world   *feature.World
	lobby   *presence.Lobby
	stashes *stash.Stashes
	players table.Table[player.ID, *Frozen]
}

// runsOut is the kind of a timed freeze's deadline, which has the player's id.
const runsOut feature.Kind = "freeze"

// Declare registers the feature. Permissions come from lobby, and a release makes stashes due.
func (f *Freezes) Declare(world *feature.World, lobby *presence.Lobby, stashes *stash.Stashes) feature.Declaration {
	f.world, f.lobby, f.stashes = world, lobby, stashes
	return feature.Declaration{
		Events: []feature.Event{
			{Topic: "freezes", ForServers: true, Fold: feature.Checked(f.foldFrozen)},
			{Topic: "freezes", ForServers: true, Fold: feature.On(f.foldReleased)},
			{Topic: "freezes", ForServers: true, Fold: feature.On(func(e *Quit) { f.stopWaiting(e.Player) })},
			// It is part of a leave, and asks nothing of those who follow freezes.
			{Topic: "presence", ForServers: true, Fold: feature.On(f.foldAwaited)},
			{Topic: "freezes", ForServers: true, Fold: feature.Ignored[Returned]()},
		},
		Follows: []feature.Fold{feature.On(func(e *presence.Joined) { f.stopWaiting(e.Player) })},
		Tables:  []table.Saver{&f.players},
		Ends:    feature.Ends{runsOut: f.expire, arrival: f.neverArrived},
	}
}

func (f *Freezes) foldFrozen(e *Frozen) error {
	if f.Of(e.Player) != nil {
		return fmt.Errorf("%s is frozen twice", e.Player)
	}
	f.players.Set(e.Player, e)
	if e.Until != 0 {
		f.world.Deadlines.Set(runsOut, string(e.Player), e.Until, feature.NoRules)
	}
	return nil
}

func (f *Freezes) foldReleased(e *Released) {
	f.players.Delete(e.Player)
	f.world.Deadlines.Remove(runsOut, string(e.Player))
	f.stopWaiting(e.Player)
}

// Of returns a player's freeze, or nil.
func (f *Freezes) Of(id player.ID) *Frozen {
	frozen, _ := f.players.Get(id)
	return frozen
}

// Any reports whether any player of the realm is frozen.
func (f *Freezes) Any() bool { return f.players.Len() > 0 }

// NoneFrozen refuses the first of some players who is frozen.
func (f *Freezes) NoneFrozen(ids ...player.ID) error {
	for _, id := range ids {
		if frozen := f.Of(id); frozen != nil {
			return frozen.Refuse()
		}
	}
	return nil
}

// Order is a freeze or a release that is asked for.
type Order struct {
	Player player.ID
	Server presence.Server
	// Staff is empty for the console.
	Staff  player.ID
	Reason string
	// Duration is 0 for a freeze that lasts until it is released.
	Duration calendar.Duration
}

// Change is a decided freeze or release.
type Change struct {
	// Freeze is nil after a release.
	Freeze *Freeze
	// Inventories are to be restored after a release.
	Inventories []stash.Inventory
	Events      []commit.Event
}

// authorise refuses an order that its staff member may not give.
func (f *Freezes) authorise(order Order) error {
	err := f.world.Roster.AllExist(order.Player)
	switch {
	case err != nil || order.Staff == "":
		return err
	case order.Staff == order.Player:
		return commit.Refuse(player.Same, "%s cannot freeze or release themselves", order.Staff)
	case !f.lobby.Of(order.Staff).Permissions.Freeze:
		err = commit.Refuse(NotPermitted, "%s lacks the freeze permission, which comes with player-joined or update-presence", order.Staff)
	}
	return cmp.Or(f.world.Roster.AllExist(order.Staff), err, f.world.MayPlay(order.Staff))
}

// Freeze decides the freeze itself. Package realm adds the end of all that the player has under way.
func (f *Freezes) Freeze(m feature.Moment, order Order) (Change, error) {
	id, settings := order.Player, f.world.Rules().Freeze
	switch err, earlier := f.authorise(order), f.Of(id); {
	case err != nil:
		return Change{}, err
	case settings == nil:
		return Change{}, commit.Off("freeze")
	case earlier != nil:
		return Change{}, commit.Refuse(AlreadyFrozen, "%s has been frozen since %s", id, earlier.Since)
	case f.lobby.Of(id).Permissions.FreezeBypass:
		return Change{}, commit.Refuse(Bypass, "%s has the freeze_bypass permission", id)
	}
	frozen := &Frozen{
		Notice: Notice{Freeze: "freeze-" + m.NewID(), Player: id, Staff: order.Staff, Server: order.Server},
		Reason: order.Reason,
		Since:  m.Now,
	}
	if order.Duration > 0 {
		frozen.Until = m.Now.Add(order.Duration)
	}
	return Change{Freeze: frozen.Shown(settings), Events: []commit.Event{frozen}}, nil
}

// Release decides to let a player go. It works even if the rule set no longer has freezes.
func (f *Freezes) Release(order Order) (Change, error) {
	frozen := f.Of(order.Player)
	if err := f.authorise(order); err != nil || frozen == nil {
		return Change{}, cmp.Or(err, commit.Refuse(NotFrozen, "%s is not frozen", order.Player))
	}
	return f.release(frozen.Release(order.Staff, order.Server, order.Reason)), nil
}

func (f *Freezes) expire(_ feature.Moment, due feature.Deadline) []commit.Event {
	frozen := f.Of(player.ID(due.ID))
	released := frozen.Release("", frozen.Server, "")
	released.Expired = true
	return f.release(released).Events
}

func (f *Freezes) release(e *Released) Change {
	return Change{Inventories: f.stashes.Pending(e.Player), Events: append([]commit.Event{e}, f.stashes.Due(e.Player)...)}
}
