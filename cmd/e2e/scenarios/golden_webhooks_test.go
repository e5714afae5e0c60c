package scenarios

import "starledger/cmd/e2e/ledgertest"

// playWebhooks comes just before the restore, which pauses what is left and turns the senders off again.
func playWebhooks(r *recorder) {
	receiver := ledgertest.NewReceiver(r.T)
	r.Options.Webhooks = ledgertest.ToReceivers
	r.Restart()
	create := func() string {
		return r.send("create-webhook", `{"name":"alerts","url":%q,"topics":["keys"],"staff":true}`, receiver.URL+"/s3cret").Get("webhook").Str
	}
	r.send("delete-webhook", `{"webhook":%q}`, create())
	id := create()
	r.samples["webhooks"] = id
	r.send("pause-webhook", `{"webhook":%q}`, id)
	r.send("rotate-webhook-secret", `{"webhook":%q}`, id)
	r.send("resume-webhook", `{"webhook":%q}`, id)
	receiver.Status.Store(410)
	r.send("test-webhook", `{"webhook":%q}`, id)
	r.AwaitWebhook(id, "paused", `"gone"`)
}
