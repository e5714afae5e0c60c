package playtest

import (
	"fmt"
	"strings"
	"time"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
)

// jobMoves are an operator's. Each would raise the log's format, so they wait until it is raised.
var jobMoves = []move{
	{1, raised(turn.runJob)},
	{2, raised(turn.resetCounter)},
	{1, raised(turn.scheduleRules)},
}

func raised(play func(turn)) func(turn) {
	return func(c turn) {
		if c.latest.Format > commit.FirstFormat {
			play(c)
		}
	}
}

// runJob takes some steps of a job, in and out of turn, and may cancel it.
func (c turn) runJob() {
	name, kind := fmt.Sprint("job-", c.IntN(200)), oneOf(c, "grant", "remove")
	c.Try("start-job", `{"job":%q,"kind":%q,"reason":"r","steps":3,"digest":%q}`, name, kind, strings.Repeat("0", 64))
	for _, step := range []int{1, oneOf(c, 1, 2, 2), oneOf(c, 2, 3)} {
		c.Try(kind, `{"player":%q,"stars":%d,"reason":"r","job":%q,"step":%d}`, c.someone(), 1+c.IntN(300), name, step)
	}
	if c.IntN(2) == 0 {
		c.Try("cancel-job", `{"job":%q,"reason":"r"}`, name)
	}
}

func (c turn) resetCounter() {
	who := c.someone()
	for _, counter := range []string{
		fmt.Sprintf(`"limit":%q`, oneOf(c, "duels-per-hour", "stars-per-week", "long-watch-stars", "very-rare-per-week")),
		oneOf(c, `"exchange":"quest"`, `"exchange":"bundle"`, `"pack":"abyss"`),
	} {
		c.Try("reset-counter", `{"player":%q,%s,"reason":"r"}`, who, counter)
	}
}

// scheduleRules leaves no rule set waiting, since that would stop the crowd's other publications.
func (c turn) scheduleRules() {
	for range 1 + c.IntN(2) {
		c.Try("publish-rules", `{"version":%d,"effective_at":%q,"withdraw_waiting":%t}`,
			1+c.IntN(3), c.latest.At.Add(calendar.Duration(time.Minute)), c.IntN(2) == 0)
	}
	c.Wait(oneOf(c, time.Second, time.Second, 2*time.Minute))
	c.Try("withdraw-rules", `{}`)
}
