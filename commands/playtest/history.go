package playtest

import (
	"context"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/realm"
	"starledger/commands/catalogue"
)

// History finds the past of a request's subject as a writer does, but in memory. The
// zero History is empty and ready.
type History struct {
	commits map[int64]*commit.Commit
	tagged  map[string]*commit.Commit
}

// Add notes a commit.
func (h *History) Add(c *commit.Commit) {
	if h.commits == nil {
		h.commits = map[int64]*commit.Commit{}
		h.tagged = map[string]*commit.Commit{}
	}
	h.commits[c.Position] = c
	for _, event := range c.Events {
		for _, tag := range realm.TagsOf(event) {
			h.tagged[tag] = c
		}
	}
}

// Past returns the commits of a thing's end and of its void.
func (h *History) Past(subject string) realm.Past {
	ended, voided := realm.Tags(subject)
	if position := realm.PositionOf(subject); position > 0 {
		return realm.Past{Ended: h.commits[position], Voided: h.tagged[voided]}
	}
	return realm.Past{Ended: h.tagged[ended], Voided: h.tagged[voided]}
}

// With returns the history of a realm that has some facts, for a request to prepare with.
func (h *History) With(facts *realm.Facts) catalogue.History { return knownHistory{h, facts} }

type knownHistory struct {
	*History
	facts *realm.Facts
}

func (h knownHistory) Facts() *realm.Facts { return h.facts }

func (h knownHistory) Commit(_ context.Context, position int64) (*commit.Commit, error) {
	return h.commits[position], nil
}
