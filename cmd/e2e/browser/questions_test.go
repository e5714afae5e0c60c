package browser

import (
	"strings"
	"testing"

	"starledger/cmd/e2e/ledgertest"
)

// wonDuel returns the id of a duel that a player has just won.
func wonDuel(l *ledgertest.Node, player string) string {
	started := l.StartDuel(player, 1)
	l.Finish(started, "S")
	return started.Get("result.duel").Str
}

func TestStaffFindWhatTheyCameFor(t *testing.T) {
	t.Parallel()
	l := serve(t, game.Replacing("ladder: top}", "ladder: top, wagers: true}").Replacing("max: 5", "max: 2").With(
		"wagers: {max_stars: 100}",
		"shop: {packs: [{id: booster, price: 1, size: 1, rarities: {common: 9, rare: 1}, pity: {rarity: rare, packs: 9}}]}"))
	for id, name := range map[string]string{"p1": "Łukasz Straße", "p2": "Đặng Thị", "p3": "Đặng Văn"} {
		l.Send("register-player", `{"player": %q, "name": %q}`, id, name).OK()
	}
	mo := namedKey(l, "Mo Farrow")
	mo.Send("grant", `{"player": "p1", "stars": 50, "cards": [1], "reason": "an outage"}`).OK()
	mo.Send("grant", `{"player": "p2", "stars": 50, "cards": [4], "reason": "a prize"}`).OK()
	handedOn := wonDuel(l, "p2")
	l.Trade("p2", 3, "p1", 1)
	voided := wonDuel(l, "p1")
	l.Win("p1", 1, "B")
	blocked := wonDuel(l, "p1")
	l.Grant("p3", 4)
	l.Send("buy-pack", `{"player": "p3", "pack": "booster"}`).OK()
	counted := l.Beat("p1", "p2", "")
	l.Beat("p1", "p2", "")
	wager := l.StartMatch("p1", "p2", `,"wager":{"kind":"rarest"}`)
	mo.Send("freeze", `{"player": "p1", "server": "console", "reason": "too quick"}`).OK()
	l.Clock("2027-01-07T12:00:00-05:00")
	mo.Send("void-match", `{"match": %q, "reason": "thrown"}`, counted).OK()
	mo.Send("void-duel", `{"duel": %q, "reason": "a bug"}`, voided).OK()
	l.Send("publish-rules", `{"based_on": 1, "edits": [{"path": "limits[daily].max", "value": "40"}]}`).OK()

	b := browse(t, l.URL)
	auditor := l.Send("create-key", `{"name": "audit", "role": "auditor"}`).OK()
	b.signIn(auditor.Get("result.key").Str)
	b.sees("117 created, 10 destroyed in 2 days", "In all", "7 Jan 2027, 12:00", "Mo Farrow: thrown")
	l.Grant("p3", 1000)
	b.sees("1,117 created")

	// Support finds the player, and why a win paid nothing under the limit of that day.
	b.click("Players")
	b.fill("q", "STRASSE")
	b.await(`location.search === '?q=STRASSE' && document.querySelectorAll('tbody tr').length === 1`)
	b.click("Łukasz Straße")
	b.sees("by Mo Farrow: too quick", "Grant by Mo Farrow\nan outage", "1 of 2")
	b.look("player")
	const limit = "Limit reached: “Duels with a reward per day” (2)"
	b.click("Duels")
	b.sees(limit, "Voided by Mo Farrow\na bug")
	b.visit("duels/" + blocked)
	b.sees(limit)
	pity := l.Get("players/p3/packs").Get("items.0.pity")
	b.visit("players/p3")
	b.sees("pity counter\n"+pity.Get("count").Raw+" / 9", "Rare or better within "+pity.Get("within").Raw+" packs")
	b.visit("players/p1?tab=collection")
	b.fill("card", "#3")
	b.await(`document.querySelector('.panel:has([name=card]) tbody').innerText.split('#').length === 2`)

	// A moderator sees what the freeze did to a wager, and the matches as they were.
	b.click("Matches")
	b.sees("Cancelled\nby a freeze", "The stakes went back", "thrown")
	b.visit("players/p1?tab=matches")
	b.sees("Cancelled\nby a freeze", "The stakes went back", "Voided by Mo Farrow")
	b.lacks("0–0")
	b.visit("players/p1?tab=matches&as_of=2027-01-06T23:59")
	b.lacks("Voided")
	if n := strings.Count(b.text(), "\tYes\t"); n != 2 {
		t.Errorf("%d matches counted before the void:\n%s", n, b.text())
	}
	b.visit("matches/" + wager)
	b.sees("Łukasz Straße\tLantern #3\tWent back", "Đặng Thị\tComet #4\tWent back", "(freeze) by Mo Farrow", "Stake returned")
	b.look("wager")

	// An auditor traces rewards.
	b.visit("trace?duel=" + voided)
	b.sees("It was taken back", "Void by Mo Farrow")
	b.lacks("Nothing was handed on")
	b.visit("trace?from=2027-01-07T00:00&duel=" + handedOn)
	b.sees("1 handover came before this period", "Who holds it now", "Łukasz Straße\tLantern #3\t1\t1")
	b.lacks("Nothing was handed on")
	b.look("trace")

	// They search the log by what the screen shows.
	b.visit("log?command=Grant&sender=farrow&player=dang")
	b.sees("Which player is “dang”?")
	b.click("Đặng Thị (p2)")
	b.sees("Mo Farrow\na prize")
	b.lacks("an outage")
	b.pick("Player", "lukasz", "Łukasz Straße")
	b.pick("Command", "duel void", "Void duel")
	b.click("Search")
	b.sees("Mo Farrow\na bug")
	b.look("log")
	b.visit("log")
	b.click("Show more")
	b.await(`document.querySelectorAll('tbody tr').length > 25`)
	b.click("#2")
	b.sees("Commit 2")
	b.back()
	b.await(`document.querySelectorAll('tbody tr').length > 25 && scrollY > 0`)

	// A download says when it cannot be had.
	b.visit("export")
	eval[bool](b, `!(HTMLAnchorElement.prototype.click = () => {})`)
	b.fill("last", "999")
	b.click("Download the log")
	b.sees("The log ends at commit")
	b.fill("last", l.Grant("p3", 1).Get("position").Raw)
	b.click("Download the log")
	b.sees("The download has begun")
	l.Send("revoke-key", `{"id": %s}`, auditor.Get("result.id").Raw).OK()
	b.click("Download the log")
	b.sees("You were signed out")
}
