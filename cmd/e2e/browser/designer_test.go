package browser

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"starledger/cmd/e2e/ledgertest"
)

func (b *tab) holds(name, value string) {
	b.Helper()
	b.await(`document.getElementsByName($1)[0]?.value === $2`, name, value)
}

func TestADesignerAddsSectionsInForms(t *testing.T) {
	t.Parallel()
	l := serve(t, game.With("currencies: [{id: gold, name: Gold, decimals: 2}]"))
	b := browse(t, l.URL)
	b.signIn(l.Key)
	b.click("Rule sets", "Edit the rules", "Add a section", "Welcome pack", "Turn on")
	b.fill("welcome_pack.from", "2027-01-09T00:00", "welcome_pack.until", "2027-01-11T00:00", "welcome_pack.grace", "2d",
		"welcome_pack.size", "9", "welcome_pack.rarities.common", "100%")
	b.pick("Drawn from these cards", "pebb", "Pebble")
	b.sees("The offer ends at 11 Jan 2027, 00:00", "the grace of 2d")
	b.look("edit-welcome")

	b.click("Add a section", "Exchanges", "Add an exchange")
	b.fill("exchanges[#1].id", "quest", "exchanges[#1].give.gold", "1.505", "exchanges[#1].limit.times", "3", "exchanges[#1].limit.per", "day")
	b.click("Review the changes")
	b.sees("Exchanges › quest › Gives › Gold", "“1.505” is not a number with up to 2 decimals")
	b.fill("exchanges[#1].give.gold", "1.5")
	b.click("Review the changes")
	b.sees("Welcome pack › Cards in a pack: is 9, but only")
	b.look("edit-fault")

	// The work survives Back and a reload.
	eval[bool](b, `!history.back()`)
	b.holds("welcome_pack.size", "9")
	b.load("/realms/main/edit?section=welcome_pack")
	b.holds("welcome_pack.until", "2027-01-11T00:00")
	b.await(`document.querySelector('[aria-invalid]').name === 'welcome_pack.size'`)
	b.fill("welcome_pack.size", "1", "welcome_pack.until", "2027-01-08T00:00")
	b.click("Review the changes")
	b.sees("8 Jan 2027, 00:00 GMT-5 is not after from, which is 9 Jan 2027, 00:00 GMT-5")
	b.fill("welcome_pack.until", "2027-01-11T00:00")
	b.click("Review the changes")
	b.sees("Welcome pack › Drawn from these cards", "Pebble", "Exchanges › quest › Gives › Gold", "1.50", "No table changes")
	b.look("dialog-publish")
	b.click("Publish version 2")
	b.sees("Version 2 is published", "Current")
	l.Get("rules").Has("change_count", "2", "rules.welcome_pack.from", `"2027-01-09T05:00:00Z"`, "rules.welcome_pack.grace", `"48h"`,
		"rules.welcome_pack.cards", "[1]", "rules.exchanges.0.give.amounts.gold", "150", "rules.exchanges.0.limit.per", `"day"`)
	b.click("Edit the rules")
	b.sees("Nothing is changed yet")

	// Someone else publishes while the designer reads the review.
	b.visit("edit?section=trades")
	b.fill("trades.fee.stars", "3", "trades.max_per_day", "4")
	b.click("Review the changes")
	b.sees("Publish version 3")
	colleague := l.Send("create-key", `{"name": "Odile", "role": "admin"}`).OK().Get("result.key").Str
	l.As(colleague).Send("publish-rules",
		`{"based_on": 2, "edits": [{"path": "trades.fee", "value": "7"}, {"path": "limits[daily].max", "value": "8"}]}`).OK()
	b.click("Publish version 3")
	b.sees("Nothing was published", "Version 3 was published by Odile", "Limits › daily › At most")
	b.click("Cancel", "Review the changes")
	b.sees("the settings of version 3", "You both changed: Trades › Fee for each side")
	b.holds("trades.max_per_day", "4")
	b.look("edit-conflict")
	b.click("Review the changes", "Publish version 4")
	b.sees("Version 4 is published")
	l.Get("rules").Has("rules.trades.fee", "3", "rules.trades.max_per_day", "4", "rules.limits.0.max", "8")
}

func (b *tab) upload(g ledgertest.Game) {
	b.Helper()
	files, _ := filepath.Glob(filepath.Join(g.Dir(b), "*")) // The pattern is sound.
	b.choose("files", files...)
}

func (b *tab) choose(control string, paths ...string) {
	b.Helper()
	b.await(`document.getElementsByName($1).length`, control)
	run(b, chromedp.SetUploadFiles(chromedp.CSS("[name="+control+"]"), paths))
	b.await(`document.getElementsByName($1)[0].files.length`, control)
	b.click("Check and review")
}

func TestUploadsAndRollbacksUndoNothingUnseen(t *testing.T) {
	t.Parallel()
	l := serve(t, game)
	b := browse(t, l.URL)
	b.signIn(l.Key)
	b.click("Rule sets", "Upload")
	b.upload(game)
	b.sees("is the same as version 1, so there is nothing to publish")
	b.upload(game.Replacing("2,base,BCD,5,100", "2,base,BCD,99,100").Replacing("fee: 2", "fee: two"))
	b.sees("2 faults", "card 99 is not in cards.csv", "2,base,BCD,99,100", "trades: {fee: two}")
	b.look("upload-faults")

	many := ""
	for id := 1000; id < 2200; id++ {
		many += fmt.Sprintf("%d,Extra %[1]d,1,1,%08[1]d,10,common,yes\n", id)
	}
	folder := game.Replacing("max: 5", "max: 77").Replacing("1,Pebble", many+"1,Pebble").Dir(b)
	for i := range 20 {
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprint("notes-", i, ".csv")), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	l.Publish(game.Replacing("fee: 2", "fee: 9"))
	b.choose("folder", folder)
	b.sees("The rules have changed since version 1", "Version 2 was published by", "Trades › Fee for each side")
	b.click("Review against the newest version")
	b.sees("Limits › daily › At most", "77", "Cards: 1,200 rows added")
	b.click("Cards: 1,200 rows added")
	b.sees("Extra 1999", "These are the first 1,000")
	b.await(`document.querySelector('[name=confirm]').getBoundingClientRect().bottom < innerHeight`)
	b.click("Publish version 3")
	b.sees("Version 3 is published", "Current")

	b.visit("versions/2?from=1")
	b.sees("Changes from version 1", "Fee for each side")
	b.click("Get the files")
	b.sees("opponents.csv")
	l.Publish(game.Replacing("Pebble", "Stone"))
	b.click("Roll back")
	b.sees("The rules have changed since version 3", "Cards: name changed in 1 row")
	b.click("Show the newest versions", "Roll back")
	b.sees("No rewards in that time")
	if moved := eval[float64](b, `{ const top = () => document.querySelector('[name=confirm]').getBoundingClientRect().top;
		const loaded = top(); document.querySelector('dialog [aria-live]').replaceChildren(); loaded - top() }`); moved != 0 {
		t.Errorf("the impact moves the confirmation by %v pixels when it arrives", moved)
	}
	b.click("Publish version 5")
	b.sees("Version 5 is published", "Rollback to version 2")
	l.Get("rules").Has("version", "5", "same_as", "2", "digest", l.Get("rules?version=2").Get("digest").Raw)
}

func TestTheFormsKnowEveryKeyOfTheManual(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../../../docs/rule-sets.md")
	if err != nil {
		t.Fatal(err)
	}
	b := browse(t, serve(t, game).URL)
	b.load("/")
	found := eval[struct{ Keys, Missing []string }](b, `import('/console/assets/designer/sections.js').then(({everything}) => {
		const all = {stars: {}, currencies: [{id: 'gold'}]};
		const keysIn = (setting) => [setting.key, ...(setting.members?.(all) ?? []).flatMap(keysIn)];
		const known = new Set([...keysIn(everything), 'encoding', 'groups', 'group_weight']); // These three only concern files.
		const cells = $1.slice($1.indexOf('## Keys'), $1.indexOf('## Tables')).match(/^\| [^|]*/gm).filter((cell) => !cell.includes(':'));
		const Keys = cells.flatMap((cell) => cell.match(/\x60[^\x60]+\x60/g) ?? []).flatMap((path) => path.match(/\w+/g));
		return {Keys, Missing: Keys.filter((key) => !known.has(key))};
	})`, string(manual))
	if len(found.Keys) < 150 || len(found.Missing) > 0 {
		t.Errorf("of %d keys, the forms lack %v", len(found.Keys), found.Missing)
	}
}
