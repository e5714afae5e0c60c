package scenarios

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"starledger/api/client"
	"starledger/cmd/e2e/ledgertest"
)

var _ = scenario(aJobIsResumedByAnyoneAndTakesEachStepOnce, aResetCounterShowsInTheReads)

func planJob(l ledgertest.Caller, rows string) ledgertest.Response {
	return l.Do("POST", "jobs/plan", "", fmt.Sprintf(`{"kind":"grant","reason":"outage","name":"rows.csv","content":%q}`,
		base64.StdEncoding.EncodeToString([]byte(rows))))
}

func aJobIsResumedByAnyoneAndTakesEachStepOnce(w world) {
	l := w.serve(small)
	l.Register("ann", "bob")
	planJob(l.Caller, "player,stars\nann,many\n").Fails(400, "invalid_request", "line 2")
	rows := "player,stars\n" + strings.Repeat("ann,1\nbob,2\n", 170) + "nobody,5\nann,999999\n"
	var plan client.Plan
	must(w, json.Unmarshal([]byte(planJob(l.Caller, rows).OK().Has("total.players", "3").Body), &plan))
	connect := func() *client.Client {
		c, err := client.New(client.Options{URL: l.URL, Key: l.NewKey("admin").Key})
		must(w, err)
		return c
	}

	ctx, interrupt := context.WithCancel(w.Context())
	defer interrupt()
	if _, err := connect().RunJob(ctx, plan, func(client.Job) { interrupt() }); err == nil {
		w.Fatal("the job was not interrupted")
	}
	l.Restart()
	l.Get("jobs/"+plan.Job).OK().Has("status", `"open"`, "done", "100", "steps", "342", "source", `"rows.csv"`)

	var resumers sync.WaitGroup
	for _, c := range []*client.Client{connect(), connect()} {
		resumers.Go(func() {
			if job, err := c.RunJob(w.Context(), plan, func(client.Job) {}); err != nil || job.Refused != 2 {
				w.Errorf("the job ends as %+v: %v", job, err)
			}
		})
	}
	resumers.Wait()
	if ann, bob := l.Stars("ann"), l.Stars("bob"); ann != 170 || bob != 340 {
		w.Errorf("ann has %d stars and bob %d", ann, bob)
	}
	l.Get("jobs").OK().Has("items.#", "1", "items.0.status", `"finished"`, "items.0.refused", "2")
	refused := l.List("jobs/"+plan.Job+"/refusals", 1)
	if len(refused) != 2 || refused[0].Get("code").Str != "balance_full" || refused[1].Get("step").Int() != 342 {
		w.Errorf("the refused steps are %v", refused)
	}

	plan.Digest = strings.Repeat("0", 64)
	if _, err := connect().RunJob(w.Context(), plan, func(client.Job) {}); !strings.Contains(fmt.Sprint(err), "other steps") {
		w.Errorf("another plan of that name gives %v", err)
	}
	l.Send("grant", `{"player":"ann","stars":1,"reason":"r","job":"a"}`).Fails(400, "invalid_request", "job and step")
}

func aResetCounterShowsInTheReads(w world) {
	l := w.serve(small.With(
		"limits: [{id: weekly, window: week, measure: stars, max: 5}, {id: duels, window: day, measure: duels, max: 9}]",
		"exchanges: [{id: gift, give: {stars: 1}, limit: {times: 1}}]",
		"shop: {packs: [{id: free, price: 0, size: 1, rarities: {common: 1}, limit: {times: 1}}]}"))
	l.Register("ann")
	l.Win("ann", 1, "S")
	l.Send("exchange", `{"player":"ann","exchange":"gift"}`).OK()
	before := l.Send("buy-pack", `{"player":"ann","pack":"free"}`).OK().Get("position").Int()
	for _, counter := range []string{`"limit":"weekly"`, `"exchange":"gift"`, `"pack":"free"`} {
		l.Send("reset-counter", `{"player":"ann",%s,"reason":"r"}`, counter).OK()
	}
	l.Send("reset-counter", `{"player":"ann","reason":"r"}`).Fails(400, "invalid_request", "name one counter")
	l.Get("players/ann/exchanges").OK().Has("items.0.limit.used", "0")
	l.Get("players/ann/packs").OK().Has("items.0.limit.used", "0")
	l.Win("ann", 1, "C")
	l.Get("players/ann/limits").OK().Has("items.#.used", "[2,2]")
	l.Get("players/ann/limits?as_of_position=%d", before).OK().Has("items.#.used", "[5,1]")
}
