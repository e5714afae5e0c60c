package webhooks

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/realm"
	"starledger/aggregates/webhook"
	"starledger/api/feed"
)

// message is the body of one request.
type message struct {
	id   string
	body []byte
	// commits is how many it tells of.
	commits int
}

// payload is the body of the format json, in the shape that Standard Webhooks recommends.
type payload struct {
	Type      string           `json:"type"`
	Timestamp calendar.Instant `json:"timestamp"`
	Realm     string           `json:"realm"`
	Data      feed.FeedCommit  `json:"data"`
}

// wants reports whether a commit is sent to a webhook. It goes by what the receiver may see.
func wants(hook *webhook.Hook, c *commit.Commit) bool {
	return slices.ContainsFunc(c.Events, func(event commit.Event) bool {
		if test, ok := event.(*webhook.Tested); ok && test.Webhook == hook.Webhook {
			return true
		}
		return slices.Contains(hook.Topics, realm.TopicOf(event).Name) && (hook.Staff || realm.ShownToServers(event))
	})
}

// compose makes a message of the first of some commits. A chat's has as many of them as fit.
func compose(facts *realm.Facts, hook *webhook.Hook, commits []*commit.Commit) (m message, err error) {
	if hook.Style == webhook.JSON {
		m.commits = 1
		m.body, err = jsonBody(facts, hook, commits[0])
	} else {
		m.body, m.commits, err = chatBody(facts, hook, commits)
	}
	if err != nil {
		return m, fmt.Errorf("encode the commits from %d on: %w", commits[0].Position, err)
	}
	// With the hash, a commit that took a lost one's position is not mistaken for a repeat.
	last := commits[m.commits-1]
	m.id = fmt.Sprintf("%s_%d_%.16s", hook.Webhook, last.Position, last.Hash)
	return m, nil
}

func jsonBody(facts *realm.Facts, hook *webhook.Hook, c *commit.Commit) ([]byte, error) {
	shown, err := feed.Strip(c, hook.Staff, facts.Rulebook.Known)
	if err != nil {
		return nil, err
	}
	return json.Marshal(&payload{Type: "realm.commit", Timestamp: c.At, Realm: facts.Realm, Data: shown}, json.Deterministic(true))
}
