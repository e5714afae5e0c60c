package browser

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json"

	"starledger/aggregates/kernel/draw"
	"starledger/cmd/e2e/ledgertest"
	"starledger/projections/draws"
)

// forgery changes a receipt on its way to the browser.
type forgery = func(*draws.CompactReceipt)

// dishonest starts a server in front of a ledger, which forges receipts once it is given a forgery.
func dishonest(t *testing.T, ledger string) (*httptest.Server, *atomic.Pointer[forgery]) {
	var forge atomic.Pointer[forgery]
	front := proxy(t, ledger, func(r *http.Response) error {
		change := forge.Load()
		if change == nil || !strings.Contains(r.Request.URL.Path, "/draws/") {
			return nil
		}
		var receipt draws.CompactReceipt
		if err := errors.Join(json.UnmarshalRead(r.Body, &receipt), r.Body.Close()); err != nil {
			t.Error(err)
		}
		(*change)(&receipt)
		forged, err := json.Marshal(receipt)
		r.Header.Del("Content-Length")
		r.Body = io.NopCloser(bytes.NewReader(forged))
		return err
	})
	front.Start()
	return front, &forge
}

// redraw makes a receipt's picks follow from its secret again, as a careful forger would.
func redraw(r *draws.CompactReceipt) {
	source := draw.New(*r.Secret, r.Draw, *r.PlayerSeed)
	tables := slices.Clone(r.Tables)
	for i, pick := range r.Picks {
		table := tables[pick.TableIndex]
		chosen := source.Pick(table).Chosen
		r.Picks[i].Chosen = chosen
		if pick.Leaves {
			tables[pick.TableIndex] = slices.DeleteFunc(slices.Clone(table), func(e draw.Entry) bool { return e.ID == chosen })
		}
	}
}

// failsOnlyAt waits for a draw to fail, and checks which step it fails at.
func (b *tab) failsOnlyAt(step string) {
	b.Helper()
	b.sees("This draw does not check out")
	failed := eval[string](b, `[...document.querySelectorAll('.steps header:has(.bad) h2')]
		.map((e) => e.textContent.slice(3)).join()`)
	if failed != step {
		b.Errorf("the steps that fail are %q, want %q", failed, step)
	}
}

func TestTheBrowserChecksTrueAndForgedDraws(t *testing.T) {
	t.Parallel()
	l := serve(t, game.WithStarter().With("welcome_pack: {size: 4, rarities: {common: 6, uncommon: 3, rare: 1}}",
		"shop: {packs: [{id: small, price: 1, size: 2, rarities: {common: 1, rare: 1}, cards: [1, 2, 4]}]}"))
	joined := l.Send("register-player", `{"player": "ann", "style": "lucky"}`).OK()
	l.Send("open-welcome-pack", `{"player": "ann"}`).OK()
	l.GrantCards("ann", "[1, 1, 1]")
	l.Grant("ann", 1)
	l.Send("buy-pack", `{"player": "ann", "pack": "small"}`).OK()
	started := l.StartDuel("ann", 2)
	duel := started.Get("result.duel").Str
	commitment := started.Get("result.commitment").Str

	front, forge := dishonest(t, l.URL)
	b := browse(t, strings.Replace(front.URL, "127.0.0.1", insecureHost, 1))
	b.load("/realms/main/check?draw=" + duel)
	b.sees("This draw is not over yet", commitment)
	if eval[bool](b, `Boolean(crypto.subtle)`) {
		t.Fatal("the page has crypto.subtle, so this would not show that it needs none")
	}
	l.Send("finish-duel", `{"duel": %q, "outcome": "win", "rank": "S", "axis": "POW", "player_seed": "lucky"}`, duel).OK()
	b.fill("commitment", commitment, "seed", "lucky")
	b.click("Check the draw")
	b.sees("This draw checks out", "you owned 3 or more of Pebble", duel+":lucky:0")
	b.lacks("in part", "Not checked", "Fails")
	b.look("check-true")
	for _, id := range []string{"draw", "welcome_pack.draw", "next_pack.draw"} {
		b.visit("check?draw=" + joined.Get("result."+id).Str)
		b.sees("This draw checks out", "They were built again from version 1")
	}

	for fails, change := range map[string]forgery{
		"The pick follows from the secret and the seed": func(r *draws.CompactReceipt) { r.Picks[0].Chosen = 6 - r.Picks[0].Chosen },
		"The secret matches the commitment":             func(r *draws.CompactReceipt) { r.Commitment[0]++ },
		"It is the commitment that you were shown before play": func(r *draws.CompactReceipt) {
			r.Secret[0]++
			r.Commitment = draw.Commitment(*r.Secret)
			redraw(r)
		},
		"Your seed was used":                          func(r *draws.CompactReceipt) { r.PlayerSeed = new("other"); redraw(r) },
		"The receipt is for the draw that you named":  func(r *draws.CompactReceipt) { r.Draw += "0"; redraw(r) },
		"The tables are those of the published rules": func(r *draws.CompactReceipt) { r.Tables[0][1].Weight = 1; redraw(r) },
	} {
		forge.Store(&change)
		b.visit("check?seed=lucky&draw=" + duel + "&commitment=" + commitment)
		b.failsOnlyAt(fails)
	}
	b.look("check-forged")

	// A receipt that names another version, with other odds perhaps, is not passed.
	l.Clock("2027-01-07T00:00:00Z")
	l.Send("publish-rules", `{"based_on": 1, "edits": [{"path": "trades.fee", "value": "1"}]}`).OK()
	forge.Store(new(func(r *draws.CompactReceipt) { r.Rules = 2 }))
	b.visit("check?seed=lucky&draw=" + duel + "&commitment=" + commitment)
	b.sees("This draw could not be checked", "version 2 was not the one in force")

	b.visit("check")
	b.click("Or paste a receipt")
	full := l.Get("draws/%s", duel).Body
	compact := l.Get("draws/%s/compact", duel).Body
	for _, c := range []struct{ pasted, says string }{
		{full, "This draw checks out"},
		{"{", "it is not JSON"},
		{l.Get("draws/%s", joined.Get("result.next_pack.draw").Str).Body, "This draw checks out"},
		{strings.Replace(full, `"weight":50`, `"weight":9007199254740993`, 1), "not a whole number from 1 to 2^53"},
		{compact, "This draw checks out"},
		{strings.Replace(compact, `"table_index":0`, `"table_index":1`, 1), "pick 1 names none of its tables"},
		{strings.Replace(compact, `"table_index":0`, `"table_index":0,"table":[]`, 1), "mixes the full and the compact form"},
		{strings.Replace(compact, `"table_index":0`, `"table_index":0,"leaves":1`, 1), "is not true or false"},
		{strings.Replace(full, `"chosen"`, `"leaves":true,"chosen"`, 1), "mixes the full and the compact form"},
	} {
		b.fill("receipt", c.pasted)
		b.click("Check the draw")
		b.sees(c.says)
	}
	checkArithmetic(b)
}

func TestTheBrowserChecksTheLargestDraws(t *testing.T) {
	t.Parallel()
	l := serve(t, ledgertest.LargeGame(2100, 1000))
	deck := l.Send("register-player", `{"player": "ann"}`).OK().Get("result.draw").Str
	pack := l.Send("buy-pack", `{"player": "ann", "pack": "large"}`).OK().Get("result.draw").Str
	front, forge := dishonest(t, l.URL)
	b := browse(t, front.URL)
	b.load("/realms/main/check?draw=" + deck)
	b.sees("This draw checks out", "They were built again from version 1", "Pick 1000:", "entries around the pick, of 2,102")
	b.visit("check?draw=" + pack)
	b.sees("This draw checks out", "They were built again from version 1", "Pick 2000:")

	const tablesStep = "The tables are those of the published rules"
	for _, c := range []struct {
		change forgery
		fails  string
	}{
		{func(r *draws.CompactReceipt) { r.Picks[1999].Chosen++ }, "Each pick follows from the secret and the seed"},
		// A card that stays could be drawn twice.
		{func(r *draws.CompactReceipt) { r.Picks[1001].Leaves = false; redraw(r) }, tablesStep},
		// The card that is missing could never be drawn.
		{func(r *draws.CompactReceipt) { r.Tables[r.Picks[1999].TableIndex][0].ID = 0; redraw(r) }, tablesStep},
		{func(r *draws.CompactReceipt) { r.Picks = r.Picks[:1998] }, tablesStep},
	} {
		forge.Store(&c.change)
		b.visit("check?draw=" + pack)
		b.failsOnlyAt(c.fails)
	}
}

// checkArithmetic holds the page's hashes and picks to Go's, where doubles would go wrong.
func checkArithmetic(b *tab) {
	for _, length := range []int{0, 55, 56, 63, 64, 119, 120, 1000} {
		text := strings.Repeat("ab\x00~", 250)[:length]
		got := eval[string](b, `import('/console/assets/draw/sha256.js')
			.then((m) => m.toHex(m.sha256(new TextEncoder().encode($1))))`, text)
		if want := fmt.Sprintf("%x", sha256.Sum256([]byte(text))); got != want {
			b.Errorf("SHA-256 of %d bytes is %s, want %s", length, got, want)
		}
	}
	// With a total of nearly 3/8 of 2^64, a quarter of all blocks are skipped.
	huge := make([]draw.Entry, 769)
	for i := range huge {
		huge[i] = draw.Entry{ID: int64(i + 1), Weight: 1<<53 - 1}
	}
	small := []draw.Entry{{ID: 1, Weight: 1}, {ID: 2, Weight: 1}, {ID: 3, Weight: 1}}
	receipt := draws.Receipt{Header: draws.Header{Draw: "d", Secret: &draw.Secret{1, 2, 3}, PlayerSeed: new("a:b")}}
	source := draw.New(*receipt.Secret, receipt.Draw, *receipt.PlayerSeed)
	for range 20 {
		receipt.Picks = append(receipt.Picks, source.Pick(huge), source.Pick(small))
	}
	got := eval[[2]int](b, `import('/console/assets/draw/replay.js').then((m) => {
		const { picks } = m.replay($1);
		return [picks.filter((pick) => pick.found === pick.chosen).length, picks.flatMap((pick) => pick.skipped).length];
	})`, receipt)
	if got[0] != len(receipt.Picks) || got[1] == 0 {
		b.Errorf("%d of %d picks agree, and %d blocks were skipped", got[0], len(receipt.Picks), got[1])
	}
}
