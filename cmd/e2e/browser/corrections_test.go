package browser

import (
	"testing"

	"starledger/cmd/e2e/ledgertest"
)

func TestAnAdminSeesASlipsImpactAndCorrectsIt(t *testing.T) {
	t.Parallel()
	l := serve(t, ledgertest.SmallGame().With("shop: {passwords: true}"))
	l.Register("ann", "bob")
	l.Win("ann", 1, "S")
	b := browse(t, l.URL)
	b.signIn(l.Key)
	b.click("Corrections")
	b.sees("No corrections")

	b.click("Rule sets", "Edit the rules", "Duels")
	b.fill("duels.stars.POW.S", "500")
	b.click("Review the changes")
	b.await(`document.activeElement.matches('dialog h2')`) // A long review opens at its start.
	b.sees("what players earn by a lot", "This is a large change", "100.0 times as much", "would have played differently", "Expected cards")
	b.look("impact")

	b.click("Publish version 2")
	b.sees("Version 2 is published")
	l.Win("ann", 1, "S")
	l.Win("bob", 1, "S")
	l.Send("buy-card", `{"player":"bob","password":"00000004"}`).OK()
	l.Send("publish-rules", `{"version":1}`).OK()
	b.visit("corrections")
	b.click("Correct a version", "Repay what is spent from later income")
	b.fill("reason", "<b>A slip</b>")
	b.click("Review")
	b.sees("Version 2, as if version 1", "The largest differences", "395")
	b.look("dialog-correct")
	l.Player("ann").Has("stars", "505")
	b.click("Correct")
	b.sees("Finished", "What it did", "<b>A slip</b>")
	b.look("correction")
	l.Player("ann").Has("stars", "10")

	b.click("With a shortfall")
	b.await(`!document.querySelector('a[title=ann]')`)
	b.click("bob")
	b.sees("Owes", "395")
}
