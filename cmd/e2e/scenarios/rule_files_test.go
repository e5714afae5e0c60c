package scenarios

import (
	"os"
	"testing"

	"starledger/cmd/e2e/ledgertest"
	"starledger/projections/audit"
)

// The first release wrote host-zones.jsonl. Its four rule sets name their zones as
// only a host's files do. Under each, with a limit of one duel a day, a player is
// rewarded just before midnight and just after it.
func TestALogWithAHostsZoneNamesStillWorks(t *testing.T) {
	log, err := os.ReadFile("testdata/host-zones.jsonl")
	must(t, err)
	verified(t, string(log), audit.Options{})
	options := goldenOptions(t, ledgertest.Embedded, nil)
	importExport(t, options, log, nil, false)
	l := ledgertest.Serve(t, options)

	for i, c := range []struct{ zone, meant, day, midnight string }{
		{`"America//Lima"`, `"America/Lima"`, "2027-07-01", "2027-07-02T05:00:00Z"},
		{`"posixrules"`, `"America/New_York"`, "2027-07-05", "2027-07-06T04:00:00Z"},
		{`"right/Asia/Tokyo"`, `"Asia/Tokyo"`, "2027-07-10", "2027-07-10T15:00:00Z"},
		{`"posix/./Europe/Lisbon"`, `"Europe/Lisbon"`, "2027-07-15", "2027-07-15T23:00:00Z"},
	} {
		l.Clock(c.day + "T12:00:00Z")
		l.Send("publish-rules", `{"version":%d}`, i+1).OK()
		l.Get("rules").OK().Has("rules.timezone", c.zone, "digest", l.Get("rules?version=%d", i+1).Get("digest").Raw)
		l.Get("rules").Has("timezone", c.meant)
		l.Win("ann", 1, "B").Has("result.card", "1")
		l.Get("players/ann/limits").OK().Has("items.0.used", "1", "items.0.resets_at", `"`+c.midnight+`"`)
	}

	// An edit meets today's checks, and can mend the name.
	const edit = `{"based_on":8,"edits":[{"path":%q,"value":%q}]}`
	l.Send("publish-rules", edit, "public", "true").Fails(400, "invalid_rule_set", "did you mean Europe/Lisbon?")
	l.Send("publish-rules", edit, "timezone", "Europe/Lisbon").OK()
	verified(t, l.Get("export").OK().Body, audit.Options{})
}

func TestAnswersSayWhichRuleFilesWereNotUTF8(t *testing.T) {
	l := embedded(t).serve(small)
	russian := small.Replacing("Pebble", "\xc8\xe2\xe0\xed")
	named := russian.With("encoding: windows-1251")
	const notices = `["cards.csv is not UTF-8, and was read as windows-1251"]`

	l.Do("POST", "rules/check", "", `{"files":`+named.JSON()+`}`).OK().Has("notices", notices)
	l.Do("POST", "/v1/realms", "", `{"realm":"second","files":`+named.JSON()+`}`).Is(201).Has("notices", notices)
	l.Publish(named).Has("result.notices", notices)
	l.Get("rules").Has("rules.cards.0.name", `"Иван"`)
	if answer := l.Publish(small); answer.Get("result.notices").Exists() {
		t.Errorf("files in UTF-8 get %s", answer)
	}
	l.Send("publish-rules", `{"files":%s}`, russian.With("public: maybe").JSON()).
		Fails(400, "invalid_rule_set", "cards.csv is not UTF-8, and was assumed to be windows-1252")
}
