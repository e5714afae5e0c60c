package webhook

import "starledger/aggregates/kernel/commit"

// Style is the shape of the messages that a receiver gets.
type Style string

// The styles, which the API calls formats.
const (
	JSON    Style = "json"
	Discord Style = "discord"
	Slack   Style = "slack"
)

// Subscription is what a receiver has asked for.
type Subscription struct {
	Name   string   `json:"name" doc:"Who or what the webhook is for."`
	Origin string   `json:"origin" doc:"The scheme, host and port of the receiver's URL. The rest of it is a secret."`
	Style  Style    `json:"format" enum:"json,discord,slack" doc:"The shape of the messages."`
	Topics []string `json:"topics" doc:"A commit is sent if it has an event of one of these topics."`
	Staff  bool     `json:"staff,omitzero" doc:"True if the receiver sees commits as an auditor does, and not as a game server."`
}

// Created adds a webhook.
type Created struct {
	Webhook string `json:"webhook" doc:"The webhook's id."`
	Subscription
	SealedURL string `json:"sealed_url" doc:"The receiver's URL, encrypted under the master key."`
	MasterKey string `json:"master_key" doc:"The id of the master key behind the sealed URL and the signing secret."`
	After     int64  `json:"after" doc:"The commits after this position are sent."`
}

// Deleted ends a webhook for good.
type Deleted struct {
	Webhook string `json:"webhook" doc:"The webhook's id."`
}

// Pause is why a webhook sends nothing.
type Pause string

// The causes of a pause.
const (
	ByAdmin   Pause = "admin"
	ByGone    Pause = "gone"
	ByFailing Pause = "failing"
	// ByRestore is in no event: the restore itself pauses every webhook.
	ByRestore Pause = "restore"
)

// Paused stops a webhook where it is.
type Paused struct {
	Webhook string `json:"webhook" doc:"The webhook's id."`
	Cause   Pause  `json:"cause" enum:"admin,gone,failing" doc:"An admin asked, the receiver answered 410, or it failed for three days."`
}

// Resumed makes a webhook send again, at once.
type Resumed struct {
	Webhook string `json:"webhook" doc:"The webhook's id."`
	After   int64  `json:"after" doc:"The commits after this position are sent."`
}

// SecretRotated gives a webhook a new signing secret.
type SecretRotated struct {
	Webhook   string `json:"webhook" doc:"The webhook's id."`
	Secret    string `json:"secret_id" doc:"The random id that the new secret is derived from. It is no secret."`
	MasterKey string `json:"master_key" doc:"The id of the master key that the new secret is derived from."`
}

// Tested makes its commit one that a webhook is sent, whatever its topics.
type Tested struct {
	Webhook string `json:"webhook" doc:"The webhook's id."`
}

// Progress is what a webhook has done since its last report.
type Progress struct {
	Through   int64    `json:"through" doc:"Every commit up to this position has been delivered or passed over."`
	Delivered int64    `json:"delivered" doc:"How many commits the receiver accepted since the report before."`
	Failure   *Failure `json:"failure,omitzero" doc:"The attempt that then failed, if one did."`
}

// Failure is an attempt that the receiver did not accept. It has no text from
// outside, which could hold the URL or an address.
type Failure struct {
	Position int64 `json:"position" doc:"The first commit of the message."`
	Cause    Cause `json:"cause" enum:"status,redirect,blocked,dns,tls,timeout,connection" doc:"What went wrong."`
	Status   int   `json:"status,omitzero" doc:"The HTTP status of the answer, if there was one."`
}

// Cause is the way in which an attempt failed.
type Cause string

// The causes of a failure.
const (
	BadStatus    Cause = "status"
	Redirected   Cause = "redirect"
	Blocked      Cause = "blocked"
	NoSuchHost   Cause = "dns"
	BadTLS       Cause = "tls"
	TimedOut     Cause = "timeout"
	NoConnection Cause = "connection"
)

// Reported records a webhook's progress, from which any later writer goes on.
type Reported struct {
	Webhook string `json:"webhook" doc:"The webhook's id."`
	Progress
}

// EventType implements commit.Event.
func (*Created) EventType() string { return "WebhookCreated.v1" }

// EventType implements commit.Event.
func (*Deleted) EventType() string { return "WebhookDeleted.v1" }

// EventType implements commit.Event.
func (*Paused) EventType() string { return "WebhookPaused.v1" }

// EventType implements commit.Event.
func (*Resumed) EventType() string { return "WebhookResumed.v1" }

// EventType implements commit.Event.
func (*SecretRotated) EventType() string { return "WebhookSecretRotated.v1" }

// EventType implements commit.Event.
func (*Tested) EventType() string { return "WebhookTested.v1" }

// EventType implements commit.Event.
func (*Reported) EventType() string { return "DeliveriesReported.v1" }

// Format implements commit.Later.
func (*Created) Format() int { return commit.SecondFormat }

// Format implements commit.Later.
func (*Deleted) Format() int { return commit.SecondFormat }

// Format implements commit.Later.
func (*Paused) Format() int { return commit.SecondFormat }

// Format implements commit.Later.
func (*Resumed) Format() int { return commit.SecondFormat }

// Format implements commit.Later.
func (*SecretRotated) Format() int { return commit.SecondFormat }

// Format implements commit.Later.
func (*Tested) Format() int { return commit.SecondFormat }

// Format implements commit.Later.
func (*Reported) Format() int { return commit.SecondFormat }
