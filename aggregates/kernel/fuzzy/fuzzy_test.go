package fuzzy_test

import (
	"os"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"

	"starledger/aggregates/kernel/fuzzy"
)

func TestTheExamplesThatTheConsoleShares(t *testing.T) {
	var examples []struct {
		Text    string   `json:"text"`
		Words   []string `json:"words"`
		FoundBy []string `json:"found_by"`
		NotBy   []string `json:"not_by"`
	}
	file, err := os.ReadFile("testdata/examples.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(file, &examples, json.RejectUnknownMembers(true)); err != nil {
		t.Fatal(err)
	}
	for _, e := range examples {
		if got := fuzzy.Words(e.Text); !slices.Equal(got, e.Words) {
			t.Errorf("the words of %q are %q, want %q", e.Text, got, e.Words)
		}
		for _, typed := range slices.Concat(e.FoundBy, e.NotBy) {
			if got := fuzzy.Matches(typed, e.Text); got != slices.Contains(e.FoundBy, typed) {
				t.Errorf("whether %q finds %q is %t", typed, e.Text, got)
			}
		}
	}
}

func TestAWholeNameRanksBeforeItsStartAndItsWords(t *testing.T) {
	for typed, want := range map[string]fuzzy.Rank{
		"dark-lord": fuzzy.Whole, "dark l": fuzzy.Start, "lord dark": fuzzy.AnyWords, "lady": fuzzy.NoMatch,
	} {
		if got := fuzzy.RankOf(fuzzy.Words(typed), "Dark Lord"); got != want {
			t.Errorf("%q has the rank %d, want %d", typed, got, want)
		}
	}
}
