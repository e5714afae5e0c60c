package playtest

import (
	"fmt"
	"strings"
)

// jobMoves are an operator's bulk work.
var jobMoves = []move{
	{1, turn.runJob},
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
