package browser

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"starledger/aggregates/kernel/calendar"
	"starledger/cmd/e2e/ledgertest"
	"starledger/cmd/internal/demo"
	"starledger/commands/rulefiles/sample"
)

// screenshots names a folder in which the tests save each page that they look at.
var screenshots = os.Getenv("STARLEDGER_TEST_SCREENSHOTS")

// The widths at which pages are checked, in pixels.
const phone, desktop = 375, 1280

// emulate gives the window a width, and a light or dark scheme.
func (b *tab) emulate(width int64, scheme string) {
	b.Helper()
	run(b, chromedp.EmulateViewport(width, 900))
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}); err != nil {
		b.Fatal(err)
	}
}

// brokenWords lists the words of up to 16 letters that a table has split over two lines.
const brokenWords = `{
	const [broken, range] = [new Set(), new Range()];
	for (const body of document.querySelectorAll('tbody')) {
		const texts = document.createTreeWalker(body, NodeFilter.SHOW_TEXT);
		for (let text; (text = texts.nextNode()); ) {
			for (const {0: word, index} of text.data.matchAll(/(?<![^\s-])[\p{L}\d_.]{2,16}(?![^\s-])/gu)) {
				range.setStart(text, index);
				range.setEnd(text, index + word.length);
				if (new Set([...range.getClientRects()].map(({top}) => top)).size > 1) broken.add(word);
			}
		}
	}
	[...broken].join()
}`

// look checks that the page fits a desktop and a phone with its words whole, and that its controls have names.
func (b *tab) look(name string) {
	b.Helper()
	if nameless := eval[string](b, `[...document.querySelectorAll('input:not([type=hidden]), select, textarea, button, a')]
		.filter((e) => !e.ariaLabel && !(e.labels?.[0] ?? e).textContent.trim()).map((e) => e.outerHTML).join()`); nameless != "" {
		b.Errorf("%s has controls without a name: %s", name, nameless)
	}
	if eval[bool](b, `Boolean(document.querySelector('dialog'))`) {
		b.accessible(name) // The tours open no dialog.
	}
	for _, width := range []int64{phone, desktop} {
		b.emulate(width, "light")
		if over := eval[int](b, `document.documentElement.scrollWidth - document.documentElement.clientWidth`); over > 0 {
			b.Errorf("%s is %d pixels too wide for %d", name, over, width)
		}
		if broken := eval[string](b, brokenWords); broken != "" {
			b.Errorf("%s breaks words in its tables at %d pixels: %s", name, width, broken)
		}
		if screenshots == "" {
			continue
		}
		for _, scheme := range []string{"dark", "light"} {
			b.emulate(width, scheme)
			path := filepath.Join(screenshots, fmt.Sprintf("%s-%d-%s.png", name, width, scheme))
			if err := os.WriteFile(path, run(b, chromedp.FullScreenshot(100)), 0o600); err != nil {
				b.Fatal(err)
			}
		}
	}
}

// withEveryRoute adds the routes that some pages leave out. One that takes an id cannot be added, and fails the test.
func (b *tab) withEveryRoute(pages [][2]string) [][2]string {
	b.Helper()
	visited := map[string]bool{}
	for _, page := range pages {
		address, _, _ := strings.Cut(page[0], "?")
		route, _, hasID := strings.Cut(address, "/")
		if hasID {
			route += "/*"
		}
		visited[route] = true
	}
	for _, route := range eval[[]string](b, `import('/console/assets/main.js').then(({routes}) => routes.map(([path]) => path))`) {
		switch {
		case visited[route]:
		case strings.HasSuffix(route, "/*"):
			b.Errorf("the tour visits no page of the route %s; add one to its pages", route)
		default:
			pages = append(pages, [2]string{route, ""})
		}
	}
	return pages
}

// tour is the pages that need no id, each with something that only a full one shows.
var tour = [][2]string{
	{"", "Duel reward"},
	{"players", "Registered"},
	{"trades", "Settled"},
	{"matches", "Finished"},
	{"frozen", "Quits"},
	{"flags", "Address hash"},
	{"versions", "Roll back"},
	{"versions/2", "Changes from version 1"},
	{"edit?section=shop", "Cards in a pack"},
	{"upload", "Check and review"},
	{"corrections", "No corrections"},
	{"arenas", "Ready"},
	{"keys", "Active"},
	{"log", "Show more"},
	{"log/1", "RealmCreated"},
	{"trace", "Returned"},
	{"export", "Download the log"},
	{"wiki", "The next day starts"},
	{"starter", "Stormcaller"},
	{"rules", "Stars per week"},
	{"odds", "%"},
	{"packs", "Welcome pack"},
	{"cards", "Tidepool Crab"},
	{"ladders", "Last win"},
	{"check", "Check the draw"},
}

func TestTheDemoFillsEveryPage(t *testing.T) {
	t.Parallel()
	options := ledgertest.Embedded.Prepare(t).Options(t, nil)
	start := time.Now().Add(-demo.History).Truncate(time.Second)
	options.TestClock = new(calendar.At(start))
	l := ledgertest.Serve(t, options)
	b := browse(t, l.URL)
	game, err := demo.Play(t.Context(), l.URL, l.Key, start)
	if err != nil {
		t.Fatal(err)
	}
	b.load("/")
	b.look("sign-in")
	b.accessible("sign-in")
	b.signIn(l.Key)
	b.await(`document.querySelector('.feed li')`)

	first := func(list, id string) string { return l.Get(list).OK().Get(id).Str }
	trade := l.Get("trades").OK().Get(`items.#(status=="settled")`)
	trader := "players/" + trade.Get("sides.0.player").Str
	champion := "players/" + game.Champion()
	duel := first(champion+"/duels", `items.#(card>0).duel`)
	hook, _ := l.Webhook("https://hooks.invalid", `"topics":["rules"]`)
	l.Publish(ledgertest.GameIn(t, sample.Files()).With("exchanges: [{id: gift, give: {stars: 1}}]"))
	gift := l.Exchange(game.Champion(), "gift", "").OK().Get("result.receipt").Str
	l.Send("start-job", `{"job":"outage","kind":"grant","reason":"r","steps":2,"digest":%q}`, strings.Repeat("0", 64)).OK()
	pages := append(tour, [][2]string{
		{"jobs/outage", "0 of 2"},
		{"cards/13", "Who drops it"},
		{"ladders?player=" + game.Champion(), "What counts now"},
		{"receipts/" + gift, "Void"},
		{champion, "Balance"},
		{champion + "?tab=collection", "Vault"},
		{champion + "?tab=duels", "Reward"},
		{trader + "?tab=trades", "Other side"},
		{"players/" + first("matches", `items.#(status=="finished").winner`) + "?tab=matches", "Counts"},
		{champion + "?tab=purchases", "Price"},
		{"players/" + first("freezes", "items.0.player") + "?tab=freezes", "In force"},
		{champion + "?as_of=" + start.Add(demo.History/2).UTC().Format("2006-01-02T15:04"), "Back to the present"},
		{"webhooks/" + hook, "Deliveries and failures"},
		{"duels/" + duel, "Reward"},
		{"trades/" + trade.Get("trade").Str, "Confirmed"},
		{"matches/" + first("matches", `items.#(status=="finished").match`), "Ended in"},
		{"trace?player=" + trade.Get("sides.0.player").Str, "Traced"},
		{"check?draw=" + duel, "This draw checks out"},
	}...)
	for i, page := range b.withEveryRoute(pages) {
		b.visit(page[0])
		if page[0] == "" {
			b.await(`document.querySelector('.feed li')`)
		}
		b.sees(page[1])
		b.lacks("undefined", "NaN", "[object", "could not be loaded")
		section, _, _ := strings.Cut(strings.ReplaceAll(page[0], "?", "/"), "/")
		b.look(fmt.Sprintf("%02d-%s", i, section))
		b.accessible("the page " + page[0])
	}

	b.emulate(phone, "light")
	b.click("Menu")
	b.look("menu")
	b.click("Log", "Show more")
	b.await(`new Set([...document.querySelectorAll('tbody td:first-child')].map((cell) => cell.textContent)).size === 50`)
	b.click("Theme: auto", "Theme: light")
	b.load("/")
	b.await(`getComputedStyle(document.documentElement).colorScheme === 'dark' && document.querySelector('.plot')`)
	run(b, chromedp.Steps(chromedp.Focus(chromedp.CSS(".plot")), chromedp.KeyEvent(kb.Home+kb.ArrowRight)))
	b.await(`document.querySelector('figcaption b').textContent === ($1).toLocaleString('en')`,
		l.Get("days").Get("items.1.supply").Int())
}

func TestEveryPageOfABareRealmSaysWhatIsMissing(t *testing.T) {
	t.Parallel()
	l := serve(t, ledgertest.Game{"rules.yaml": "timezone: Asia/Tokyo\n"})
	b := browse(t, l.URL)
	b.signIn(l.Key)
	for page, says := range map[string]string{
		"":                  "No stars yet",
		"players":           "No players yet",
		"players?q=x":       "Nobody found",
		"trades":            "No trades yet",
		"matches":           "No matches yet",
		"frozen":            "Nobody is frozen",
		"flags":             "No flags",
		"arenas":            "No arenas",
		"keys":              "No keys yet",
		"edit":              "Time zone",
		"log?command=grant": "No commit matches",
		"log?type=Nope":     "no event is called",
		"trace":             "No one-way pairs",
		"rules":             "There are no limits",
		"odds":              "This game has no duels",
		"wiki":              "Asia/Tokyo",
		"starter":           "This game deals no starter deck",
		"cards/1":           "There is no card “1”",
		"packs":             "This game has no packs",
		"cards":             "This game has no cards",
		"ladders":           "This game has no ladders",
		"players/nobody":    "There is no player nobody",
		"versions/9":        "There is no rule-set version 9",
		"nowhere":           "The console has no such page",
	} {
		b.visit(page)
		b.sees(says)
		b.lacks("undefined", "NaN", "[object")
		b.look("bare-" + strings.ReplaceAll(says, " ", "-"))
	}
	l.Register("ann")
	b.visit("players/ann")
	b.sees("No movements", "The rule set has no limits")
	b.look("bare-player")
}

func TestTheOverviewAndTheLogWorkWhileTheViewsAreAway(t *testing.T) {
	t.Parallel()
	stores := ledgertest.Setup{Log: ledgertest.SQLite, Views: ledgertest.Postgres}.Prepare(t)
	l := ledgertest.Serve(t, stores.Options(t, game))
	l.Register("ann")
	b := browse(t, l.URL)
	stores.Server.Stop()
	b.signIn(l.Key)
	b.sees("Unavailable", "Healthy", "Register player")
	b.look("views-away")
	b.click("Log")
	b.sees("Idempotency key", "Register player")
	b.click("Players")
	b.sees("This page could not be loaded", "Try again")
}
