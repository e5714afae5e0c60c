package audit

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/webhook"
)

// report does what a webhook's sender would, and says whether that made a commit.
func (g *game) report(began *webhook.Hook, progress webhook.Progress) bool {
	events := g.state.Webhooks.Report(began, progress)
	if len(events) > 0 {
		g.own("report-deliveries", commit.SenderLedger, events...)
	}
	return len(events) > 0
}

func (c *crowd) reportDeliveries(random *rand.Rand) {
	for _, id := range slices.Sorted(maps.Keys(c.state.Hooks)) {
		hook := c.state.Hooks[id]
		failure := &webhook.Failure{Position: c.state.Mark.Position, Cause: webhook.BadStatus, Status: []int{410, 500}[random.IntN(2)]}
		c.report(hook, webhook.Progress{Through: c.state.Mark.Position - 1, Delivered: random.Int64N(2), Failure: failure})
	}
}

func TestAForgedWebhookIsCaught(t *testing.T) {
	h := history{newGame(t, marketWith(t)), map[string]int64{}}
	h.sender = h.as("key", "create-key", `{"name":"boss","role":"admin"}`)("id")
	id := h.as("create", "create-webhook", `{"name":"n","url":"https://hooks.invalid","topics":["books"],"after":0}`)("webhook")
	h.as("test", "test-webhook", `{"webhook":%q}`, id)
	report := func(label string, progress webhook.Progress) {
		h.report(h.state.Hooks[id], progress)
		h.at[label] = h.state.Mark.Position
	}
	report("delivered", webhook.Progress{Through: 2, Delivered: 2})
	for range webhook.MaxFailures {
		report("given up", webhook.Progress{Through: 3, Failure: &webhook.Failure{Position: 4, Cause: webhook.TimedOut}})
	}
	h.as("resume", "resume-webhook", `{"webhook":%q}`, id)
	report("gone", webhook.Progress{Through: 3, Failure: &webhook.Failure{Position: 4, Cause: webhook.BadStatus, Status: 410}})
	_, err := verify(t, h.log.Bytes(), Options{})
	must(t, err)

	const pause = `,\{"type":"WebhookPaused[^}]*\}\}`
	h.wantFault(t, "a start in the future", h.edited("create", `"after":0`, `"after":99`), "create", "has not reached")
	h.wantFault(t, "a test of no webhook", h.edited("test", id, "hook-0"), "test", "no webhook")
	h.wantFault(t, "more deliveries than commits", h.edited("delivered", `"delivered":2`, `"delivered":3`), "delivered", "cannot have")
	h.wantFault(t, "a report of the future", h.edited("delivered", `"through":2`, `"through":99`), "delivered", "has not reached")
	h.wantFault(t, "a report that goes back", h.edited("gone", `"through":3`, `"through":1`), "gone", "cannot have")
	h.wantFault(t, "a report by a key", h.edited("delivered", `"ledger"`, `"root"`), "delivered", "cannot send")
	h.wantFault(t, "a failure that was passed", h.edited("gone", `\{"position":4,`, `{"position":3,`), "gone", "has passed")
	h.wantFault(t, "no pause after three days", h.edited("given up", pause, ""), "given up", "WebhookPaused")
	h.wantFault(t, "no pause after a 410", h.edited("gone", pause, ""), "gone", "WebhookPaused")
	h.wantFault(t, "a pause for no cause", h.edited("gone", `"status":410`, `"status":500`), "gone", "WebhookPaused")
	h.wantFault(t, "a resumption in the future", h.edited("resume", `"after":3`, `"after":999`), "resume", "has not reached")
}

func TestAReportFromBeforeAResumptionOrARestoreIsDropped(t *testing.T) {
	g := newGame(t, marketWith(t))
	id := g.send("create-webhook", `{"name":"n","url":"https://hooks.invalid","topics":["books"]}`).Get("webhook").Str
	progress := webhook.Progress{Through: 2, Delivered: 1}
	first := g.state.Hooks[id]
	g.send("resume-webhook", `{"webhook":%q}`, id)
	second := g.state.Hooks[id]
	if g.report(first, progress) {
		t.Error("a report from before a resumption counts")
	}
	g.send("pause-webhook", `{"webhook":%q}`, id)
	if !g.report(second, progress) || g.report(second, progress) {
		t.Error("a report from before a pause does not count exactly once")
	}
	g.own("restore", commit.SenderLedger, g.state.Restore(g.moment())...)
	if g.report(second, webhook.Progress{Through: 500, Delivered: 1}) {
		t.Error("a report of commits that were lost counts")
	}
}
