package browser

import (
	"fmt"
	"testing"
	"time"

	"starledger/cmd/e2e/ledgertest"
)

// Each of these plays against the ledger, and holds a page to what the ledger did.
func TestThePublicPagesSayWhatTheLedgerDoes(t *testing.T) {
	t.Parallel()
	l := serve(t, wikiGame)
	b := browse(t, l.URL)
	b.load("/realms/main/")
	whichMatchesCount(b, l)
	thePairCap(b, l)
	anOpponentsOwnTiers(b, l)
	whenLimitsReset(b, l)
	whenOffersEnd(b, l)
}

func whichMatchesCount(b *tab, l *ledgertest.Node) {
	pairs := 0
	play := func(mode, ending, winner string, turns, seconds int) (counted, levelled bool) {
		pairs++
		one, other := fmt.Sprint("one", pairs), fmt.Sprint("other", pairs)
		l.Register(one, other)
		if winner != "null" {
			winner = fmt.Sprintf("%q", one)
		}
		match := l.StartMatch(one, other, fmt.Sprintf(`,"mode":%q`, mode))
		result := l.Send("finish-match", `{"match":%q,"winner":%s,"ending":%q,"turns":%d,"seconds":%d}`, match, winner, ending, turns, seconds).OK()
		return result.Get("result.counted").Bool(), l.Get("players/%s/trading", one).OK().Get("level.level").Int() > 0
	}
	for _, ladder := range []string{"plain", "rated"} {
		b.visit("ladders?ladder=" + ladder)
		for _, row := range []struct{ title, ending, winner string }{
			{"Won in play", "played", "one"}, {"Won by forfeit", "forfeit", "one"},
			{"Won by inactivity", "inactivity", "one"}, {"Played to a draw", "played", "null"},
		} {
			long, levelled := play(ladder, row.ending, row.winner, 4, 90)
			fewTurns, _ := play(ladder, row.ending, row.winner, 3, 90)
			quick, _ := play(ladder, row.ending, row.winner, 4, 89)
			counts := map[[3]bool]string{
				{true, true, true}:    "Yes, with no minimum",
				{true, false, false}:  "Only with at least 4 turns and 1 minute and 30 seconds",
				{false, false, false}: "No",
			}[[3]bool{long, fewTurns, quick}]
			b.hasRow(row.title + "\t" + counts + "\t" + map[bool]string{true: "If it counts", false: "No"}[levelled])
		}
	}
	b.visit("rules")
	b.sees("One for each match win that counts for a ladder. Wins by forfeit or inactivity add nothing.")
}

func thePairCap(b *tab, l *ledgertest.Node) {
	l.Register("ann", "bob")
	counted := 0
	for _, winner := range []string{"ann", "bob", "ann", "bob"} {
		match := l.StartMatch("ann", "bob", `,"mode":"rated"`)
		if l.Send("finish-match", `{"match":%q,"winner":%q,"ending":"forfeit"}`, match, winner).OK().Get("result.counted").Bool() {
			counted++
		}
	}
	b.visit("ladders?ladder=rated")
	b.sees(fmt.Sprintf("At most %d matches a day count, whoever wins and however they end.", counted))
}

func anOpponentsOwnTiers(b *tab, l *ledgertest.Node) {
	wins := 0
	for l.Get("players/ann/odds?opponent=2&rank=S&axis=POW").OK().Get("tier").Str == "base" {
		l.Win("ann", 2, "S")
		wins++
	}
	after := fmt.Sprintf("After %d win", wins)
	b.visit("rules")
	b.click("1 opponent has tiers of their own")
	b.hasRow("Master\t" + after + "\tAfter 12 wins")
	b.click("Master")
	b.sees("At first\n" + after + "\n")
}

func whenLimitsReset(b *tab, l *ledgertest.Node) {
	b.visit("rules")
	for i, title := range []string{"Duels with a reward per day", "Rare cards per week"} {
		resets := l.Get("players/ann/limits").OK().Get(fmt.Sprintf("items.%d.resets_at", i)).Time()
		b.hasRow(title, resets.In(time.FixedZone("Lima", -5*3600)).Format("2 Jan 2006, 15:04")+" GMT-5")
	}
}

func whenOffersEnd(b *tab, l *ledgertest.Node) {
	shows := func(page, title string, accepted ledgertest.Response) {
		b.Helper()
		b.visit(page)
		state := map[bool]string{true: "On now", false: "Ended"}[accepted.Status == 200]
		b.await(`[...document.querySelectorAll('.panel > header')].some((header) =>
			header.innerText === $1 + '\n' + $2 && header.parentNode.matches('.ended') === ($2 === 'Ended'))`, title, state)
	}
	l.Register("p0", "p1", "p2", "p3")
	for i, now := range []string{"09T23:59:59", "10T00:00:00", "10T23:59:59", "11T00:00:00"} {
		player := fmt.Sprint("p", i)
		l.Clock("2027-01-" + now + "-05:00")
		l.Grant(player, 70)
		shows("rules", "Event: Fair", l.Send("award-prize", `{"player":%q,"event":"fair","prize":"first"}`, player))
		shows("packs", "Winter", l.Send("buy-pack", `{"player":%q,"pack":"winter"}`, player))
		shows("packs", "Welcome pack", l.Send("open-welcome-pack", `{"player":%q}`, player))
	}
	b.sees("Ended 10 Jan 2027, 00:00 GMT-5", "Ended 11 Jan 2027, 00:00 GMT-5", "Accounts from before 10 Jan 2027, 00:00 GMT-5")
	b.look("packs-ended")
	b.accessible("packs that have ended")
	b.visit("wiki")
	b.lacks("Fair", "Winter")
}
