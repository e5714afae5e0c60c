package browser

import (
	"testing"

	"starledger/cmd/e2e/ledgertest"
)

func TestStaffSeeWhichServersAreAlive(t *testing.T) {
	t.Parallel()
	const markup = "<b>arena</b>"
	l := serve(t, ledgertest.SmallGame())
	b := browse(t, l.URL)
	b.signIn(l.Key)
	b.click("Game servers")
	b.sees("No game servers yet")

	l.Send("server-started", `{"server":"lobby-1","heartbeat":"1m"}`).OK()
	l.Send("server-started", `{"server":%q,"heartbeat":"10s"}`, markup).OK()
	l.Join("ann", "lobby-1", "")
	l.Join("bob", "old-hub", "")
	l.Clock("2027-01-06T17:00:30Z")
	b.visit("servers")
	b.sees("lobby-1", "Every 1 min", "old-hub", markup)
	b.look("servers")

	b.click("Lost")
	b.await(`document.querySelectorAll('tbody tr').length === 1`)
	b.sees(markup)
	b.click("Alive")
	b.sees("lobby-1")
	b.lacks(markup, "old-hub")
}
