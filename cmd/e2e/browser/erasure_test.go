package browser

import (
	"testing"

	"starledger/cmd/e2e/ledgertest"
)

func TestAnAdminErasesAPlayer(t *testing.T) {
	t.Parallel()
	const name = "<b>Mallory</b>"
	l := serve(t, ledgertest.SmallGame())
	l.Send("register-player", `{"player":"mal","name":%q}`, name).OK()
	b := browse(t, l.URL)
	b.signIn(l.Key)
	b.visit("players/mal")
	b.click("Erase")
	b.fill("reason", "Ticket 1", "player", "ann")
	b.click("Review")
	b.sees("That is not the id of this player")
	b.fill("player", "mal")
	b.click("Review")
	b.sees("This cannot be undone", name)
	b.click("Erase for good")
	b.sees("mal is erased", "Earlier backups")
	b.click("Close")
	b.await(`!document.body.innerText.includes(%s)`, name)
	l.Player("mal").Has("standing", `"erased"`, "name", "null")
}
