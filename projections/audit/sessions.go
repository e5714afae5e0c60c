package audit

import (
	"starledger/aggregates/arena"
	"starledger/aggregates/player"
	"starledger/aggregates/solo"
)

// place is an arena.
type place struct {
	ready bool
	load  int
}

func (r *replay) setArena() {
	e := take[*arena.Set](r)
	if e.Arena == "" {
		fail("an arena needs an id")
	}
	if r.arenas[e.Arena] == nil {
		r.arenas[e.Arena] = &place{}
	}
	if r.arenas[e.Arena].ready = e.Enabled && len(e.SpawnA) > 0 && len(e.SpawnB) > 0; !e.Enabled {
		r.clearArena(e.Arena)
	}
}

func (r *replay) deleteArena() {
	id := take[*arena.Deleted](r).Arena
	if r.arenas[id] == nil {
		fail("there is no arena %.64q", id)
	}
	delete(r.arenas, id)
	r.clearArena(id)
}

func (r *replay) clearArena(id string) {
	r.evict(player.ByArena, func(u *underWay) bool { return u.arena == id })
}

// chooseArena returns the least loaded arena that is ready, and of equals the lowest id.
func (r *replay) chooseArena(v *version) (chosen string) {
	for id, p := range r.arenas {
		if least := r.arenas[chosen]; p.ready && (least == nil || p.load < least.load || p.load == least.load && id < chosen) {
			chosen = id
		}
	}
	if most := needs(v.Matches, "matches").MaxPerArena; chosen == "" || most > 0 && r.arenas[chosen].load >= most {
		fail("no arena is ready and has room")
	}
	return chosen
}

// openSession is solo training or a busy mark.
type openSession struct {
	underWay
	kind player.ActivityKind
}

func (r *replay) startSession(kind player.ActivityKind) {
	due := *peek[*solo.Started](r)
	if due.Kind, due.Arena = kind, ""; kind == player.InTraining {
		due.Arena = r.chooseArena(r.rules)
	}
	emit(r, &due)
	r.begin(&openSession{underWay: underWay{server: due.Server, arena: due.Arena}, kind: kind}, due.Session, r.rules, due.ExpiresAt, due.Player)
}

func (r *replay) endSession(kind player.ActivityKind) {
	s := continued[*openSession](r, peek[*solo.Ended](r).Session)
	if s.kind != kind {
		fail("%s cannot end %s", r.Command, s.id)
	}
	s.cutShort(r, player.ByPlayer, "")
}

func (s *openSession) cutShort(r *replay, cause player.Cause, _ player.ID) {
	emit(r, &solo.Ended{Session: s.id, Kind: s.kind, Player: s.players[0].id, Server: s.server, Cause: cause})
	r.release(&s.underWay)
}
