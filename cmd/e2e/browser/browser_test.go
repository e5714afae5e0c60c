// Package browser tests the console as its users see it, in headless Chromium, and the draw check in Firefox too.
package browser

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/go-json-experiment/json"

	"starledger/cmd/e2e/ledgertest"
)

// insecureHost is a name that Chromium resolves to the loopback address without
// taking it for one, so that a page there has no crypto.subtle. It resolves no other.
const insecureHost = "ledger.test"

// tab is a browser of its own, on one ledger.
type tab struct {
	*testing.T
	ctx  context.Context
	base string

	mu     sync.Mutex
	faults []string
}

// browse starts Chromium. Without it the test is skipped, or fails if the variable CI is set.
func browse(t *testing.T, base string) *tab {
	t.Helper()
	binary, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("skipped: %v", err)
	}
	allocated, free := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(binary), chromedp.NoSandbox, chromedp.DisableGPU, chromedp.WindowSize(1280, 900),
		chromedp.IgnoreCertErrors, // For the test's own proxy.
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("accept-lang", "en-GB"),
		chromedp.Flag("host-resolver-rules", "MAP "+insecureHost+" 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	ctx, closeTab := chromedp.NewContext(allocated)
	b := &tab{T: t, ctx: ctx, base: base}
	messages := chromedp.Console(ctx)
	var listening sync.WaitGroup
	listening.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			// A refused request is an answer like any other, and a page says so itself.
			expected := message.Source == "network" ||
				strings.Contains(message.Text, "Cross-Origin-Opener-Policy header has been ignored")
			if !expected && (message.IsException() || message.Type == chromedp.ConsoleError) {
				b.mu.Lock()
				b.faults = append(b.faults, fmt.Sprintf("%s:%d: %s", message.URL, message.Line+1, message.Text))
				b.mu.Unlock()
			}
		}
	})
	t.Cleanup(func() {
		closeTab()
		free()
		listening.Wait()
		for _, fault := range b.faults {
			t.Errorf("the page failed: %s", fault)
		}
	})
	return b
}

func run[T any](b *tab, action chromedp.Action[T]) T {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, ledgertest.HangGuard)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		b.Fatal(err)
	}
	return result
}

// script puts arguments, as JSON, in the place of a script's $1, $2 and so on.
func script(text string, args ...any) string {
	var pairs []string
	for i, arg := range args {
		encoded, _ := json.Marshal(arg) // Each has a JSON form.
		pairs = append(pairs, fmt.Sprint("$", i+1), string(encoded))
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

func eval[T any](b *tab, text string, args ...any) T {
	b.Helper()
	return run(b, chromedp.Evaluate[T](script(text, args...), chromedp.EvalAwaitPromise))
}

// await waits until the page is at rest and a condition holds.
func (b *tab) await(text string, args ...any) {
	b.Helper()
	condition := script(text, args...)
	for deadline := time.Now().Add(ledgertest.HangGuard); ; time.Sleep(20 * time.Millisecond) {
		if eval[bool](b, `Boolean(document.querySelector('main[aria-busy=false]') && (`+condition+`))`) {
			return
		}
		if time.Now().After(deadline) {
			b.Fatalf("this never held: %s\nThe page says:\n%s", condition, b.text())
		}
	}
}

func (b *tab) text() string { return eval[string](b, `document.body.innerText`) }

// sees waits for the page to show some texts.
func (b *tab) sees(texts ...string) {
	b.Helper()
	b.await(`$1.every((text) => document.body.innerText.includes(text))`, texts)
}

func (b *tab) lacks(texts ...string) {
	b.Helper()
	shown := b.text()
	for _, text := range texts {
		if strings.Contains(shown, text) {
			b.Errorf("the page shows %q:\n%s", text, shown)
		}
	}
}

// load loads an address afresh.
func (b *tab) load(path string) {
	b.Helper()
	run(b, chromedp.Navigate(b.base+path))
	b.await(`true`)
}

// visit goes to a page of the main realm as a link would.
func (b *tab) visit(page string) {
	b.Helper()
	eval[bool](b, `import('/console/assets/realm.js').then(({go}) => !go($1))`, "/realms/main/"+page)
	b.await(`true`)
}

// within is the open dialog, or else the page.
const within = `(document.querySelector('dialog') ?? document)`

// find waits for the first button, link or tick box with a text, and returns its middle.
func (b *tab) find(text string) (x, y float64) {
	b.Helper()
	found := within + `.querySelectorAll('button:not([aria-disabled=true], :disabled), a, summary, .tick > span')
		.values().find((e) => e.checkVisibility() && e.innerText === $1)`
	b.await(found, text)
	middle := eval[[2]float64](b, `{ const e = `+found+`; e.scrollIntoView({block: 'center'});
		const box = e.getBoundingClientRect(); [box.x + box.width / 2, box.y + box.height / 2] }`, text)
	return middle[0], middle[1]
}

// click clicks each of some buttons or links in turn, with the mouse.
func (b *tab) click(texts ...string) {
	b.Helper()
	for _, text := range texts {
		run(b, chromedp.MouseClickXY(b.find(text)))
	}
}

// fill sets controls, given as pairs of a name and a value.
func (b *tab) fill(pairs ...string) {
	b.Helper()
	for ; len(pairs) > 0; pairs = pairs[2:] {
		found := within + `.querySelector(':is(input, select, textarea)[name=' + JSON.stringify($1) + ']')`
		b.await(found, pairs[0])
		eval[bool](b, `{ const e = `+found+`; e.value = $2;
			['input', 'change'].every((type) => e.dispatchEvent(new Event(type, {bubbles: true}))) }`, pairs[0], pairs[1])
	}
}

// signIn uses the keyboard alone.
func (b *tab) signIn(key string) {
	b.Helper()
	b.load("/")
	b.await(`document.activeElement.name === 'key'`)
	run(b, chromedp.KeyEvent(key+"\r"))
	b.sees("Overview", "Stores and views")
}

// proxy returns a server, not yet started, in front of a ledger. It rewrites Host,
// and lets change tamper with each answer.
func proxy(t *testing.T, ledger string, change func(*http.Response) error) *httptest.Server {
	pass := ledgertest.Proxy(t, ledger)
	pass.ModifyResponse = change
	pass.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	server := httptest.NewUnstartedServer(pass)
	t.Cleanup(server.Close)
	return server
}

// serve starts a ledger with a game, or with the sample game for nil.
func serve(t *testing.T, game ledgertest.Game) *ledgertest.Node {
	return ledgertest.Serve(t, ledgertest.Embedded.Prepare(t).Options(t, game))
}
