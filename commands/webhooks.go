package commands

import (
	"context"

	"starledger/aggregates/webhook"
)

// ReportCommand is the command of a commit that records a webhook's progress.
const ReportCommand = "report-deliveries"

// ReportDeliveries records what was sent to a webhook, by a sender that began with a state
// of it. As any commit, the report passes the fence, so a deposed writer's sender gets an error.
func (r *Realm) ReportDeliveries(ctx context.Context, began *webhook.Hook, progress webhook.Progress) error {
	return r.perform(ctx, func(w *writer) error {
		now, err := w.expire()
		if err != nil {
			return err
		}
		if events := w.state.Webhooks.Report(began, progress); len(events) > 0 {
			_, err = w.commit(w.ownHeader(ReportCommand, now), events)
		}
		return err
	})
}
