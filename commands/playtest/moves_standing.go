package playtest

import (
	"fmt"

	"starledger/aggregates/kernel/commit"
)

var standingMoves = []move{{4, func(c turn) {
	// Each of these would raise the log's format.
	if c.latest.Format >= commit.SecondFormat {
		oneOf(c, c.banForAWhile, c.banAndUnban, c.moveToANewID, c.mergeAStranger)()
	}
}}}

func (c turn) banForAWhile() {
	c.Try("ban-player", `{"player":%q,"reason":"r","duration":%q}`, c.someone(), oneOf(c, "10s", "10m"))
}

func (c turn) banAndUnban() {
	who := c.someone()
	c.Try("ban-player", `{"player":%q,"reason":"r"}`, who)
	c.join(who, "lobby", "")
	c.Try("unban-player", `{"player":%q,"reason":"r"}`, who)
}

func (c turn) mergeAStranger() {
	who := fmt.Sprint("s", c.IntN(1000))
	c.Try("register-player", `{"player":%q}`, who)
	c.Try("merge-player", `{"from":%q,"into":%q,"reason":"r"}`, who, c.someone())
}

// moveToANewID merges one of the regulars into a new account, which then takes their place in the crowd.
func (c turn) moveToANewID() {
	old, fresh := c.someone(), fmt.Sprint("m", c.IntN(1000))
	c.Try(oneOf(c, "register-player", "import-player"), `{"player":%q}`, fresh)
	for _, who := range []string{old, fresh} {
		switch c.IntN(8) {
		case 0:
			c.Try("ban-player", `{"player":%q,"reason":"r","duration":%q}`, who, oneOf(c, "10s", "10m"))
		case 1:
			c.Try("freeze", `{"player":%q,"server":"lobby","duration":%q}`, who, oneOf(c, "10s", "10m"))
		case 2:
			c.Try("start-duel", `{"player":%q,"opponent":1,"kind":"story"}`, who)
		case 3:
			c.Try("challenge", `{"challenger":%q,"target":%q}`, fresh, old)
		case 4:
			c.Try("open-welcome-pack", `{"player":%q}`, who)
		}
	}
	c.Try("merge-player", `{"from":%q,"into":%q,"reason":"r"}`, old, fresh)
	c.join(old, "lobby", "")
}
