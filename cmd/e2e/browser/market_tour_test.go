package browser

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"starledger/aggregates/kernel/calendar"
	"starledger/cmd/e2e/ledgertest"
	"starledger/cmd/internal/demo"
	"starledger/commands/rulefiles/sample"
)

var starsOrDuels = regexp.MustCompile(`(?i).*(★|\bstars?\b|\bduel).*`)

func TestTheDemoOfAGameWithoutDuelsNeverSpeaksOfThem(t *testing.T) {
	t.Parallel()
	options := ledgertest.Embedded.Prepare(t).Options(t, nil)
	start := time.Now().Add(-demo.History).Truncate(time.Second)
	options.TestClock, options.Rules = new(calendar.At(start)), t.TempDir()
	if err := os.CopyFS(options.Rules, sample.MarketFiles()); err != nil {
		t.Fatal(err)
	}
	l := ledgertest.Serve(t, options)
	b := browse(t, l.URL)
	if _, err := demo.Play(t.Context(), l.URL, l.Key, start); err != nil {
		t.Fatal(err)
	}
	b.signIn(l.Key)
	b.lacks("Matches", "Arenas", "Flags", "Ladders", "Drop odds")

	const collector, refunded = "players/player-01", "players/player-02"
	first := func(list, id string) string { return l.Get(list).OK().Get(id).Str }
	trade := l.Get("trades").OK().Get(`items.#(status=="settled")`)
	for i, page := range [][2]string{
		{"", "Exchange: quest"},
		{"?currency=dust", "Exchange: dust-common"},
		{"players", "Gems"},
		{collector, "Daily reward, per day"},
		{collector + "?tab=collection", "CM_0"},
		{collector + "?tab=purchases&currency=gems", "Gems over time"},
		{refunded + "?tab=exchanges", "Voided"},
		{"receipts/" + first(refunded+"/receipts", "items.0.receipt"), "the store refunded the purchase"},
		{"trades", "1.00\u00a0Gold"},
		{"trades/" + trade.Get("trade").Str, "Confirmed"},
		{"frozen", "Quits"},
		{"versions/2", "Exchanges › arena-entry › Takes › Gold\t15.00\t12.00"},
		{"edit?section=exchanges", "founders-bundle"},
		{"log", "Show more"},
		{"trace?player=" + trade.Get("sides.0.player").Str, "Traced"},
		{"rules", "Founders bundle"},
		{"packs", "Legendary, at the latest in pack 20"},
		{"cards", "CM_040"},
		{"cards/CM_031", "Craft epic\t400\u00a0Dust"},
		{"wiki", "Where do I get a card?"},
		{"check?draw=" + first(collector+"/purchases?limit=1000", `items.#(item=="ember").id`), "The pity counter follows"},
	} {
		b.visit(page[0])
		b.sees(page[1])
		b.lacks("undefined", "NaN", "[object", "could not be loaded", "Fails")
		if lines := starsOrDuels.FindAllString(b.text(), -1); lines != nil {
			t.Errorf("the page %q says %q", page[0], lines)
		}
		section, _, _ := strings.Cut(strings.ReplaceAll(page[0], "?", "/"), "/")
		b.look(fmt.Sprintf("cinder-%02d-%s", i, section))
		b.accessible("the page " + page[0])
	}
}
