package api

import (
	"starledger/commands/catalogue"
	"starledger/projections"
	"starledger/projections/webhooks"
)

type webhookList struct {
	Items  []webhooks.Webhook `json:"items" doc:"Every webhook of the realm, oldest first."`
	Topics []webhookTopic     `json:"topics" doc:"The topics that a webhook can have."`
}

type webhookTopic struct {
	Topic string `json:"topic" doc:"The topic's name."`
	Staff bool   `json:"staff" doc:"True if only a webhook with staff can have it."`
}

type deliveryParams struct {
	Webhook string `json:"id" maxLength:"32" pattern:"^[ -~]*$" patternDescription:"printable ASCII" doc:"The webhook's id."`
	PageParams
}

var webhookReads = []*read{
	defineRead(read{
		id: "list-webhooks", path: "/webhooks", audience: staff,
		summary: "The realm's webhooks, and how each is doing",
	}, func(_ *struct{}, v *viewer) (list webhookList, err error) {
		for _, topic := range catalogue.WebhookTopics() {
			list.Topics = append(list.Topics, webhookTopic{Topic: topic.Name, Staff: topic.StaffOnly})
		}
		list.Items, err = webhooks.List(v.Reader)
		return list, err
	}),

	defineRead(read{
		id: "list-deliveries", path: "/webhooks/:id/deliveries", audience: staff,
		summary: "What a webhook has delivered, and its failures, newest first",
	}, func(p *deliveryParams, v *viewer) (projections.Page[webhooks.Delivery], error) {
		return webhooks.Deliveries(v.Reader, p.Webhook, p.paging())
	}),
}
