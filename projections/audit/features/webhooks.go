package features

import (
	"starledger/aggregates/webhook"
	"starledger/projections/audit/replay"
)

// webhooks replays what is known of each webhook. The log cannot show that a receiver
// got anything, only that the reports add up.
type webhooks struct {
	*replay.Engine
	all map[string]*receiver
}

type receiver struct {
	through  int64
	failures int
	paused   bool
}

func (f *webhooks) Handlers() []replay.Handler {
	return []replay.Handler{
		replay.Command("create-webhook", replay.ByAdmin, f.create),
		replay.Command("delete-webhook", replay.ByAdmin, f.delete),
		replay.Command("pause-webhook", replay.ByAdmin, f.pause),
		replay.Command("resume-webhook", replay.ByAdmin, f.resume),
		replay.Command("rotate-webhook-secret", replay.ByAdmin, func() { f.find(replay.Take[*webhook.SecretRotated](f.Commit).Webhook) }),
		replay.Command("test-webhook", replay.ByAdmin, func() { f.find(replay.Take[*webhook.Tested](f.Commit).Webhook) }),
		replay.Command("report-deliveries", replay.ByLedger, f.report),
	}
}

func (f *webhooks) find(id string) *receiver {
	if f.all[id] == nil {
		replay.Fail("there is no webhook %.64q", id)
	}
	return f.all[id]
}

// earlier returns a position, which must be before this commit.
func (f *webhooks) earlier(position int64) int64 {
	if position < 0 || position >= f.Position {
		replay.Fail("a webhook is at position %d, which the log has not reached", position)
	}
	return position
}

func (f *webhooks) create() {
	e := replay.Take[*webhook.Created](f.Commit)
	if len(f.all) >= webhook.MaxHooks {
		replay.Fail("the realm has %d webhooks already", len(f.all))
	}
	f.UsesID(e.Webhook)
	f.all[e.Webhook] = &receiver{through: f.earlier(e.After)}
}

func (f *webhooks) delete() {
	id := replay.Take[*webhook.Deleted](f.Commit).Webhook
	f.find(id)
	delete(f.all, id)
}

func (f *webhooks) pause() {
	f.expectPause(replay.Peek[*webhook.Paused](f.Commit).Webhook, webhook.ByAdmin)
}

func (f *webhooks) expectPause(id string, cause webhook.Pause) {
	replay.Emit(f.Commit, &webhook.Paused{Webhook: id, Cause: cause})
	f.find(id).paused = true
}

func (f *webhooks) pauseAll() {
	for _, r := range f.all {
		r.paused = true
	}
}

func (f *webhooks) resume() {
	e := replay.Take[*webhook.Resumed](f.Commit)
	*f.find(e.Webhook) = receiver{through: f.earlier(e.After)}
}

func (f *webhooks) report() {
	e := replay.Take[*webhook.Reported](f.Commit)
	r := f.find(e.Webhook)
	if e.Delivered < 0 || e.Delivered > f.earlier(e.Through)-r.through {
		replay.Fail("webhook %s cannot have delivered %d commits from position %d to %d", e.Webhook, e.Delivered, r.through, e.Through)
	}
	r.through = e.Through
	if e.Delivered > 0 {
		r.failures = 0
	}
	if e.Failure == nil {
		return
	}
	if f.earlier(e.Failure.Position) <= e.Through {
		replay.Fail("webhook %s failed at position %d, which it has passed", e.Webhook, e.Failure.Position)
	}
	r.failures++
	switch {
	case r.paused:
	case e.Failure.Status == 410:
		f.expectPause(e.Webhook, webhook.ByGone)
	case r.failures >= webhook.MaxFailures:
		f.expectPause(e.Webhook, webhook.ByFailing)
	}
}
