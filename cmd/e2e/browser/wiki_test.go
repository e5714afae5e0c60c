package browser

import (
	"testing"

	"starledger/cmd/e2e/ledgertest"
)

// wikiGame has something for every public page. Its offers end on 10 January 2027, in Lima.
var wikiGame = ledgertest.SmallGame().WithStarter().
	Replacing("id,name,attack", "id,type,name,attack").
	Replacing("\n1,Pebble", "\n1,Rock,Pebble").Replacing("\n2,Twig", "\n2,Plant,Twig").Replacing("\n3,Lantern", "\n3,Tool,Keeper’s Lantern").
	Replacing("\n4,Comet", "\n4,Rock,Blue-eyes Comet of the Unreasonably Long Northern Night").
	Replacing("\n5,Eclipse", "\n5,Sky,Eclipse").Replacing("\n6,Rumour", "\n6,Sky,Rumour").Replacing("\n7,Spare", "\n7,Tool,Spare").
	With("public: true", "level: {online_wins_per_level: 1}", "trades: {resale_hold: 36h, max_per_day: 2}", "wagers: {}",
		"currencies: [{id: gold, name: Gold, decimals: 2}]",
		"limits: [{id: a, window: day, measure: duels, max: 5}, {id: b, window: week, measure: cards, rarity: rare, max: 1}]",
		"events: [{id: fair, from: 2027-01-01T00:00:00-05:00, until: 2027-01-10T00:00:00-05:00, prizes: [{id: first, cards: [4]}]}]",
		"welcome_pack: {size: 1, rarities: {rare: 1}, until: 2027-01-10T00:00:00-05:00, grace: 24h}",
		"shop: {passwords: true, packs: [{id: winter, price: 70, size: 1, rarities: {common: 3, rare: 1}, until: 2027-01-10T00:00:00-05:00}]}",
		"exchanges: [{id: craft, take: {gold: 123450}, give: {cards: {rarity: rare}}, limit: {times: 2, per: week}}]",
		"matches: {modes: [{id: plain, ladder: plain}, {id: rated, ladder: rated}]}",
		"ladders:",
		"  - {id: plain, min_turns: 4, min_seconds: 90, pair_wins_per_day: 2}",
		"  - {id: rated, rating: glicko2, min_turns: 4, min_seconds: 90, rate_draws: true, pair_wins_per_day: 2}")

// hasRow waits for a row of a table that has all of some texts.
func (b *tab) hasRow(texts ...string) {
	b.Helper()
	b.await(`[...document.querySelectorAll('tbody tr')].some((row) => $1.every((text) => row.innerText.includes(text)))`, texts)
}

func (b *tab) isAt(address string) {
	b.Helper()
	b.await(`location.pathname + location.search === $1`, "/realms/main/"+address)
}

func TestAPlayerLooksThingsUp(t *testing.T) {
	t.Parallel()
	l := serve(t, wikiGame)
	b := browse(t, l.URL)
	b.load("/realms/main/")
	b.sees("Player guide", "Event: Fair", "Ends 10 Jan 2027, 00:00 GMT-5")
	b.lacks("API key", "Overview")
	lookUpACard(b)
	searchTheCards(b)
	chooseAnOpponent(b)
	findOnesPlace(b, l)

	b.click("Starter decks")
	b.hasRow("Lucky", "Twig")
	b.hasRow("Plain", "Default", "every card is drawn")
	b.click("Group 1: 3 draws among 2 cards")
	b.hasRow("Pebble", "90.00%")
	b.click("Rules and limits")
	b.sees("POW is by power, and TEC by technique", "1 day and 12 hours", "The wait before a card that you got from another player")
	b.hasRow("Gold", "Craft")
	b.hasRow("Craft", "1,234.50\u00a0Gold", "1 rare card", "2 times per week", "Resets 8 Feb 2027")

	for address, says := range map[string]string{
		"odds?opponent=999":   "There is no opponent “999”",
		"odds?tier=beaten":    "has no tier “beaten”",
		"ladders?ladder=Nope": "There is no ladder “Nope”",
		"cards/999":           "There is no card “999”",
		"cards?rarity=mythic": "There is no rarity “mythic”",
	} {
		b.visit(address)
		b.sees("Not found", says)
	}

	l.Publish(wikiGame.Replacing("public: true", "public: false"))
	b.load("/realms/main/")
	b.sees("Sign in", "The realm main is not public")
}

func lookUpACard(b *tab) {
	b.pick("Where do I get a card?", "blue eyes", "Blue-eyes Comet of the Unreasonably Long Northern Night")
	b.isAt("cards/4")
	b.hasRow("Novice", "S or A, by technique (TEC)", "Any win", "100.00%")
	b.hasRow("Novice", "B, C or D", "From win 13", "100.00%")
	b.hasRow("Winter", "70\u00a0★", "25.00%")
	b.hasRow("Welcome pack", "100.00%")
	b.hasRow("Craft", "1 rare card")
	b.hasRow("Rare cards per week", "11 Jan 2027, 00:00 GMT-5")
	b.sees("400\u00a0★", "The prize First")
	b.look("card")
	b.accessible("a card")
	b.visit("cards/2")
	b.hasRow("Novice", "Wins 1 to 12", "50.00%", "1 in 2")
	b.sees("Guaranteed in the style Lucky", "10.00% in each of the 3 draws of group 1")
	b.visit("cards/6")
	b.sees("No draw, shop, exchange or prize gives this card")
}

func searchTheCards(b *tab) {
	b.click("Cards and prices")
	for typed, found := range map[string]string{"keeper's lantern": "#3", "#5": "#5", "NORTHERN blue": "#4"} {
		b.fill("q", typed)
		b.await(`[...document.querySelectorAll('tbody .card .whole')].map((id) => id.innerText).join() === $1`, found)
	}
	b.fill("q", "rumour")
	b.click("Rumour")
	b.isAt("cards/6")
	eval[bool](b, `!history.back()`)
	b.isAt("cards?q=rumour")
	b.sees("1 card\n")

	b.fill("q", "")
	b.emulate(phone, "light")
	b.hasRow("Northern Night", "Rock", "ATK 2,000 / DEF 1,500", "Rare", "400")
	b.await(`[...document.querySelectorAll('.card .whole')].every((id) => id.getClientRects().length === 1)`)
	b.await(`document.querySelector('.table').scrollWidth === document.querySelector('.table').clientWidth`)
	b.emulate(desktop, "light")
}

func chooseAnOpponent(b *tab) {
	b.click("Drop odds", "After 12 wins")
	b.isAt("odds?opponent=1&tier=dominated")
	b.fill("opponent", "2")
	b.isAt("odds?opponent=2&tier=dominated")
	b.hasRow("Eclipse", "100.00%")
	b.lacks("Lantern")
}

func findOnesPlace(b *tab, l *ledgertest.Node) {
	for id, name := range map[string]string{"p1": "Łukasz Nowak", "p2": "Ana Nowak", "p3": "Secret Nowak"} {
		l.Send("register-player", `{"player": %q, "name": %q}`, id, name).OK()
	}
	l.Beat("p1", "p2", "")
	l.Beat("p2", "p1", `,"mode":"rated"`)
	l.Clock("2027-02-03T12:00:00-05:00")
	marked := func(texts ...string) {
		b.Helper()
		b.await(`$1.every((text) => document.querySelector('tr.marked')?.innerText.includes(text))`, texts)
	}
	b.click("Ladders")
	b.sees("Nobody is ranked yet")
	b.fill("season", "2027-01")
	b.isAt("ladders?ladder=plain&season=2027-01")
	b.sees("Season 2027-01", "Ended 1 Feb 2027, 00:00 GMT-5")
	b.pick("Your name or id", "lukasz", "Łukasz Nowak")
	marked("1\tŁukasz Nowak")
	b.click("rated")
	b.isAt("ladders?ladder=rated&season=2027-01&player=p1")
	marked("2\tŁukasz Nowak")

	b.fill("player", "nowak")
	b.click("Find")
	b.sees("Several players match")
	b.lacks("Secret")
	b.click("Ana Nowak")
	marked("1\tAna Nowak")
	b.visit("ladders?season=2027-01&player=ANA+NOWAK")
	marked("2\tAna Nowak")
	for _, unranked := range []string{"Secret", "p3", ".."} {
		b.visit("ladders?season=2027-01&player=" + unranked)
		b.sees("Not on this ladder")
		b.lacks("Secret Nowak", "There is such a player")
	}
	l.Beat("p1", "p2", `,"mode":"rated"`)
	b.visit("ladders?season=2027-02&player=lukasz")
	b.sees("Not on this ladder", "There is such a player on rated.")
}
