package playtest

import (
	"fmt"
	"time"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
)

// later returns some fields that would raise the log's format, but only once it has been raised.
func (c turn) later(fields ...string) string {
	if c.latest.Format < commit.SecondFormat {
		return ""
	}
	return oneOf(c, fields...)
}

// stamp returns the fields that place a report in time, with some mistakes, or none.
func (c turn) stamp() string {
	skew := oneOf(c, 0, 0, time.Millisecond, -time.Second, -time.Hour, 30*time.Second, 1000*time.Hour)
	connection := fmt.Sprintf(`,"connection":"c%d"`, c.IntN(2))
	happened := fmt.Sprintf(`,"happened_at":%q`, c.latest.At.Add(calendar.Duration(skew)))
	return c.later("", "", connection, happened, connection+happened, connection+happened)
}

func (c turn) join(who, server, stamp string) {
	c.Try("player-joined", `{"player":%q,"server":%q,"name":%q,"ip":"203.0.113.7","permissions":[%s]%s}`,
		who, server, oneOf(c, "x", "y", "x y"), oneOf(c, "", `"freeze"`), stamp)
}

func (c turn) leave(who, server, stamp string) {
	c.Try("player-left", `{"player":%q,"server":%q,"cause":%q%s}`, who, server, oneOf(c, "quit", "quit", "transfer", "shutdown"), stamp)
}

// leaveBeforeJoin reports one visit in the wrong order.
func (c turn) leaveBeforeJoin() {
	who, server, stamp := c.someone(), c.server(), c.stamp()
	c.leave(who, server, stamp)
	c.join(who, server, stamp)
	c.join(who, "lobby", "")
}

// frozenTransfer sends a frozen player on a transfer that may lead nowhere.
func (c turn) frozenTransfer() {
	who := c.someone()
	c.join(who, "lobby", "")
	c.Try("freeze", `{"player":%q,"server":"lobby"}`, who)
	c.Try("player-left", `{"player":%q,"server":"lobby","cause":"transfer"}`, who)
	c.Wait(oneOf(c, time.Second, time.Minute))
	c.join(who, "lobby", "")
	c.Try("unfreeze", `{"player":%q,"server":"lobby"}`, who)
}

// frozenOnALostServer reports a frozen player's leave after the ledger has given their server up.
func (c turn) frozenOnALostServer() {
	who := c.someone()
	c.Try("server-started", `{"server":"other"%s}`, c.later(`,"heartbeat":"1s"`))
	c.join(who, "other", c.stamp())
	c.Try("freeze", `{"player":%q,"server":"other","duration":"10s"}`, who)
	c.Wait(4 * time.Second)
	c.leave(who, "other", c.stamp())
	c.join(who, "lobby", "")
}

// resetServer gives the lobby no heartbeat, since nobody sends one and most play needs players there.
func (c turn) resetServer() {
	switch server := oneOf(c, "lobby", "arena-1", "other"); {
	case c.IntN(3) == 0:
		c.Try("server-stopped", `{"server":%q}`, server)
	case server == "lobby":
		c.Try("server-started", `{"server":%q}`, server)
	default:
		c.Try("server-started", `{"server":%q%s}`, server, c.later("", `,"heartbeat":"1s"`, `,"heartbeat":"1h"`))
	}
}
