// Package webhook owns a realm's webhooks: where each sends which commits, and how
// far it has come. It holds no message, and neither a URL nor a secret in clear.
package webhook

import (
	"cmp"
	"fmt"
	"maps"
	"time"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/calendar"
)

// The topics of this feature's events.
const (
	Topic = "webhooks"
	// ReportsTopic is one that no webhook can have, since each report would cause the next.
	ReportsTopic = "deliveries"
)

// secretOverlap is how long messages are also signed with the secret before the latest.
const secretOverlap = calendar.Duration(24 * time.Hour)

// Hook is the state of one webhook.
type Hook struct {
	Created
	// Started is the position of its creation, or of the last resumption or restore. What a
	// sender from before then reports no longer counts.
	Started int64
	// Through is the position up to which nothing is left to send.
	Through int64
	// Failures counts the attempts that have failed since the last that succeeded.
	Failures int
	Paused   Pause

	Secret SecretID
	// OldSecret signs too, until OldSecretUntil.
	OldSecret      SecretID
	OldSecretUntil calendar.Instant
}

// Hooks are the webhooks by id. The map is read by many goroutines, so a fold
// replaces it, and changes no Hook in place.
type Hooks map[string]*Hook

// Webhooks is the feature.
type Webhooks struct {
	world *feature.World
	hooks *Hooks
}

// Declare registers the feature. Its state is among the realm's facts, where the senders read it.
func (w *Webhooks) Declare(world *feature.World, hooks *Hooks) feature.Declaration {
	w.world, w.hooks = world, hooks
	return feature.Declaration{
		Events: []feature.Event{
			{Topic: Topic, Fold: feature.On(w.foldCreated)},
			{Topic: Topic, Fold: feature.On(w.foldDeleted)},
			{Topic: Topic, Fold: feature.Checked(w.foldPaused)},
			{Topic: Topic, Fold: feature.Checked(w.foldResumed)},
			{Topic: Topic, Fold: feature.Checked(w.foldRotated)},
			{Topic: Topic, Fold: feature.Ignored[Tested]()},
			{Topic: ReportsTopic, Fold: feature.Checked(w.foldReported)},
		},
		AfterRestore: w.pauseAll,
	}
}

func (w *Webhooks) put(hook Hook) {
	next := Hooks{}
	maps.Copy(next, *w.hooks)
	next[hook.Webhook] = &hook
	*w.hooks = next
}

func (w *Webhooks) change(id string, change func(*Hook)) error {
	old := (*w.hooks)[id]
	if old == nil {
		return fmt.Errorf("there is no webhook %q", id)
	}
	hook := *old
	change(&hook)
	w.put(hook)
	return nil
}

func (w *Webhooks) foldCreated(e *Created) {
	w.put(Hook{Created: *e, Started: w.world.Position, Through: e.After, Secret: e.SecretID()})
}

func (w *Webhooks) foldDeleted(e *Deleted) {
	next := maps.Clone(*w.hooks)
	delete(next, e.Webhook)
	*w.hooks = next
}

func (w *Webhooks) foldPaused(e *Paused) error {
	return w.change(e.Webhook, func(h *Hook) { h.Paused = e.Cause })
}

func (w *Webhooks) foldResumed(e *Resumed) error {
	return w.change(e.Webhook, func(h *Hook) {
		h.Started, h.Through = w.world.Position, e.After
		h.Failures, h.Paused = 0, ""
	})
}

func (w *Webhooks) foldRotated(e *SecretRotated) error {
	return w.change(e.Webhook, func(h *Hook) {
		h.OldSecret, h.OldSecretUntil = h.Secret, w.world.At.Add(secretOverlap)
		h.Secret = e.SecretID()
	})
}

func (w *Webhooks) foldReported(e *Reported) error {
	return w.change(e.Webhook, func(h *Hook) { h.Through, h.Failures = e.Through, e.FailuresAfter(h.Failures) })
}

// FailuresAfter returns a webhook's count of failures in a row, given the count before.
func (p Progress) FailuresAfter(before int) int {
	if p.Delivered > 0 {
		before = 0
	}
	if p.Failure != nil {
		return before + 1
	}
	return before
}

// pauseAll keeps a copy of the realm from writing to the receivers of the original, and
// a realm that lost commits from sending others in their place, until an admin says so.
func (w *Webhooks) pauseAll() {
	for _, hook := range *w.hooks {
		paused := *hook
		paused.Started, paused.Paused = w.world.Position, cmp.Or(hook.Paused, ByRestore)
		w.put(paused)
	}
}
