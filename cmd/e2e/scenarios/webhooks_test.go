package scenarios

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"starledger/cmd/e2e/ledgertest"
)

var _ = scenario(webhooksGoOnThroughFailuresAndARestart)

// serveWithWebhooks starts a ledger that may send to the test's receivers.
func (w world) serveWithWebhooks(game ledgertest.Game) *ledgertest.Node {
	options := w.stores.Options(w.T, game)
	options.Webhooks = ledgertest.ToReceivers
	return ledgertest.Serve(w.T, options)
}

func webhooksGoOnThroughFailuresAndARestart(w world) {
	l, receiver := w.serveWithWebhooks(small), ledgertest.NewReceiver(w.T)
	id, secret := l.Webhook(receiver.URL+"/in?to=us", `"topics":["books"]`)
	l.Register("ann")
	granted := l.Grant("ann", 1)
	first := receiver.Expect(granted)
	shape := first.Get("[type,realm,timestamp,data.command,data.events.0.data.stars,data.key]").Raw
	if shape != `["realm.commit","main","2027-01-06T17:00:00Z","grant",1]` || first.Path != "/in?to=us" || !first.SignedWith(secret) {
		w.Errorf("the message is %v", first)
	}

	l.AwaitWebhook(id, "through", granted.Get("position").Raw)
	receiver.Status.Store(503)
	second, third := l.Grant("ann", 2), l.Grant("ann", 3)
	failed := receiver.Expect(second)
	l.AwaitWebhook(id, "failures", "1")
	l.Get("webhooks/%s/deliveries", id).OK().Has(
		"items.#.delivered", "[0,1]", "items.0.failure", `{"position":`+second.Get("position").Raw+`,"cause":"status","status":503}`)

	l.Stop()
	receiver.Status.Store(200)
	l.Restart()
	again := receiver.Expect(second)
	if again.Header.Get("webhook-id") != failed.Header.Get("webhook-id") || again.Body != failed.Body || !again.SignedWith(secret) {
		w.Errorf("%v was sent again as %v", failed, again)
	}
	receiver.Expect(third)
	l.AwaitWebhook(id, "failures", "0")

	l.Send("pause-webhook", `{"webhook":%q}`, id).OK()
	l.Grant("ann", 4)
	skipped := l.Grant("ann", 5)
	last := l.Grant("ann", 6)
	rotated := l.Send("rotate-webhook-secret", `{"webhook":%q}`, id).OK().Get("result.secret").Str
	l.Send("resume-webhook", `{"webhook":%q,"after":%s}`, id, skipped.Get("position").Raw).OK()
	if m := receiver.Expect(last); rotated == secret || !m.SignedWith(secret) || !m.SignedWith(rotated) {
		w.Errorf("after a rotation, both secrets do not sign %v", m)
	}
	l.Clock("2027-01-07T17:00:00Z")
	if m := receiver.Expect(l.Send("test-webhook", `{"webhook":%q}`, id).OK()); m.SignedWith(secret) || !m.SignedWith(rotated) {
		w.Errorf("a day later, the new secret alone does not sign %v", m)
	}

	l.Send("delete-webhook", `{"webhook":%q}`, id).OK()
	l.Get("webhooks").OK().Has("items", "[]")
	l.Get("webhooks/%s/deliveries", id).Fails(404, "unknown_webhook")
}

func TestAWebhooksURLAndSecretAreNowhereInClear(t *testing.T) {
	l, receiver := embedded(t).serveWithWebhooks(small), ledgertest.NewReceiver(t)
	receiver.Status.Store(500)
	body := `{"name":"chat","url":"` + receiver.URL + `/api/t0ken-in-path","format":"discord","topics":["webhooks"],"staff":true}`
	created := l.SendKeyed("create", "create-webhook", body).OK()
	secret := created.Get("result.secret").Str
	l.SendKeyed("create", "create-webhook", body).OK().Has("result.secret", `"`+secret+`"`)
	l.NewKey("admin").SendKeyed("create", "create-webhook", body).OK().Has("result.secret", `""`)
	m := receiver.Next()
	if m.Path != "/api/t0ken-in-path?wait=true" || !strings.Contains(m.Get("content").Str, "WebhookCreated") {
		t.Errorf("Discord is sent %v", m)
	}
	l.AwaitWebhook(created.Get("result.webhook").Str, "failures", "1")

	seen := m.Body + l.Get("export").OK().Body + l.Get("webhooks").OK().Body + l.Get("metrics").OK().Body + l.Logs.String()
	l.Stop()
	folder := os.DirFS(l.Options.Data)
	must(t, fs.WalkDir(folder, ".", func(path string, _ fs.DirEntry, err error) error {
		content, _ := fs.ReadFile(folder, path)
		seen += string(content)
		return err
	}))
	for text, want := range map[string]bool{"t0ken-in-path": false, secret[len("whsec_"):]: false, receiver.URL: true} {
		if strings.Contains(seen, text) != want {
			t.Errorf("%q can be read: %t", text, !want)
		}
	}
}

func TestWhatAWebhookCannotBe(t *testing.T) {
	l := embedded(t).serve(small)
	for body, mention := range map[string]string{
		`"url":"ftp://hooks.invalid/s3cret","topics":["books"]`:          "url",
		`"url":"hooks.invalid/s3cret","topics":["books"]`:                "url",
		`"url":"https://hooks.invalid/s3cret\n","topics":["books"]`:      "url",
		`"url":"https://hooks.invalid","topics":[]`:                      "topics",
		`"url":"https://hooks.invalid","topics":["boks"]`:                "books",
		`"url":"https://hooks.invalid","topics":["keys"]`:                "staff",
		`"url":"https://hooks.invalid","topics":["deliveries"]`:          "deliveries",
		`"url":"https://hooks.invalid","topics":["books"],"format":"no"`: "format",
	} {
		refused := l.Send("create-webhook", `{"name":"n",%s}`, body).Fails(400, "invalid_request", mention)
		if strings.Contains(refused.Body, "s3cret") {
			t.Errorf("the URL is repeated in %s", refused)
		}
	}
}

func TestAReceiverThatNeverAnswersHoldsUpNothingElse(t *testing.T) {
	l, dead, alive := embedded(t).serveWithWebhooks(small), ledgertest.NewReceiver(t), ledgertest.NewReceiver(t)
	dead.Status.Store(0)
	id, _ := l.Webhook(dead.URL, `"topics":["books"]`)
	l.Webhook(alive.URL, `"topics":["books"],"staff":true`)
	l.Register("ann")
	first := l.Grant("ann", 1)
	dead.Expect(first)
	if m := alive.Expect(first); !m.Get("data.key").Exists() {
		t.Errorf("a webhook for staff gets %s", m.Body)
	}
	l.Clock("2027-01-06T17:01:00Z")
	alive.Expect(l.Grant("ann", 2))
	l.Get("webhooks").OK().Has("items.0.failures", "0")
	hasSeries(t, l.Get("metrics").OK().Body, `webhook_delay_seconds{realm="main",webhook="`+id+`"} 60`)
}

func TestALedgerReachesNoPrivateAddressUnlessItsOperatorSaysSo(t *testing.T) {
	l, receiver := embedded(t).serve(small), ledgertest.NewReceiver(t)
	l.Options.Webhooks.Off = false
	l.Restart()
	id, _ := l.Webhook(receiver.URL, `"topics":["realm"],"after":0`)
	l.AwaitWebhook(id, "failures", "1")
	l.Get("webhooks/%s/deliveries", id).OK().Has("items.0.failure", `{"position":1,"cause":"blocked"}`)
	if receiver.Waiting() > 0 {
		t.Error("the receiver was reached")
	}
}

func TestARestoredCopySendsNothingUntilItIsResumedAndAMovedRealmGoesOn(t *testing.T) {
	w := embedded(t)
	original, receiver := w.serve(small), ledgertest.NewReceiver(t)
	id, secret := original.Webhook(receiver.URL, `"topics":["books"]`)
	original.Register("ann")
	unsent := original.Grant("ann", 1)
	export := []byte(original.Get("export").OK().Body)
	for _, restore := range []bool{true, false} {
		options := w.stores.Options(t, nil)
		options.Keys, options.Webhooks = original.Options.Data, ledgertest.ToReceivers
		importExport(t, options, export, nil, restore)
		l := ledgertest.Serve(t, options)
		if restore {
			l.Get("webhooks").OK().Has("items.0.paused", `"restore"`)
			hasSeries(t, l.Get("metrics").OK().Body, `webhook_paused{cause="restore",realm="main",webhook="`+id+`"} 1`)
			if receiver.Waiting() > 0 {
				t.Fatal("a copy has sent a message, or a ledger whose webhooks are off")
			}
			l.Send("resume-webhook", `{"webhook":%q}`, id).OK()
		}
		if m := receiver.Expect(unsent); !m.SignedWith(secret) {
			t.Errorf("the secret has changed for %v", m)
		}
		l.Stop()
	}
}
