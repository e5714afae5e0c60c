package scenarios

import (
	"strings"
	"testing"

	"starledger/cmd/e2e/ledgertest"
)

var _ = scenario(anInventoryIsStoredOnceAndAnsweredInFull, theRuleSetSaysHowLargeAnInventoryMayBe)

func storeInventory(l *ledgertest.Node, player, data string) ledgertest.Response {
	return l.Send("store-snapshot", `{"player":%q,"server":"hub","data":%s}`, player, data)
}

// textOf returns a JSON text that takes some bytes.
func textOf(bytes int) string { return `"` + strings.Repeat("x", bytes-2) + `"` }

func anInventoryIsStoredOnceAndAnsweredInFull(w world) {
	const join, data = `{"player":"ann","server":"hub"}`, `{"sword":"Añn's <blade>","n":9007199254740993,"stored_in":1}`
	l := w.duellists(arcade)
	session := l.Send("start-training", `{"player":"ann"}`).OK().Get("result.session").Raw
	storeInventory(l, "ann", "1").OK()
	stored := storeInventory(l, "ann", data).OK().Has("result.with", session)
	l.Send("end-training", `{"player":"ann"}`).OK().Has("result.snapshots.#.data", "["+data+",1]")
	joined := l.SendKeyed("join", "player-joined", join).OK().Has("result.snapshots", l.Get("players/ann/snapshots").Get("items").Raw)
	if copies := strings.Count(l.Get("commits?limit=1000").OK().Body, "sword"); copies != 1 {
		w.Errorf("the log has %d copies of the inventory", copies)
	}

	l.Send("confirm-restored", `{"player":"ann","snapshot":%s}`, stored.Get("result.snapshot").Raw).OK()
	l.Restart()
	if again := l.SendKeyed("join", "player-joined", join).OK(); !again.Replayed() || again.Body != joined.Body {
		w.Errorf("the replay is %s, but the answer was %s", again, joined)
	}
	l.Join("ann", "hub", "").Has("result.snapshots.#.data", "[1]")
}

func theRuleSetSaysHowLargeAnInventoryMayBe(w world) {
	const most = 256 << 10
	l := w.duellists(arcade)
	match := l.StartMatch("ann", "bob", "")
	storeInventory(l, "ann", textOf(32<<10+1)).Fails(400, "invalid_request", "32768", "snapshots.max_bytes")

	l.Publish(arcade.With("snapshots: {max_bytes: 262144}"))
	storeInventory(l, "ann", textOf(most+1)).Fails(400, "invalid_request", "262144")
	// Together they are more than a commit holds.
	for _, player := range []string{"ann", "ann", "bob", "bob"} {
		storeInventory(l, player, textOf(most)).OK()
	}
	l.FinishMatch(match, "ann").OK().
		Has("result.snapshots.#.player", `["ann","ann","bob","bob"]`, "result.snapshots.3.data", textOf(most))
}

// A node of the first release may take such a realm over, and would replay a reference as it is.
func TestARealmOfTheFirstFormatStoresInventoriesInItsAnswers(t *testing.T) {
	l := ledgertest.Serve(t, firstRelease.unpacked(t))
	storeInventory(l, "cy", `"helmet"`).OK()
	joined := l.Join("cy", "hub", "").Has("result.snapshots.0.data", `"helmet"`)
	l.Get("export?after=%d", joined.Get("position").Int()-1).OK().Has("header.format", "1", "header.result", joined.Get("result").Raw)
}
