// Package webhooks is the view of a realm's webhooks, and of what was sent to them.
package webhooks

import (
	_ "embed"
	"strings"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/realm"
	"starledger/aggregates/webhook"
	"starledger/projections"
)

//go:embed schema.sql
var schema string

// View declares the tables and their fold.
var View = projections.View{Migrations: projections.Migrations{2: schema}, Fold: fold}

var (
	hooksTable = projections.NewTable("webhooks", `
		webhook text, position bigint, name text, origin text, format text, topics text, staff boolean,
		created_at timestamptz, created_by text, through bigint, failures bigint, paused text`, "")
	reportsTable = projections.NewTable("webhook_reports", `
		webhook text, position bigint, at timestamptz, through bigint, delivered bigint,
		failed_position bigint, cause text, status bigint`, "")
)

func fold(b *projections.Batch) {
	for c, event := range b.Events() {
		switch e := event.(type) {
		case *webhook.Created:
			b.Add(hooksTable, e.Webhook, c.Position, e.Name, e.Origin, string(e.Style), strings.Join(e.Topics, ","), e.Staff,
				c.At, c.Sender, e.After, int64(0), "")
		case *webhook.Deleted:
			b.Exec(hooksTable, `delete from webhooks where webhook = $1`, e.Webhook)
			b.Exec(reportsTable, `delete from webhook_reports where webhook = $1`, e.Webhook)
		case *webhook.Paused:
			b.Exec(hooksTable, `update webhooks set paused = $1 where webhook = $2`, string(e.Cause), e.Webhook)
		case *webhook.Resumed:
			b.Exec(hooksTable, `update webhooks set paused = '', failures = 0, through = $1 where webhook = $2`, e.After, e.Webhook)
		case *realm.Restored:
			b.Exec(hooksTable, `update webhooks set paused = $1 where paused = ''`, string(webhook.ByRestore))
		case *webhook.Reported:
			foldReport(b, c, e)
		}
	}
}

func foldReport(b *projections.Batch, c *commit.Commit, e *webhook.Reported) {
	b.Exec(hooksTable, `
		update webhooks set through = $1, failures = (case when cast($2 as bigint) > 0 then 0 else failures end) + $3 where webhook = $4`,
		e.Through, e.Delivered, int64(e.FailuresAfter(0)), e.Webhook)
	var failure webhook.Failure
	if e.Failure != nil {
		failure = *e.Failure
	} else if e.Delivered == 0 {
		// The webhook has only passed over commits of other topics.
		return
	}
	b.Add(reportsTable, e.Webhook, c.Position, c.At, e.Through, e.Delivered, failure.Position, string(failure.Cause), int64(failure.Status))
}
