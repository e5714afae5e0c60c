package playtest

import (
	"cmp"
	"context"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/realm"
	"starledger/aggregates/reprice"
	"starledger/aggregates/reward"
	"starledger/aggregates/void"
	"starledger/commands/catalogue"
)

// History finds the past of a request's subject as a writer does, but in memory. The
// zero History is empty and ready.
type History struct {
	commits map[int64]*commit.Commit
	tagged  map[string]*commit.Commit
	// repriced has the last commit that repriced each reward.
	repriced map[string]*commit.Commit
	// replay is the last that was asked for, and has this scope.
	replay *reprice.Replay
	scope  string
}

// Add notes a commit.
func (h *History) Add(c *commit.Commit) {
	if h.commits == nil {
		h.commits = map[int64]*commit.Commit{}
		h.tagged = map[string]*commit.Commit{}
		h.repriced = map[string]*commit.Commit{}
	}
	h.commits[c.Position] = c
	for _, event := range c.Events {
		for _, tag := range realm.TagsOf(event) {
			h.tagged[tag] = c
		}
		if repriced, ok := event.(*reward.Repriced); ok {
			for _, change := range repriced.Rewards {
				h.repriced[change.Reward] = c
			}
		}
	}
}

// Past returns the commits of a thing's end, of its last repricing and of its void.
func (h *History) Past(subject string) realm.Past {
	ended, voided := realm.Tags(subject)
	past := realm.Past{Ended: h.tagged[ended], Voided: h.tagged[voided]}
	if position := realm.PositionOf(subject); position > 0 {
		past.Ended = h.commits[position]
	}
	if past.Ended == nil {
		return past
	}
	for _, event := range past.Ended.Events {
		if ending, ok := event.(void.Ending); ok {
			past.Repriced = cmp.Or(h.repriced[ending.Ends()], past.Repriced)
		}
	}
	return past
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

func (h knownHistory) Replay(ctx context.Context, scope reprice.Scope) (_ *reprice.Replay, err error) {
	if h.scope != scope.String() {
		h.scope = scope.String()
		h.replay, err = catalogue.NewReplay(ctx, h, scope)
	}
	for err == nil && h.replay.Position < h.facts.Mark.Position {
		err = h.replay.Fold(h.commits[h.replay.Position+1])
	}
	return h.replay, err
}
