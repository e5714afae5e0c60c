// Package aggregates_test runs the tables that stand beside the rules, as rules.txt in
// each package. docs/contributing.md describes their lines.
package aggregates_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/realm"
	"starledger/commands/catalogue"
	"starledger/commands/playtest"
)

func justDecide(_ *sandbox, _ string, _ realm.Moment, decide func() commit.Code) { decide() }

func TestRules(t *testing.T) { runTables(t, justDecide) }

// A refusal counts as tested only if a decision really gave it.
func TestEveryRefusalIsGivenByATable(t *testing.T) {
	given := map[commit.Code]bool{}
	runTables(t, func(_ *sandbox, _ string, _ realm.Moment, decide func() commit.Code) { given[decide()] = true })
	for _, command := range catalogue.Commands {
		for _, code := range command.Refusals {
			if !given[code] {
				t.Errorf("%s declares %s, and no table makes any command give that", command.Name, code)
			}
		}
	}
}

func TestEveryPackageHasATable(t *testing.T) {
	folders, err := os.ReadDir(".")
	must(t, err)
	for _, folder := range folders {
		// These hold no rule that a command meets.
		if !folder.IsDir() || slices.Contains([]string{"kernel", "ruleset", "feature", "personal"}, folder.Name()) {
			continue
		}
		if _, err := os.Stat(filepath.Join(folder.Name(), "rules.txt")); err != nil {
			t.Error(err)
		}
	}
}

// block is a rule, or some steps that have a name.
type block struct {
	name  string
	lines []line
}

type line struct {
	place string
	text  string
}

func readTable(t *testing.T, path string) (rules []*block, steps map[string]*block) {
	text, err := os.ReadFile(path)
	must(t, err)
	steps = map[string]*block{}
	var current *block
	for i, text := range strings.Split(string(text), "\n") {
		switch word, rest, _ := strings.Cut(text, " "); word {
		case "rule":
			current = &block{name: rest}
			rules = append(rules, current)
		case "steps":
			current = &block{name: rest}
			steps[rest] = current
		default:
			if text := strings.Join(strings.Fields(text), " "); text != "" && text[0] != '#' {
				current.lines = append(current.lines, line{place: fmt.Sprintf("%s:%d", path, i+1), text: text})
			}
		}
	}
	return rules, steps
}

func runTables(t *testing.T, observe observer) {
	paths, err := filepath.Glob("*/rules.txt")
	must(t, err)
	for _, path := range paths {
		rules, steps := readTable(t, path)
		for _, rule := range rules {
			t.Run(filepath.Dir(path)+"/"+rule.name, func(t *testing.T) {
				r := &run{sandbox: newSandbox(t, sampleWith(t, nil).Draft, observe), steps: steps, names: map[string]string{}}
				defer func() {
					if t.Failed() {
						t.Logf("at %s: %s", r.at.place, r.at.text)
					}
				}()
				r.play(steps["first"])
				r.play(rule)
				if !strings.HasPrefix(r.at.text, "then ") {
					t.Error("a rule ends with what it expects")
				}
				// Whatever is still under way must be able to end by itself, under a later rule set.
				r.Publish(sampleWith(t, nil))
				r.Wait(1_000_000 * time.Hour)
			})
		}
	}
}

var games = map[string]playtest.Game{}

// sampleWith returns the sample game, with no wait before trades or between challenges, and some changes.
func sampleWith(t testing.TB, changes []string) playtest.Game {
	key := strings.Join(changes, "\n")
	if games[key].Rules == nil {
		games[key] = playtest.SampleWith(t, slices.Concat(playtest.Lenient, changes)...)
	}
	return games[key]
}
