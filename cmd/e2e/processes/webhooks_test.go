//go:build unix

package processes

import (
	"strings"
	"testing"

	"starledger/cmd/e2e/ledgertest"
)

func TestAWebhookGoesOnFromTheNodeThatTakesOver(t *testing.T) {
	log, views := sharedSetups[0].Prepare(t).URLs(t)
	c, receiver := startCluster(t, log, views, "--webhook-allow", "127.0.0.1"), ledgertest.NewReceiver(t)
	follower := c.nodes[1-c.writer()]
	id, secret := follower.Webhook(receiver.URL, `"topics":["books"]`)
	follower.Register("ann")
	delivered := follower.Grant("ann", 1)
	receiver.Expect(delivered)
	follower.AwaitWebhook(id, "through", delivered.Get("position").Raw)

	receiver.Status.Store(0)
	inFlight, waiting := follower.Grant("ann", 2), follower.Grant("ann", 3)
	before := receiver.Expect(inFlight)
	receiver.Status.Store(200)
	stopped, _ := c.failOver((*process).kill)
	after := receiver.Expect(inFlight)
	if after.Header.Get("webhook-id") != before.Header.Get("webhook-id") || !after.SignedWith(secret) {
		t.Errorf("%v was sent again as %v", before, after)
	}
	receiver.Expect(waiting)
	survivor := c.nodes[1-stopped]
	receiver.Expect(survivor.Grant("ann", 4))
	c.ok("export", "--output", "log.jsonl", "--url", survivor.URL, "--key", survivor.Key)
	c.ok("verify", "log.jsonl")
}

func TestTheManualsReceiverChecksASignature(t *testing.T) {
	needs(t, "python3")
	s, receiver := newShell(t), ledgertest.NewReceiver(t)
	p := s.serve("--webhook-allow", "::ffff:127.0.0.0/104")
	_, secret := p.Webhook(receiver.URL, `"topics":["realm"],"after":0`)
	m := receiver.Next()
	script := blocks(readText(t, "docs/webhooks.md"), "python")[0] + `
import sys
secret, body, *values = sys.argv[1:]
headers = dict(zip(["webhook-id", "webhook-timestamp", "webhook-signature"], values))
print(is_genuine(secret, headers, body.encode()), is_genuine(secret, headers, body.encode() + b" "))`
	printed := tool(t, s.dir, nil, "python3", "-c", script, secret, m.Body,
		m.Header.Get("webhook-id"), m.Header.Get("webhook-timestamp"), m.Header.Get("webhook-signature"))
	if strings.TrimSpace(printed) != "True False" {
		t.Errorf("a message and a changed one are genuine: %s", printed)
	}
	contains(t, s.fails("serve", "--webhook-allow", "intranet"), `--webhook-allow: "intranet" is neither`)
}
