package simulation

import (
	"cmp"

	"starledger/aggregates/kernel/calendar"
)

func (m *model) startSession(s step) {
	m.begin(s, "session", s.text("player")).server = cmp.Or(s.text("server"), m.account(s.text("player")).server)
}

func endSession(startedBy string) func(*model, step) {
	return func(m *model, s step) {
		t := m.account(s.text("player")).in
		m.require(t != nil && t.start.name == startedBy, "the player is not in what %s starts", startedBy)
		if t != nil {
			m.end(t)
		}
	}
}

func (m *model) closeArena(s step) {
	for _, t := range m.open {
		t.doomed = t.doomed || t.arena == s.text("arena") && !s.body.Get("enabled").Bool()
	}
}

// serverRun is a game server's latest run. ended is 0 while it lasts.
type serverRun struct {
	heartbeat      calendar.Duration
	started, ended calendar.Instant
	lost           bool
}

func (m *model) startServer(s step) {
	m.stopServer(s)
	heartbeat, _ := calendar.ParseDuration(s.text("heartbeat"))
	m.runs[s.text("server")] = serverRun{heartbeat: heartbeat, started: s.answer.At}
}

func (m *model) stopServer(s step) {
	m.expect(s, "players", m.endServer(s.text("server"), s.answer.At, false))
}

// loseServer follows the ledger's own end of a server.
func (m *model) loseServer(server string, now calendar.Instant) {
	run := m.runs[server]
	m.require(run.heartbeat != 0 && run.ended == 0 && now >= run.started.Add(3*run.heartbeat), "server %s was lost: %+v", server, run)
	m.endServer(server, now, true)
}

func (m *model) endServer(server string, now calendar.Instant, lost bool) (online int64) {
	for _, a := range m.accounts {
		if a.server == server {
			a.server, a.stranded = "", lost
			online++
		}
	}
	for _, t := range m.open {
		t.doomed = t.doomed || t.server == server
	}
	run := m.runs[server]
	run.ended, run.lost = now, lost
	m.runs[server] = run
	return online
}

// walkOut ends the match or session that a player leaves behind.
func (m *model) walkOut(id, server, cause string) {
	switch t := m.account(id).in; {
	case t == nil || cause != "quit" && t.server != "" && t.server != server:
	case t.isMatch() && cause != "shutdown":
		m.finishMatch(t, t.players[1-m.side(t, id)], false)
	case t.isMatch() || t.start.result.Get("session").Exists():
		m.cancel(t)
	}
}

func (m *model) toggleFreeze(s step) {
	a := m.account(s.text("player"))
	freeze := s.result.Get("freeze")
	m.require(freeze.IsObject() == (a.freeze == nil) && (s.name == "toggle-freeze" || freeze.IsObject() == (s.name == "freeze")),
		"the player was frozen: %t, but the answer is %s", a.freeze != nil, s.result)
	if a.freeze != nil {
		m.end(a.freeze)
		return
	}
	if a.in != nil && a.in.start.name != "mark-busy" {
		m.cancel(a.in)
	}
	a.freeze = m.sanction(s.text("player"), freeze)
}
