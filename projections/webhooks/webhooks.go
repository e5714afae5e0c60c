package webhooks

import (
	"strings"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/webhook"
	"starledger/projections"
)

// Webhook is a webhook, without its URL and its secret.
type Webhook struct {
	Webhook string `json:"webhook" doc:"The webhook's id."`
	webhook.Subscription
	CreatedAt calendar.Instant `json:"created_at" doc:"When it was created."`
	CreatedBy string           `json:"created_by" doc:"The id of the key that created it, or root."`
	Through   int64            `json:"through" doc:"The position that it had reached at its last report."`
	Failures  int64            `json:"failures" doc:"The attempts that have failed since one succeeded, or since it was resumed."`
	Paused    webhook.Pause    `json:"paused,omitzero" enum:"admin,gone,failing,restore" doc:"Why it sends nothing. Absent while it sends."`
}

// List returns the realm's webhooks, oldest first.
func List(r *projections.Reader) ([]Webhook, error) {
	return projections.ReadAll(r, `
		select webhook, name, origin, format, topics, staff, created_at, created_by, through, failures, paused
		from webhooks order by position`,
		func(row projections.Row, w *Webhook) error {
			var topics string
			err := row.Scan(&w.Webhook, &w.Name, &w.Origin, &w.Style, &topics, &w.Staff,
				&w.CreatedAt, &w.CreatedBy, &w.Through, &w.Failures, &w.Paused)
			w.Topics = strings.Split(topics, ",")
			return err
		})
}

// Delivery is one report of a webhook's: what was accepted in a few seconds, and what then failed.
type Delivery struct {
	Position int64            `json:"position" doc:"The position of the report's own commit."`
	At       calendar.Instant `json:"at" doc:"When it was reported."`
	webhook.Progress
}

// Deliveries returns a page of a webhook's reports, newest first.
func Deliveries(r *projections.Reader, id string, paging projections.Paging) (projections.Page[Delivery], error) {
	found, err := r.One(`select webhook from webhooks where webhook = $1`, []any{id}, new(string))
	if err == nil && !found {
		err = projections.NotFound(webhook.Unknown, "there is no webhook %q", id)
	}
	if err != nil {
		return projections.Page[Delivery]{}, err
	}
	return projections.ReadLatest(r, "deliveries", paging, `
		select position, at, through, delivered, failed_position, cause, status
		from webhook_reports where webhook = $3 and position <= $1 order by position desc limit $2`,
		func(row projections.Row) (position int64, d Delivery, err error) {
			var failure webhook.Failure
			err = row.Scan(&d.Position, &d.At, &d.Through, &d.Delivered, &failure.Position, &failure.Cause, &failure.Status)
			if failure.Cause != "" {
				d.Failure = &failure
			}
			return d.Position, d, err
		}, id)
}
