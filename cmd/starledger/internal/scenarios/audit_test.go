package scenarios

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"starledger/projections/audit"
)

// verified ends the test unless an export is sound.
func verified(t *testing.T, log string, options audit.Options) audit.Summary {
	t.Helper()
	a := audit.New(options)
	summary, err := a.Verify(t.Context(), strings.NewReader(log))
	must(t, err)
	must(t, a.Close())
	return summary
}

func TestGoldenLogsVerify(t *testing.T) {
	paths, _ := filepath.Glob("testdata/golden/*/log.jsonl")
	if len(paths) == 0 {
		t.Fatal("there is no golden log")
	}
	for _, path := range paths {
		log, err := os.ReadFile(path)
		must(t, err)
		verified(t, string(log), audit.Options{})
	}
}

func TestTheGoldenScriptVerifiesAsItIsPlayedToday(t *testing.T) {
	r := &recorder{Node: embedded(t).serve(goldenGame())}
	playGolden(r)
	verified(t, r.Get("export").OK().Body, audit.Options{})
}
