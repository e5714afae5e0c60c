//go:build unix

package processes

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"starledger/cmd/e2e/ledgertest"
	"starledger/infra/sqlite"
	"starledger/projections"
)

// promised matches a command whose comment quotes a part of what it prints.
var promised = regexp.MustCompile(`(?m)^(\S.*?) +# (.+)$`)

// runScript runs lines of a page in a shell that has starledger, against a ledger in the same folder.
func (s shell) runScript(p *process, script string) string {
	self, err := os.Executable()
	must(s.t, err)
	bin := s.t.TempDir()
	must(s.t, os.Symlink(self, filepath.Join(bin, "starledger")))
	path := filepath.Join(bin, "script.sh")
	must(s.t, os.WriteFile(path, []byte(strings.ReplaceAll(script, "http://127.0.0.1:8080", p.URL)), 0o600))
	env := []string{asMain + "=1", "PATH=" + bin + ":" + os.Getenv("PATH"), "STARLEDGER_URL=" + p.URL}
	return tool(s.t.(*testing.T), s.dir, env, "sh", "-e", path)
}

func TestTheGuidesRunAsTheyStand(t *testing.T) {
	needs(t, "curl")
	for _, guide := range []string{"docs/game-developers.md", "docs/admins.md", "docs/staff.md", "docs/bulk.md", "docs/recipes.md", "docs/bad-changes.md"} {
		t.Run(guide, func(t *testing.T) {
			page, s := readText(t, guide), newShell(t)
			var flags []string
			if start := blocks(page, "console"); len(start) > 0 {
				flags = strings.Fields(start[0])[2:]
			}
			script := strings.Join(blocks(page, "sh"), "")
			checked := promised.ReplaceAllString(script,
				`out=$$($1); echo "$$out" | grep -qF -- '$2' || { echo 'no $2 in' "$$out"; exit 1; }`)
			if strings.Count(checked, "grep -qF") < 10 {
				t.Errorf("the guide promises little:\n%s", checked)
			}
			s.runScript(s.serve(flags...), checked)
		})
	}
}

func TestTheReadmeWinsADuelWithCurl(t *testing.T) {
	needs(t, "curl")
	s := newShell(t)
	p := s.serve()
	script := captures("(?s)```sh\n(KEY=.*?)```", readText(t, "README.md"))[0]
	contains(t, s.runScript(p, script+script), `"stars":5`, `"secret":"`, `"picks":[{"table"`)
	p.Player("alice").Has("stars", "5", "level", "1")
}

func TestThePagesSnippetsWork(t *testing.T) {
	needs(t, "python3")
	s := newShell(t)
	p := s.serve()
	deal := p.Send("register-player", `{"player":"alice"}`).OK().Get("result.draw").Str
	p.Win("alice", 1, "S")
	p.Stars("alice")

	receipt := p.Get("draws/" + deal).OK().Body
	check := blocks(readText(t, "docs/draws.md"), "python")[0] + "\nimport json, sys\ncheck(json.loads(sys.argv[1]))\n" +
		"try:\n    check(json.loads(sys.argv[2]))\nexcept AssertionError:\n    print('caught')\n"
	contains(t, tool(t, s.dir, nil, "python3", "-c", check, receipt,
		strings.Replace(receipt, `"player_seed":""`, `"player_seed":"x"`, 1)), "caught")

	game := ledgertest.SmallGame()
	game["rules.yaml"] = blocks(readText(t, "docs/rule-sets.md"), "yaml")[0]
	contains(t, s.ok("rules", "check", game.Dir(t)), "digest")

	p.kill()
	store, err := sqlite.OpenViews(filepath.Join(s.dir, defaultData, "views"))
	must(t, err)
	db, err := store.Open("main")
	must(t, err)
	var rows []int
	for _, query := range blocks(readText(t, "docs/views.md"), "sql") {
		rows = append(rows, 0)
		must(t, db.Read(t.Context(), func(q projections.Querier) error {
			return q.Query(t.Context(), query, nil, func(projections.Row) error { rows[len(rows)-1]++; return nil })
		}))
	}
	must(t, errors.Join(db.Close(), store.Close()))
	if len(rows) != 4 || rows[0] != 0 || rows[3] < 3 {
		t.Errorf("the queries give %v rows", rows)
	}
}

func TestTheRecipesQuoteTheGameThatTheyRun(t *testing.T) {
	quoted := blocks(readText(t, "docs/recipes.md"), "yaml")
	if len(quoted) == 0 {
		t.Fatal("the recipes show no rules")
	}
	contains(t, readText(t, "commands/rulefiles/sample/cinder-market/rules.yaml"), quoted...)
}
