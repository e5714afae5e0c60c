package playtest

import "fmt"

var standingMoves = []move{
	{1, func(c turn) {
		c.Try("ban-player", `{"player":%q,"reason":"r","duration":%q}`, c.someone(), oneOf(c, "10s", "10m"))
	}},
	{1, func(c turn) {
		who := c.someone()
		c.Try("ban-player", `{"player":%q,"reason":"r"}`, who)
		c.join(who, "lobby", "")
		c.Try("unban-player", `{"player":%q,"reason":"r"}`, who)
	}},
	{1, turn.moveToANewID},
	{1, func(c turn) {
		c.Try("merge-player", `{"from":"%s%d","into":%q,"reason":"r"}`, oneOf(c, "n", "i"), c.IntN(300), c.someone())
	}},
}

// moveToANewID merges one of the regulars into a new account, which then takes their place in the crowd.
func (c turn) moveToANewID() {
	if c.IntN(3) > 0 {
		return
	}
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
