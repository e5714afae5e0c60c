package browser

import (
	"errors"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"starledger/cmd/e2e/ledgertest"
)

// typeIn types into the empty combobox with a label.
func (b *tab) typeIn(label, text string) {
	b.Helper()
	found := within + `.querySelectorAll('[role=combobox]').values().find((e) => e.labels[0].textContent === $1)`
	b.await(found, label)
	eval[bool](b, `{ const e = `+found+`; e.value = ''; !e.focus() }`, label)
	run(b, chromedp.KeyEvent(text))
}

// pick types into the combobox with a label, and chooses a suggestion with the keyboard.
func (b *tab) pick(label, typed, suggestion string) {
	b.Helper()
	b.typeIn(label, typed)
	const index = `[...document.querySelectorAll('[role=listbox]:not([hidden], [aria-busy=true]) bdi')].findIndex((e) => e.textContent === $1)`
	b.await(index+` >= 0`, suggestion)
	for range eval[int](b, index, suggestion) + 1 {
		run(b, chromedp.KeyEvent(kb.ArrowDown))
	}
	run(b, chromedp.KeyEvent(kb.Enter))
}

// namedKey creates an admin's key for a person.
func namedKey(l *ledgertest.Node, name string) ledgertest.Caller {
	return l.As(l.Send("create-key", `{"name": %q, "role": "admin"}`, name).OK().Get("result.key").Str)
}

// confirm fills a dialog's form in, and reviews and confirms it.
func (b *tab) confirm(pairs ...string) {
	b.Helper()
	b.fill(pairs...)
	b.click("Review")
	b.await(`document.querySelector('[name=confirm]')`)
	b.click(eval[string](b, `document.querySelector('[name=confirm]').textContent`))
}

func (b *tab) back() {
	b.Helper()
	eval[bool](b, `new Promise((moved) => { addEventListener('popstate', () => moved(true), {once: true}); history.back() })`)
	b.await(`true`)
}

func TestADialogNeverClaimsWhatDidNotHappen(t *testing.T) {
	t.Parallel()
	l := serve(t, game.Replacing("Twig", `"Twig, the Elder’s"`))
	l.Send("register-player", `{"player": "p1", "name": "Ann"}`).OK()
	l.Win("p1", 1, "S")

	// The proxy loses the answer to each command for which a channel waits, once that is closed.
	losses := make(chan chan struct{}, 1)
	lose := func() chan struct{} {
		now := make(chan struct{})
		losses <- now
		return now
	}
	front := proxy(t, l.URL, func(r *http.Response) error {
		if strings.Contains(r.Request.URL.Path, "/commands/") && len(losses) > 0 {
			select {
			case <-<-losses:
			case <-t.Context().Done():
			}
			return errors.New("lost")
		}
		return nil
	})
	front.Start()
	b := browse(t, front.URL)
	b.signIn(l.Key)
	b.visit("players/p1")

	// A repeat in a new dialog is a new action, even after a reload, and the earlier one is pointed out.
	close(lose())
	b.click("Freeze")
	b.confirm("reason", "too quick", "duration", "168h")
	b.sees("It may have been done all the same", "1 week")
	l.Order("unfreeze", "p1", "").OK()
	b.load("/realms/main/players/p1")
	b.click("Freeze")
	b.sees("An earlier action got no answer: Freeze for Ann", "It was done, in #")
	b.look("dialog-unsettled")
	b.confirm("reason", "too quick", "duration", "168h")
	b.sees("Ann is frozen", "Frozen since")
	l.Get("players/p1/freezes").Has("items.#", "2", "items.0.release", "null")

	// A browser lets a second Escape close a dialog that waits. It comes back with the failure.
	answer := lose()
	b.click("Grant")
	b.lacks("An earlier action")
	b.confirm("stars", "10", "reason", "sorry")
	b.await(`document.querySelector('dialog[aria-busy=true]')`)
	run(b, chromedp.KeyEvent(kb.Escape+kb.Escape+kb.Escape))
	b.await(`!document.querySelector('dialog')`)
	close(answer)
	b.sees("It may have been done all the same")
	b.click("Grant")
	b.sees("Granted to Ann", "sorry")
	l.Get("players/p1").Has("stars", "15")

	// What is typed outlasts a refusal, the dialog's Back and the browser's.
	b.click("Grant")
	b.pick("Cards", "elder's twig", "Twig, the Elder’s")
	b.pick("Cards", "#2", "Twig, the Elder’s")
	b.pick("Cards", "#999", "#999")
	b.fill("reason", "   ")
	b.click("Review")
	b.await(`document.querySelector('[name=reason]:invalid')`)
	b.fill("reason", "a gift")
	b.click("Review")
	b.sees("has no card #999")
	b.look("dialog-cards")
	b.back()
	b.visit("players/p1")
	b.click("Grant")
	b.await(`document.querySelector('[name=cards]').value === '2,2,999'`)
	b.fill("cards", "2,2")
	b.click("Review", "Back", "Review")
	b.sees("Twig, the Elder’s ×2", "a gift")
	b.click("Back", "Cancel")

	// The stars are spent between the preview and the confirmation.
	l.Order("unfreeze", "p1", "").OK()
	b.visit("players/p1?tab=duels")
	b.click("Void")
	b.fill("reason", "a bug")
	b.click("Review")
	b.sees("this would move")
	l.Send("remove", `{"player": "p1", "stars": 13, "reason": "r"}`).OK()
	b.click("Void the duel")
	b.sees("Ann is 3\u00a0★ short; tick “Take what is left” to void it all the same.")
	l.Grant("p1", 3)
	b.click("Back")
	eval[bool](b, `document.querySelector('[name=take_what_is_left]').checked = true`)
	b.click("Review")
	b.sees("this would move")
	b.lacks("Shortfall")
	l.Send("remove", `{"player": "p1", "stars": 4, "reason": "r"}`).OK()
	b.click("Void the duel")
	b.sees("not everything could be moved back", "Shortfall: Ann no longer had 4\u00a0★")
	b.look("dialog-shortfall")
	b.click("Close")
	b.sees("with a shortfall by The root key")

	// However long a review is, its buttons are in view.
	eval[bool](b, `import('/console/assets/parts/dialog.js').then(({act}) =>
		!act({title: 'Long', confirm: 'Do it', body: () => ({}), review: () => 'word '.repeat(20000)}))`)
	b.await(`document.querySelector('[name=confirm]')?.getBoundingClientRect().bottom < innerHeight`)
}

// sharedRules checks the parts that need no page.
func (b *tab) sharedRules() {
	b.Helper()
	examples, err := os.ReadFile("../../../aggregates/kernel/fuzzy/testdata/examples.json")
	if err != nil {
		b.Fatal(err)
	}
	if wrong := eval[string](b, `import('/console/assets/parts/search.js').then(({wordsOf, matches}) => JSON.parse($1)
		.filter(({text, words, found_by, not_by = []}) => wordsOf(text).join() !== words.join() ||
			!found_by.every((typed) => matches(typed, text)) || not_by.some((typed) => matches(typed, text)))
		.map(({text}) => text).join())`, string(examples)); wrong != "" {
		b.Errorf("the console's search differs from the ledger's on %s", wrong)
	}
	for detail, want := range map[string]string{
		"auth0|5f7c8e has 1250 gold, 5 short of 1255":            "auth0|5f7c8e has 12.50\u00a0Gold, 0.05 short of 12.55.",
		"bob no longer has card:1, and bob is 3 gems short":      "bob no longer has Lightwarden, and bob is 3\u00a0Gems short.",
		"the account must be 168h old from 2027-01-06T17:00:00Z": "The account must be 7 d old from 6 Jan 2027, 12:00:00 GMT-5.",
		"there is no card 99":                                    "There is no card #99.",
	} {
		got := eval[string](b, `import('/console/assets/parts/refusals.js')
			.then(({refusal}) => refusal({status: 409, message: $1}).textContent)`, detail)
		if got != want {
			b.Errorf("%q is put as %q, want %q", detail, got, want)
		}
	}
}
