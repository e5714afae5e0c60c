package browser

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"starledger/cmd/e2e/ledgertest"
)

func TestAnAdminUploadsAJobResetsACounterAndWithdrawsRules(t *testing.T) {
	l := serve(t, ledgertest.SmallGame().With("limits: [{id: weekly, window: week, measure: stars, max: 5}]"))
	l.Register("ann")
	l.Win("ann", 1, "S")
	b := browse(t, l.URL)
	b.signIn(l.Key)
	upload := func(rows string) {
		file := filepath.Join(t.TempDir(), "outage.csv")
		if err := os.WriteFile(file, []byte(rows), 0o600); err != nil {
			t.Fatal(err)
		}
		b.visit("bulk")
		b.fill("reason", "<b>outage</b>")
		run(b, chromedp.SetUploadFiles(chromedp.CSS("[name=file]"), []string{file}))
		b.click("Preview")
	}
	upload("player,stars\nann,lots\n")
	b.sees("line 2: stars")
	rows := "player,stars\n" + strings.Repeat("ann,2\n", 120) + "nobody,1\n"
	upload(rows)
	b.sees("241", "120 would be done, and 1 refused", "several rows", "There is no player nobody.")
	b.click("Grant 121 rows")
	b.sees("Finished", "121 of 121, 1 refused", "unknown_player", "<b>outage</b>")
	upload(rows)
	b.sees("which is finished")
	b.visit("jobs")
	b.sees("121 of 121")
	if stars := l.Stars("ann"); stars != 245 {
		t.Errorf("ann has %d stars", stars)
	}

	b.visit("players/ann")
	b.click("Reset a counter")
	b.fill("reason", "stuck")
	b.click("Review")
	b.sees("from 5 to 0")
	b.click("Reset")
	b.sees("The counter is reset.", "0 / 5")

	l.Send("publish-rules", `{"based_on":1,"edits":[{"path":"limits[weekly].max","value":"9"}],"effective_at":"2027-06-01T00:00:00Z"}`).OK()
	b.visit("versions")
	b.sees("Version 2 is waiting", "Limits › weekly › At most\t5\t9")
	b.click("Withdraw", "Withdraw it")
	b.sees("The waiting version is withdrawn.")
	l.Get("rules/waiting").OK().Has("waiting", "null")
}
