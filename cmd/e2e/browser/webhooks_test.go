package browser

import (
	"testing"

	"starledger/cmd/e2e/ledgertest"
)

func TestAnAdminCreatesAWebhookAndMendsIt(t *testing.T) {
	t.Parallel()
	const markup = "<b>alerts</b>"
	options := ledgertest.Embedded.Prepare(t).Options(t, ledgertest.SmallGame())
	options.Webhooks = ledgertest.ToReceivers
	l, receiver := ledgertest.Serve(t, options), ledgertest.NewReceiver(t)
	b := browse(t, l.URL)
	b.signIn(l.Key)
	b.click("Webhooks")
	b.sees("No webhooks")
	b.click("Create a webhook")
	b.fill("name", markup, "url", receiver.URL+"/s3cret")
	b.click("Review")
	b.sees("at least one topic")
	eval[bool](b, `!document.querySelector('[name=topic-books]').click()`)
	b.look("webhook-form")
	b.click("Review", "Create the webhook")
	b.sees("whsec_")
	secret := eval[string](b, `document.querySelector('dialog pre').textContent`)
	b.click("Close")
	b.sees(markup, "Nothing has been sent")
	b.lacks("s3cret", secret)

	id := l.Get("webhooks").OK().Get("items.0.webhook").Str
	receiver.Status.Store(410)
	l.Register("ann")
	granted := l.Grant("ann", 1)
	if m := receiver.Expect(granted); !m.SignedWith(secret) {
		t.Errorf("the secret that was shown does not sign %v", m)
	}
	l.AwaitWebhook(id, "paused", `"gone"`)
	b.visit("webhooks/" + id)
	b.sees("Paused", "asks for no more", "HTTP 410")

	receiver.Status.Store(200)
	b.click("Resume", "Review", "Send now")
	receiver.Expect(granted)
	// The report may also pass over the commits that follow the grant.
	ledgertest.Eventually(t, "the delivery is reported", func() bool {
		return l.Get("webhooks").OK().Get("items.0.through").Int() >= granted.Get("position").Int()
	})
	b.visit("webhooks/" + id)
	b.sees("Sending", "1 commit", "HTTP 410")
	b.look("webhook")
	b.click("Send a test", "Send")
	if m := receiver.Next(); m.Get("data.command").Str != "test-webhook" {
		t.Errorf("the test is %s", m.Body)
	}
	b.await(`!document.querySelector('dialog')`)
	b.click("Delete", "Delete the webhook")
	b.sees("No webhooks")
}
