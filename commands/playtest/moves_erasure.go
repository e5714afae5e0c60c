package playtest

import "fmt"

var erasureMoves = []move{{1, turn.comeAndBeErased}}

// newcomer has a new player join, with a name and an address.
func (c turn) newcomer() string {
	who := fmt.Sprint("gone-", c.Uint32())
	c.Try("player-joined", `{"player":%q,"server":"lobby","name":"Gone","ip":"203.0.113.7"}`, who)
	return who
}

// comeAndBeErased erases a newcomer, so that the crowd keeps its regulars.
func (c turn) comeAndBeErased() {
	who := c.newcomer()
	switch c.IntN(5) {
	case 0:
		c.Try("freeze", `{"player":%q,"server":"lobby"}`, who)
		c.Try("store-snapshot", `{"player":%q,"server":"lobby","data":{"helmet":"iron"}}`, who)
	case 1:
		c.Try("start-match", `{"players":[%q,%q],"ips":["203.0.113.7","203.0.113.7"]}`, who, c.someone())
	case 2:
		c.Try("merge-player", `{"from":%q,"into":%q,"reason":"r"}`, c.newcomer(), who)
	case 3:
		c.Try("start-duel", `{"player":%q,"opponent":1,"kind":"story"}`, who)
	}
	c.Try("erase-player", `{"player":%q,"reason":"r"}`, who)
	c.Try(oneOf(c, "erase-player", "ban-player"), `{"player":%q,"reason":"r"}`, who)
}
