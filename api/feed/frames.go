package feed

import (
	"fmt"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

// maxFrameBytes is how much encoded text a node keeps: some 15,000 commits.
const maxFrameBytes = 8 << 20

// frame is a commit as it goes on the wire for one role, with what filters ask
// about it. It is shared between readers and never changed.
type frame struct {
	text    []byte
	topics  []string
	players []player.ID
}

func encode(c *commit.Commit, staff bool, known ruleset.Known) (*frame, error) {
	message, err := Strip(c, staff, known)
	if err != nil {
		return nil, err
	}
	return frameOf(message)
}

func frameOf(message FeedCommit) (*frame, error) {
	// Compact JSON has no line break, so it is one data line.
	data, err := json.Marshal(&message, json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	f := &frame{text: fmt.Appendf(nil, "id: %d\ndata: %s\n\n", message.Position, data), players: message.Players}
	for _, event := range message.Events {
		if !slices.Contains(f.topics, event.Topic) {
			f.topics = append(f.topics, event.Topic)
		}
	}
	return f, nil
}

// frameKey goes by hash, so a frame is never taken for that of another realm,
// or of another history after a restore. blanks keeps it from being served after an erasure.
type frameKey struct {
	hash   commit.Hash
	staff  bool
	blanks int
}

// frames keeps the latest frames, so that a commit is encoded once for all its readers.
type frames struct {
	mu    sync.Mutex
	byKey map[frameKey]*frame
	// order has the keys, oldest first.
	order []frameKey
	bytes int
}

func (f *frames) of(c *commit.Commit, staff bool, known ruleset.Known) (*frame, error) {
	key := frameKey{hash: c.Hash, staff: staff, blanks: c.Blanks}
	f.mu.Lock()
	defer f.mu.Unlock()
	if found := f.byKey[key]; found != nil {
		return found, nil
	}
	made, err := encode(c, staff, known)
	if err != nil {
		return nil, fmt.Errorf("encode commit %d for the feed: %w", c.Position, err)
	}
	f.byKey[key] = made
	f.order = append(f.order, key)
	f.bytes += len(made.text)
	for f.bytes > maxFrameBytes {
		f.bytes -= len(f.byKey[f.order[0]].text)
		delete(f.byKey, f.order[0])
		f.order = f.order[1:]
	}
	return made, nil
}

// MaxFilterPlayers of the longest ids still fit in a request's headers.
const MaxFilterPlayers = 200

// Filter chooses commits. A commit passes, whole, if it has an event of one of
// the topics and names one of the players. An empty set asks for nothing.
type Filter struct {
	Topics  map[string]bool
	Players map[player.ID]bool
}

func (f Filter) passes(candidate *frame) bool {
	return anyIn(f.Topics, candidate.topics) && anyIn(f.Players, candidate.players)
}

func anyIn[T comparable](wanted map[T]bool, values []T) bool {
	return len(wanted) == 0 || slices.ContainsFunc(values, func(value T) bool { return wanted[value] })
}
