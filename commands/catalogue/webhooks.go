package catalogue

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"starledger/aggregates/access"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/realm"
	"starledger/aggregates/webhook"
)

var createWebhook = define[createWebhookBody, webhookSecret](Command{
	Name:     "create-webhook",
	Summary:  "Have the commits of some topics sent to a URL",
	Example:  `{"name": "staff alerts", "url": "https://hooks.invalid/ledger", "topics": ["freezes", "rules"]}`,
	Role:     access.Admin,
	Refusals: []commit.Code{webhook.TooMany, webhook.NotYetInLog},
	reveal:   revealWebhookSecret,
})

type createWebhookBody struct {
	Name   string        `json:"name" minLength:"1" maxLength:"100" doc:"Who or what the webhook is for."`
	URL    string        `json:"url" minLength:"1" maxLength:"2000" doc:"The receiver. It is stored encrypted, and only its origin is shown."`
	Topics []string      `json:"topics" minItems:"1" maxItems:"64" doc:"A commit is sent if it has an event of one of these topics of the feed."`
	Style  webhook.Style `json:"format,omitzero" enum:"json,discord,slack" doc:"The shape of the messages. The default is json."`
	Staff  bool          `json:"staff,omitzero" doc:"True shows the receiver what an auditor sees, and false what a game server does."`
	After  *int64        `json:"after,omitzero" minimum:"0" doc:"Send the commits after this position. The default is the log's end."`

	origin string
}

type webhookSecret struct {
	Webhook string `json:"webhook" doc:"The webhook's id."`
	Secret  string `json:"secret,omitzero" required:"true" doc:"The signing secret, which is never stored. Empty in a replay to another key."`
}

// revealWebhookSecret derives the secret again, but only for the key that first asked.
func revealWebhookSecret(c *commit.Commit, sender string, facts *realm.Facts, secrets realm.Secrets) any {
	var result struct {
		Webhook string `json:"webhook"`
		Secret  string `json:"secret"`
	}
	var id webhook.SecretID
	switch e := c.Events[0].(type) {
	case *webhook.Created:
		result.Webhook, id = e.Webhook, e.SecretID()
	case *webhook.SecretRotated:
		result.Webhook, id = e.Webhook, e.SecretID()
	}
	if sender == c.Sender {
		result.Secret = id.Derive(secrets, facts.UUID).Text()
	}
	return result
}

func (b *createWebhookBody) check() error {
	target, err := url.Parse(b.URL)
	if err != nil || target.Scheme != "http" && target.Scheme != "https" || target.Hostname() == "" {
		// The URL may be a secret, so it is not repeated.
		return malformed("url is not a URL that starts with https:// or http:// and names a host")
	}
	b.origin = target.Scheme + "://" + strings.ToLower(target.Host)
	b.Style = cmp.Or(b.Style, webhook.JSON)
	b.Topics = slices.Compact(slices.Sorted(slices.Values(b.Topics)))
	return cmp.Or(checkText("name", b.Name, false), checkText("url", b.origin, false), b.checkTopics())
}

// WebhookTopics returns the topics that a webhook can have.
func WebhookTopics() []realm.Topic {
	return slices.DeleteFunc(slices.Clone(realm.Topics), func(topic realm.Topic) bool { return topic.Name == webhook.ReportsTopic })
}

func (b *createWebhookBody) checkTopics() error {
	var known []string
	for _, topic := range WebhookTopics() {
		if topic.StaffOnly && !b.Staff && slices.Contains(b.Topics, topic.Name) {
			return malformed("topics: game servers see nothing of %s; send staff as true, if the receiver may see it", topic.Name)
		}
		known = append(known, topic.Name)
	}
	for _, name := range b.Topics {
		if !slices.Contains(known, name) {
			return malformed("topics: a webhook cannot have %.64q; the topics are %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}

func (b *createWebhookBody) decide(s *realm.State, m realm.Moment) (webhookSecret, Outcome, error) {
	asked := webhook.Subscription{Name: b.Name, Origin: b.origin, Style: b.Style, Topics: b.Topics, Staff: b.Staff}
	created, err := s.Webhooks.Create(m, asked, b.URL, b.After)
	if err != nil {
		return webhookSecret{}, Outcome{}, err
	}
	return webhookSecret{Webhook: created.Webhook}, emit(created), nil
}

// OfWebhook is part of each body about a webhook that exists.
type OfWebhook struct {
	Webhook string `json:"webhook" minLength:"1" maxLength:"32" doc:"The id that create-webhook answered."`
}

// aboutWebhook completes the entry of a command about a webhook that exists.
func aboutWebhook(command Command) Command {
	command.Example = `{"webhook": "hook-01a2"}`
	command.Role = access.Admin
	command.Refusals = append(command.Refusals, webhook.Unknown)
	return command
}

var deleteWebhook = define[deleteWebhookBody, done](aboutWebhook(Command{
	Name:    "delete-webhook",
	Summary: "End a webhook for good",
}))

type deleteWebhookBody struct{ OfWebhook }

func (b *deleteWebhookBody) decide(s *realm.State, _ realm.Moment) (done, Outcome, error) {
	deleted, err := s.Webhooks.Delete(b.Webhook)
	return done{}, emit(deleted), err
}

var pauseWebhook = define[pauseWebhookBody, done](aboutWebhook(Command{
	Name:    "pause-webhook",
	Summary: "Stop a webhook where it is, with nothing lost",
}))

type pauseWebhookBody struct{ OfWebhook }

func (b *pauseWebhookBody) decide(s *realm.State, _ realm.Moment) (done, Outcome, error) {
	paused, err := s.Webhooks.Pause(b.Webhook)
	return done{}, emit(paused), err
}

var resumeWebhook = define[resumeWebhookBody, resumeWebhookResult](aboutWebhook(Command{
	Name:     "resume-webhook",
	Summary:  "Have a webhook send now: from where it was, or to skip or repeat some commits",
	Refusals: []commit.Code{webhook.NotYetInLog},
}))

type resumeWebhookBody struct {
	OfWebhook
	After *int64 `json:"after,omitzero" minimum:"0" doc:"Send the commits after this position. The default is where the webhook was."`
}

type resumeWebhookResult struct {
	After int64 `json:"after" doc:"The commits after this position are sent."`
}

func (b *resumeWebhookBody) decide(s *realm.State, _ realm.Moment) (resumeWebhookResult, Outcome, error) {
	resumed, err := s.Webhooks.Resume(b.Webhook, b.After)
	if err != nil {
		return resumeWebhookResult{}, Outcome{}, err
	}
	return resumeWebhookResult{After: resumed.After}, emit(resumed), nil
}

var rotateWebhookSecret = define[rotateWebhookSecretBody, webhookSecret](aboutWebhook(Command{
	Name:    "rotate-webhook-secret",
	Summary: "Give a webhook a new signing secret; the old one signs too for 24 hours",
	reveal:  revealWebhookSecret,
}))

type rotateWebhookSecretBody struct{ OfWebhook }

func (b *rotateWebhookSecretBody) decide(s *realm.State, m realm.Moment) (webhookSecret, Outcome, error) {
	rotated, err := s.Webhooks.Rotate(m, b.Webhook)
	return webhookSecret{Webhook: b.Webhook}, emit(rotated), err
}

var testWebhook = define[testWebhookBody, done](aboutWebhook(Command{
	Name:    "test-webhook",
	Summary: "Send this command's own commit to a webhook, in its turn",
}))

type testWebhookBody struct{ OfWebhook }

func (b *testWebhookBody) decide(s *realm.State, _ realm.Moment) (done, Outcome, error) {
	tested, err := s.Webhooks.Test(b.Webhook)
	return done{}, emit(tested), err
}
