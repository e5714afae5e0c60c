package playtest

import "starledger/aggregates/kernel/commit"

// manageWebhooks names a host that cannot exist. A crowd's ledger has no senders.
func (c turn) manageWebhooks() {
	if c.latest.Format < commit.SecondFormat {
		return
	}
	if c.IntN(3) == 0 {
		c.Try("create-webhook", `{"name":"n","url":"https://hooks.invalid/x","topics":["books"]%s}`, oneOf(c, "", `,"after":0`))
	}
	id := lately(c, c.webhooks, 3)
	c.Try(oneOf(c, "delete-webhook", "pause-webhook", "rotate-webhook-secret", "test-webhook"), `{"webhook":%q}`, id)
	c.Try("resume-webhook", `{"webhook":%q%s}`, lately(c, c.webhooks, 3), oneOf(c, "", `,"after":1`, `,"after":999999999`))
}
