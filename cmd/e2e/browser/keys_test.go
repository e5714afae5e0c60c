package browser

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"starledger/cmd/e2e/ledgertest"
)

func TestStaffGetTheKeysAndButtonsOfTheirJobs(t *testing.T) {
	l := serve(t, ledgertest.SmallGame().With("freeze: {}"))
	l.Register("ann")
	l.Win("ann", 1, "B")
	b := browse(t, l.URL)
	b.signIn(l.Key)
	create := func(fields ...string) string {
		b.click("Create a key")
		b.fill(fields...)
		b.click("Review", "Create the key")
		b.sees("Copy the key now")
		defer b.click("Close")
		return eval[string](b, `document.querySelector('dialog pre').textContent`)
	}
	b.visit("keys")
	b.click("Create a key")
	b.fill("name", "   ")
	b.click("Review")
	b.await(`document.querySelector('[name=name]:invalid')`)
	b.click("Cancel")
	sam := create("name", "Sam", "role", "support", "cap.stars", "50", "expires_at", "2027-02-01T10:00")
	b.sees("Each day: 50", "until 1 Feb 2027", "by The root key", "No use known")
	lee := create("name", "Lee", "role", "admin")
	b.sees("Lee")
	l.As(lee).Send("create-key", `{"name":"Heir of Lee","role":"server"}`).OK()

	b.click("Create a key")
	b.fill("name", "arena", "server", "arena-1")
	eval[bool](b, `document.querySelector('[name="may.set-arena"]').checked = true`)
	b.click("Review", "Create the key", "Close")
	b.sees("Only create-token, play, read, set-arena", "On arena-1", "by Lee")

	eval[bool](b, `!document.querySelectorAll('tr').values().find((row) => row.innerText.startsWith('Lee')).querySelector('button').click()`)
	b.await(`document.querySelector('[name=descendants]')?.click() ?? document.querySelector('[name=descendants]:checked')`)
	b.click("Review")
	b.await(`document.querySelector('dialog li')?.innerText === 'Heir of Lee'`)
	b.click("Revoke the key")
	b.sees("Revoke its keys")
	l.Get("keys").OK().Has(`items.#(name=="Heir of Lee").revoked_at`, `"2027-01-06T17:00:00Z"`)

	const buttons = `[...document.querySelectorAll('main button, main a.button')].map((one) => one.innerText)
		.filter((text) => ['Grant', 'Remove', 'Freeze', 'Ban', 'Void', 'Upload', 'Create a key', 'Revoke'].includes(text)).sort().join()`
	for key, want := range map[string]string{sam: "Grant,Remove", l.NewKey("moderator").Key: "Ban,Freeze,Void", l.NewKey("designer").Key: "Upload"} {
		b.click("Sign out")
		b.sees("Sign in")
		b.signIn(key)
		shown := map[string]bool{}
		for _, page := range []string{"players/ann?tab=duels", "versions", "keys"} {
			b.visit(page)
			shown[eval[string](b, buttons)] = true
		}
		if !shown[want] || len(shown) != 2 {
			t.Errorf("a key that should have the buttons %s has %v", want, shown)
		}
	}
}

func TestAPageOfAnotherOriginReadsWithAToken(t *testing.T) {
	l := serve(t, ledgertest.SmallGame())
	l.Register("ann", "bob")
	l.Grant("ann", 7)
	token := l.Do("POST", "players/ann/tokens", "", "").OK().Get("token").Str
	game := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`<!doctype html><main aria-busy="false"><h1>A game</h1></main>`))
	}))
	defer game.Close()
	b := browse(t, game.URL)
	b.load("/")
	const first = `fetch($1, {headers: {Authorization: 'Bearer ' + $2, 'Last-Event-ID': '0'}}).then(async (answer) =>
		answer.status + ' ' + new TextDecoder().decode((await answer.body.getReader().read()).value))`
	for _, read := range []struct{ path, want string }{
		{"players/ann", `200 {"player":"ann"`},
		{"feed?topic=books", "200 id: "},
		{"players/bob", "403 "},
	} {
		if got := eval[string](b, first, l.URL+"/v1/realms/main/"+read.path, token); !strings.HasPrefix(got, read.want) {
			t.Errorf("%s gives %s, want %s", read.path, got, read.want)
		}
	}
}
