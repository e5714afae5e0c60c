package features

import (
	"slices"
	"strings"

	"starledger/aggregates/ban"
	"starledger/aggregates/freeze"
	"starledger/aggregates/player"
	"starledger/projections/audit/replay"
)

// standings replays bans, and the closing of accounts.
type standings struct {
	*replay.Engine
	challenges *challenges
	ladders    *Ladders
	packs      *packs
	presences  *presences
}

func (f *standings) Handlers() []replay.Handler {
	return []replay.Handler{
		replay.Command("ban-player", replay.ByAdmin, f.banPlayer),
		replay.Command("unban-player", replay.ByAdmin, f.unban),
		replay.Expiry(f.expire),
	}
}

func (f *standings) banPlayer() {
	e := replay.Peek[*ban.Banned](f.Commit)
	p := f.Players.Open(e.Player)
	switch {
	case p.Ban != nil:
		replay.Fail("%s is banned already", p.ID)
	case strings.TrimSpace(e.Reason) == "" || e.Until != 0 && e.Until <= f.At:
		replay.Fail("the ban of %s has no reason, or is over before it begins", p.ID)
	}
	f.ban(p, e)
	f.cutShort(p, player.ByBan)
}

// ban expects a player's ban, with the reason and the end of another.
func (f *standings) ban(p *replay.Player, like *ban.Banned) {
	p.Ban = &ban.Banned{Ban: f.Numbered("ban"), Player: p.ID, Reason: like.Reason, Until: like.Until}
	replay.Emit(f.Commit, p.Ban)
	f.ladders.reranked++
}

func (f *standings) cutShort(p *replay.Player, cause player.Cause) {
	if p.Busy != nil {
		p.Busy.CutShort(cause, p.ID)
	}
	f.challenges.cancelAll(p, cause)
}

// banned returns a player who must be banned.
func (f *standings) banned(id player.ID) *replay.Player {
	p := f.Players.Get(id)
	if p.Ban == nil {
		replay.Fail("%s is unbanned without being banned", id)
	}
	return p
}

func (f *standings) unban() {
	e := replay.Peek[*ban.Lifted](f.Commit)
	f.lift(f.banned(e.Player), &ban.Lifted{Reason: e.Reason})
}

func (f *standings) expire(e *ban.Lifted) {
	p := f.banned(e.Player)
	if p.Ban.Until == 0 || f.At < p.Ban.Until {
		replay.Fail("the ban of %s has not run out", p.ID)
	}
	f.lift(p, &ban.Lifted{Expired: true})
}

func (f *standings) lift(p *replay.Player, due *ban.Lifted) {
	due.Ban, due.Player = p.Ban.Ban, p.ID
	replay.Emit(f.Commit, due)
	p.Ban = nil
	f.ladders.reranked++
}

// close expects the closing of an account, and the end of all that it has under way.
func (f *standings) close(p *replay.Player, due *player.Closed) {
	f.Players.Open(p.ID)
	if strings.TrimSpace(due.Reason) == "" {
		replay.Fail("the account of %s is closed with no reason", p.ID)
	}
	replay.Emit(f.Commit, due)
	f.cutShort(p, player.ByClosing)
	f.release(p)
	f.packs.withdrawAll(p)
	f.presences.where.Of(p).joined = false
	p.Closed, p.Ban = due, nil
	if due.Standing == player.Merged {
		heir := f.Players.Get(due.Into)
		heir.OldIDs = slices.Concat(heir.OldIDs, p.OldIDs, []player.ID{p.ID})
	}
	f.ladders.reranked++
}

// release expects the end of a player's freeze, if they have one. It makes no inventory due.
func (f *standings) release(p *replay.Player) {
	if p.Frozen != nil {
		replay.Emit(f.Commit, &freeze.Released{Notice: notice(p, "", p.Frozen.Server), FrozenBy: p.Frozen.Staff})
		p.Frozen = nil
	}
}
