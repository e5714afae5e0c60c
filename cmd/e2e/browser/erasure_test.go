package browser

import (
	"strings"
	"testing"

	"starledger/cmd/e2e/ledgertest"
)

func TestAnAdminDownloadsAPlayersDataAndErasesThem(t *testing.T) {
	t.Parallel()
	const name = "<b>Mallory</b>"
	l := serve(t, ledgertest.SmallGame().With("freeze: {}"))
	l.Send("register-player", `{"player":"mal","name":%q}`, name).OK()
	l.Join("mal", "hub", "")
	l.Order("freeze", "mal", "").OK()
	l.Send("store-snapshot", `{"player":"mal","server":"hub","data":{"sword":9007199254740993}}`).OK()
	b := browse(t, l.URL)
	b.signIn(l.Key)
	b.visit("players/mal")
	eval[bool](b, `!(URL.createObjectURL = (blob) => { window.saved = blob; return '#'; }, HTMLAnchorElement.prototype.click = () => {})`)
	b.click("Download their data")
	b.sees("It is saved")
	if data := eval[string](b, `saved.text()`); !strings.Contains(data, name) || !strings.Contains(data, "9007199254740993") {
		t.Errorf("the download lacks the name or the inventory:\n%s", data)
	}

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
	b.await(`!document.body.innerText.includes($1)`, name)
	l.Player("mal").Has("standing", `"erased"`, "name", "null")
}
