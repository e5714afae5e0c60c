package webhook

import (
	"cmp"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/commit"
)

// The refusals about webhooks.
const (
	Unknown     commit.Code = "unknown_webhook"
	TooMany     commit.Code = "too_many_webhooks"
	NotYetInLog commit.Code = "position_not_reached"
)

const (
	// MaxHooks bounds a realm's outgoing connections, and the labels of its metrics.
	MaxHooks = 20
	// MaxFailures in a row pause a webhook. With an hour between attempts, they take three days.
	MaxFailures = 77
	// statusGone is how an HTTP receiver asks for no more.
	statusGone = 410
)

func (w *Webhooks) find(id string) (*Hook, error) {
	hook := (*w.hooks)[id]
	if hook == nil {
		return nil, commit.Refuse(Unknown, "there is no webhook %q", id)
	}
	return hook, nil
}

// startAfter returns the position that was asked for, if the log has it, or else the usual one.
func (w *Webhooks) startAfter(asked *int64, usual int64) (int64, error) {
	after := *cmp.Or(asked, &usual)
	if after > w.world.Position {
		return 0, commit.Refuse(NotYetInLog, "after: the log ends at position %d, not %d", w.world.Position, after)
	}
	return after, nil
}

// Create decides to add a webhook. Unless after says otherwise, it is sent what comes next.
func (w *Webhooks) Create(m feature.Moment, asked Subscription, url string, after *int64) (*Created, error) {
	if len(*w.hooks) >= MaxHooks {
		return nil, commit.Refuse(TooMany, "the realm has %d webhooks, which is the most; delete one first", MaxHooks)
	}
	start, err := w.startAfter(after, w.world.Position)
	if err != nil {
		return nil, err
	}
	// The last group of a UUID is 48 random bits.
	id := m.NewID()
	created := &Created{Webhook: "hook-" + id[len(id)-12:], Subscription: asked, MasterKey: m.Secrets.Current(), After: start}
	created.SealedURL, err = created.seal(m.Secrets, w.world.UUID, url)
	return created, err
}

// Delete decides to end a webhook.
func (w *Webhooks) Delete(id string) (*Deleted, error) {
	_, err := w.find(id)
	return &Deleted{Webhook: id}, err
}

// Pause decides to stop a webhook where it is.
func (w *Webhooks) Pause(id string) (*Paused, error) {
	_, err := w.find(id)
	return &Paused{Webhook: id, Cause: ByAdmin}, err
}

// Resume decides that a webhook sends again: from where it was, unless after says otherwise.
func (w *Webhooks) Resume(id string, after *int64) (*Resumed, error) {
	hook, err := w.find(id)
	if err != nil {
		return nil, err
	}
	start, err := w.startAfter(after, hook.Through)
	return &Resumed{Webhook: id, After: start}, err
}

// Rotate decides on a new signing secret.
func (w *Webhooks) Rotate(m feature.Moment, id string) (*SecretRotated, error) {
	if _, err := w.find(id); err != nil {
		return nil, err
	}
	return &SecretRotated{Webhook: id, Secret: m.NewID(), MasterKey: m.Secrets.Current()}, nil
}

// Test decides on a commit that is there only to be sent to a webhook.
func (w *Webhooks) Test(id string) (*Tested, error) {
	_, err := w.find(id)
	return &Tested{Webhook: id}, err
}

// Report decides to record the progress of a sender that began with a state of its
// webhook. It gives no event if the webhook has since been deleted, resumed or restored,
// or if the log has that progress already.
func (w *Webhooks) Report(began *Hook, progress Progress) []commit.Event {
	hook := (*w.hooks)[began.Webhook]
	if hook == nil || hook.Started != began.Started || progress.Through-progress.Delivered < hook.Through {
		return nil
	}
	events := []commit.Event{&Reported{Webhook: hook.Webhook, Progress: progress}}
	switch {
	case progress.Failure == nil || hook.Paused != "":
	case progress.Failure.Status == statusGone:
		events = append(events, &Paused{Webhook: hook.Webhook, Cause: ByGone})
	case progress.FailuresAfter(hook.Failures) >= MaxFailures:
		events = append(events, &Paused{Webhook: hook.Webhook, Cause: ByFailing})
	}
	return events
}
