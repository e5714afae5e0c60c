package simulation

import (
	"cmp"
	"slices"
	"time"

	"starledger/aggregates/kernel/calendar"
)

// report is a join or a leave.
type report struct {
	server, connection, cause string
	// at is when it happened if it is timed, and else when it arrived.
	at             calendar.Instant
	timed, counted bool
}

func reportOf(s step) report {
	r := report{server: s.text("server"), connection: s.text("connection"), cause: s.text("cause"), at: instant(s.body.Get("happened_at"))}
	r.timed = r.at != 0 && r.at <= s.answer.At.Add(calendar.Duration(time.Minute))
	if !r.timed {
		r.at = s.answer.At
	}
	return r
}

func (r report) stamped() bool { return r.timed || r.connection != "" }

func (r report) sameStay(other report) bool {
	return r.server == other.server && (r.connection == "" || other.connection == "" || r.connection == other.connection)
}

// reports are a player's latest join, and the leaves that are no older, earliest first.
type reports struct {
	// last is where the player is or was, and is empty if no report has counted.
	last   string
	joined report
	leaves []report
}

func (m *model) reportsOf(s step) *reports {
	if m.reports[s.text("player")] == nil {
		m.reports[s.text("player")] = &reports{}
	}
	return m.reports[s.text("player")]
}

func (r *reports) note(leave report) {
	same := func(other report) bool { return other.server == leave.server && other.connection == leave.connection }
	i := slices.IndexFunc(r.leaves, same)
	if !leave.stamped() || leave.at < r.joined.at || i >= 0 && r.leaves[i].at > leave.at {
		return
	}
	leave.counted = leave.counted || i >= 0 && r.leaves[i].counted && r.leaves[i].cause == leave.cause
	r.leaves = append(slices.DeleteFunc(r.leaves, same), leave)
	slices.SortStableFunc(r.leaves, func(a, b report) int { return cmp.Compare(a.at, b.at) })
}

// endOf returns the end of a join, if that came first.
func (m *model) endOf(join report, known *reports) (report, bool) {
	for _, leave := range known.leaves {
		quit := join.connection != "" && leave.connection != "" && leave.cause == "quit"
		if join.sameStay(leave) && (join.timed && join.at <= leave.at || !join.timed && quit) {
			return leave, true
		}
	}
	run := m.runs[join.server]
	return report{server: join.server, cause: "shutdown"}, run.ended != 0 && (run.heartbeat != 0 || join.timed && join.at < run.ended)
}

func (m *model) join(s step) {
	if s.result.Get("registered").Bool() {
		m.dealStarter(m.register(s), s)
	}
	a, known, join := m.account(s.text("player")), m.reportsOf(s), reportOf(s)
	m.require(s.result.Get("freeze").IsObject() == (a.freeze != nil),
		"the player is frozen: %t, but the answer is %s", a.freeze != nil, s.result)
	m.require(s.result.Get("ban").Exists() == (a.ban != nil), "the player is banned: %t, but the answer is %s", a.ban != nil, s.result)
	end, over := m.endOf(join, known)
	order := cmp.Or(
		cmp.Compare(join.at, known.joined.at), cmp.Compare(join.connection, known.joined.connection), cmp.Compare(join.server, known.last))
	late := join.timed && order < 0 || over && (!join.timed || order == 0)
	m.require(s.result.Get("ignored").Bool() == (late || over), "the join is late: %t, and over: %t, but got %s", late, over, s.result)
	if late {
		return
	}
	if a.server != "" && a.server != join.server {
		m.walkOut(s.text("player"), a.server, "transfer")
	}
	a.server, known.last, known.joined = join.server, join.server, join
	known.leaves = slices.DeleteFunc(known.leaves, func(leave report) bool { return leave.at < join.at })
	a.stranded = over && end.cause == "shutdown" && m.runs[end.server].lost
	if !over {
		return
	}
	if !end.counted {
		m.walkOut(s.text("player"), end.server, end.cause)
	}
	a.server, end.counted = "", true
	if !end.timed {
		end.at = s.answer.At
	}
	known.note(end)
}

func (m *model) leave(s step) {
	a, known, leave := m.accounts[s.text("player")], m.reportsOf(s), reportOf(s)
	m.require(a != nil || leave.stamped(), "there is no player %s", s.text("player"))
	there := a != nil && (a.server != "" || a.stranded && a.freeze != nil && leave.cause == "quit")
	leave.counted = a != nil && (known.last == "" ||
		there && leave.sameStay(known.joined) && (!leave.timed || leave.at >= known.joined.at))
	m.require(s.result.Get("ignored").Bool() != leave.counted, "the leave counts: %t, but the answer is %s", leave.counted, s.result)
	if leave.counted {
		m.walkOut(s.text("player"), leave.server, leave.cause)
		a.server, known.last = "", leave.server
		a.stranded = leave.cause == "shutdown" && m.runs[leave.server].lost
	}
	known.note(leave)
}
