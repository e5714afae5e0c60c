package browser

import (
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"starledger/cmd/e2e/ledgertest"
)

var game = ledgertest.SmallGame().With("public: true", "freeze: {}", "trades: {fee: 2}",
	"matches: {modes: [{id: quick, ladder: top}]}", "ladders: [{id: top}]",
	"limits: [{id: daily, window: day, measure: duels, max: 5}]")

// commits counts the commits of a command.
func commits(l *ledgertest.Node, command string) int64 {
	return l.Get("commits?command=%s", command).OK().Get("items.#").Int()
}

func (b *tab) doubleClick(text string) {
	b.Helper()
	x, y := b.find(text)
	run(b, chromedp.Steps(chromedp.MouseClickXY(x, y), chromedp.MouseClickXY(x, y, chromedp.ClickCount(2))))
}

func TestAnAdminFindsFreezesAndCorrectsAPlayer(t *testing.T) {
	t.Parallel()
	l := serve(t, game)
	l.Send("register-player", `{"player": "p1", "name": "Íñigo Montoya"}`).OK()
	l.Win("p1", 1, "S")

	// The proxy ends TLS, and can lose the answer to a command that was carried out.
	var lose atomic.Bool
	front := proxy(t, l.URL, func(r *http.Response) error {
		if strings.Contains(r.Request.URL.Path, "/commands/") && lose.Swap(false) {
			return errors.New("lost")
		}
		return nil
	})
	front.StartTLS()
	b := browse(t, front.URL)
	b.signIn(l.NewKey("admin").Key)
	b.click("Players")
	b.fill("q", "inigo")
	b.click("Find")
	b.await(`location.search === '?q=inigo'`)
	b.click("Íñigo Montoya")
	b.sees("Duel reward", "Lantern", "1 / 5", "Resets 7 Jan 2027, 00:00")

	l.Clock("2027-01-06T13:00:00-05:00")
	b.click("Freeze", "Review")
	b.lacks("cancels their duel") // A reason is required.
	b.fill("reason", "too quick")
	b.look("dialog-form")
	b.click("Review")
	b.sees("cancels their duel")
	l.Get("players/p1").Has("freeze", "null")
	b.doubleClick("Freeze")
	b.sees("Frozen since 6 Jan 2027, 13:00 by test: too quick")
	l.Get("players/p1").Has("freeze.reason", `"too quick"`)

	b.click("Duels", "Void")
	b.fill("reason", "a bug", "refund", "2")
	b.click("Review")
	b.sees("this would move", "@rewards", "Lantern", "Refund")
	b.look("dialog-void")
	l.Get("players/p1").Has("stars", "5")
	b.click("Void the duel")
	b.sees("Voided")
	l.Get("players/p1").Has("stars", "2")

	b.click("Grant")
	b.fill("stars", "10", "cards", "4,1", "reason", "sorry")
	b.click("Review")
	lose.Store(true)
	b.sees("Comet, Pebble")
	b.click("Grant")
	b.sees("It may have been done all the same")
	b.doubleClick("Grant")
	b.sees("Granted to")
	l.Get("players/p1").Has("stars", "12")

	b.sees("2 different")
	b.click("Remove")
	b.fill("stars", "13", "reason", "too much")
	b.click("Review")
	b.await(`document.querySelector('dialog [role=alert]')`)
	b.fill("stars", "3")
	b.click("Review")
	b.sees("Keeps")
	b.click("Remove")
	b.sees("Removed from")
	b.click("Frozen players")
	b.sees("They cannot duel")
	b.click("Release")
	b.fill("reason", "cleared")
	b.click("Review")
	b.sees("again at once")
	b.click("Release")
	b.sees("Nobody is frozen")
	l.Get("players/p1").Has("stars", "9", "freeze", "null")
	for _, command := range []string{"freeze", "void-duel", "grant", "remove", "unfreeze"} {
		if n := commits(l, command); n != 1 {
			t.Errorf("%s was committed %d times", command, n)
		}
	}

	// The minute is Lima's, whatever zone the browser is in.
	b.visit("players/p1?as_of=2027-01-06T12:59&tab=duels")
	b.sees("as of the end of 6 Jan 2027, 12:59", "1 / 5", "1 different", "S-POW")
	b.lacks("Voided", "Frozen since", "Remove\n")
	b.visit("players/p1?as_of=2027-01-06T11:59")
	b.sees("There was no such player then")
}

func TestAnOpenPageFollowsThePublishedRules(t *testing.T) {
	t.Parallel()
	l := serve(t, game)
	b := browse(t, l.URL)
	b.signIn(l.Key)
	b.click("Sign out", "rules, odds and ladders")
	b.sees("From version 1")
	b.lacks("Overview")
	l.Publish(game.Replacing("1,Pebble,100,100,00000001,10", "1,Flint,100,100,00000001,10"))
	b.click("Drop odds")
	b.sees("From version 2", "Flint", "50.00%")
	l.Publish(game.Replacing("public: true", "public: false"))
	b.click("Packs")
	b.sees("The realm main is not public")
}

func TestThePagesFollowTheKey(t *testing.T) {
	t.Parallel()
	l := serve(t, game)
	l.Register("ann")
	l.CreateRealm("other", game).Register("zoe")
	b := browse(t, l.URL)
	b.load("/realms/main/players/ann")
	for key, says := range map[string]string{
		"wrong":                "The API key is not known",
		l.NewKey("server").Key: "This is a game server's key",
	} {
		b.fill("key", key)
		b.click("Sign in")
		b.sees(says)
	}
	auditor := l.Send("create-key", `{"name": "audit", "role": "auditor"}`).OK()
	b.fill("key", auditor.Get("result.key").Str)
	b.click("Sign in")
	b.sees("No movements", "Auditor")
	b.lacks("Grant", "Freeze\n")
	if kept := eval[string](b, `document.cookie + JSON.stringify([localStorage, sessionStorage])`); kept != "[{},{}]" {
		t.Errorf("scripts can read %s", kept)
	}
	b.visit("keys")
	b.lacks("Create a key", "Revoke")
	b.visit("edit")
	b.sees("Not for this key")
	b.load("/realms/other/players")
	b.sees("Your key is for the realm main")

	b.load("/realms/main/export")
	eval[bool](b, `!(HTMLAnchorElement.prototype.click = function () { (window.saved ??= []).push(this.href) })`)
	b.click("Download a checkpoint")
	b.sees("— ")
	b.fill("last", "2")
	b.click("Download the log")
	b.sees("The download has begun")
	if log := eval[string](b, `fetch(saved.at(-1)).then((r) => r.text())`); log != l.Get("export?until=2").OK().Body {
		t.Errorf("the download has %s", log)
	}

	b.click("Overview")
	b.sees("Live", "Create key")
	l.Grant("ann", 7)
	b.sees("Grant ann 7")
	l.Send("revoke-key", `{"id": %q}`, auditor.Get("result.id").Str).OK()
	b.sees("You were signed out")

	b.signIn(l.Key)
	b.await(`document.querySelector('option[value=other]')`)
	b.fill("realm", "other")
	b.await(`location.pathname === '/realms/other/' && document.querySelector('.brand').pathname === '/realms/other/'`)
	b.click("Players")
	b.sees("zoe")
	b.click("Keys", "Create a key")
	b.fill("name", "lobby")
	b.click("Review", "Create the key")
	b.sees("Copy the key now")
	l.In("other").As(eval[string](b, `document.querySelector('dialog pre').textContent`)).Get("players/zoe").OK()
	b.click("Close", "Revoke", "Revoke the key")
	b.sees("Revoked")
}

func TestMarkupInUsersTextStaysText(t *testing.T) {
	t.Parallel()
	const markup = "<script>x=1</script><img src=x>"
	l := serve(t, game.Replacing("Lantern", markup).Replacing("Novice", markup).
		With("shop: {packs: [{id: p, price: 1, size: 1, rarities: {uncommon: 1}}]}"))
	for _, id := range []string{"ann", "bob"} {
		l.Send("player-joined", `{"player": %q, "server": %q, "name": %[2]q, "ip": "203.0.113.1"}`, id, markup).OK()
		l.Send("grant", `{"player": %q, "stars": 9, "cards": [3], "reason": %q}`, id, markup).OK()
	}
	duel := l.StartDuel("ann", 1).Get("result.duel").Str
	l.Send("finish-duel", `{"duel": %q, "outcome": "win", "rank": "S", "axis": "POW", "player_seed": %q}`, duel, markup).OK()
	match := l.Send("start-match", `{"players": ["ann", "bob"]}`).OK().Get("result.match").Str
	l.Send("finish-match", `{"match": %q, "winner": "ann", "ending": "played"}`, match).OK()
	trade := l.Send("open-trade", `{"players": ["ann", "bob"]}`).OK().Get("result.trade").Str
	l.Send("transfer-stars", `{"from": "ann", "to": "bob", "amount": 1, "reason": %q}`, markup).OK()
	l.Send("set-arena", `{"arena": %q, "enabled": true, "spawn_a": %[1]q}`, markup).OK()
	l.Send("create-key", `{"name": %q, "role": "server"}`, markup).OK()
	frozen := l.SendKeyed(markup, "freeze", `{"player": "ann", "server": %q, "reason": %[1]q}`, markup).OK().Get("position").Raw
	l.Send("publish-rules", `{"based_on": 1, "edits": [{"path": "trades.fee", "value": "1"}]}`).OK()
	l.Publish(game.Replacing("Lantern", markup).Replacing("Novice", markup).Replacing("Twig", markup))

	// Without the Content-Security-Policy, which would hide a mistake.
	front := proxy(t, l.URL, func(r *http.Response) error {
		r.Header.Del("Content-Security-Policy")
		return nil
	})
	front.Start()
	b := browse(t, front.URL)
	b.signIn(l.Key)
	inert := func() {
		t.Helper()
		b.sees(markup)
		if !eval[bool](b, `document.scripts.length === 1 && document.images.length === 1 && window.x === undefined`) {
			t.Errorf("a text became markup on %s", eval[string](b, `location.href`))
		}
	}
	for _, page := range []string{
		"", "players", "players?q=<script", "players?q=x" + markup, "trades", "trades/" + trade,
		"matches", "matches/" + match, "duels/" + duel, "frozen",
		"arenas", "keys", "versions/3", "log", "log/" + frozen, "trace", "trace?player=ann",
		"odds", "cards", "cards/3", "ladders", "ladders?player=script", "check?draw=" + duel,
		"players/ann?tab=collection", "players/ann?tab=duels", "players/ann?tab=matches", "players/ann?tab=freezes", "players/ann",
	} {
		b.visit(page)
		if page == "versions/3" {
			b.click("Cards: name changed in 1 row")
		}
		inert()
	}
	b.click("Release")
	b.fill("reason", markup)
	b.click("Review")
	b.sees("again at once")
	inert()
	b.click("Release")
	b.sees(markup + " is released")
	inert()
}
