package playtest

import "starledger/aggregates/kernel/commit"

// maxCorrections keeps a long game quick, since each correction replays all of it.
const maxCorrections = 6

// correctionMoves put right what an earlier version paid, a few players at a time, while the others play on.
var correctionMoves = []move{
	{1, func(c turn) {
		if c.latest.Format < commit.SecondFormat || c.Accepted["correct"] >= maxCorrections {
			return
		}
		if c.correction == nil && c.IntN(2) == 0 {
			c.slip()
			return
		}
		paidUnder := max(1, c.versions+1-c.IntN(4))
		if c.correction != nil {
			paidUnder = c.correction.PaidUnder
		}
		c.Try("correct", `{"paid_under":%d,"as_if":%d,"debt":%t,"reason":"r"}`, paidUnder, 1+c.IntN(c.versions+1), c.IntN(2) == 0)
	}},
	{2, func(c turn) {
		open := c.correction
		if open == nil {
			return
		}
		for range 1 + c.IntN(3) {
			c.Try("correct-player", `{"job":%q,"step":%d}`, open.Job, c.steps[open.Job]+1)
		}
		if c.IntN(8) == 0 {
			c.Try("cancel-job", `{"job":%q,"reason":"r"}`, open.Job)
		}
	}},
}

// slip pays some wins far too much, has them spent or forgiven, and opens their correction.
func (c turn) slip() {
	c.Publish(c.games[len(c.games)-1])
	for range 3 {
		who := c.someone()
		c.Try("start-duel", `{"player":%q,"opponent":1,"kind":"free"}`, who)
		c.Try("finish-duel", `{"duel":%q,"outcome":"win","rank":"S","axis":"POW"}`, lately(c, c.duels, 1))
		c.Try("remove", `{"player":%q,"stars":500,"reason":"r"}`, who)
		c.Try("reset-counter", `{"player":%q,"limit":"stars-per-week","reason":"r"}`, oneOf(c, who, c.someone()))
	}
	c.Publish(c.games[0])
	c.Try("correct", `{"paid_under":%d,"as_if":%d,"debt":true,"reason":"r"}`, max(1, c.versions), c.versions+1)
}
