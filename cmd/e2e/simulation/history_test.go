package simulation

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/realm"
	"starledger/commands"
	"starledger/commands/playtest"
	"starledger/projections/audit"
)

// history is one realm's log, with all that was sent to it and read from it. The
// world's mutex guards it.
type history struct {
	*world
	id    string
	index int
	// game is the first rule set.
	game  playtest.Game
	crowd *playtest.Crowd

	log []*entry
	// grown is closed when the log has more commits.
	grown chan struct{}
	// abandoned has the log as it was before each rewind. Its length numbers the present era.
	abandoned [][]*entry
	// entries has every commit that was ever in the log, and used those of the log by their key.
	entries map[commit.Hash]*entry
	used    map[string]*entry
	rewinds rewinds
	// secrets are the personal keys that the log holds.
	secrets map[commit.KeyName][]byte
	// furthestAhead is the most that a commit's time was ahead of the true time.
	furthestAhead time.Duration

	sent  []*command
	byKey map[string]*command
	// serverKey is the id of the API key for play commands, and retired has those before it.
	serverKey string
	retired   map[string]bool
	// answered is the highest position of the log that any caller has been told of.
	answered int64
	readings []reading
}

// entry is a commit, with all that the checks take from it. The model sees few events.
type entry struct {
	commit.Record
	name, key string
	at        calendar.Instant
	// ended is the id of what the ledger cut short by itself, if anything.
	ended string
	// lost is the game server that the ledger ended by itself, if any.
	lost string
	// own is the first event of a season's prize, or of a rule set that took effect.
	own commit.Event
	// correcting has the events of a correction's step, or of a repayment.
	correcting []commit.Event
	// answer is the first that anyone got, and fresh counts those not marked as replays.
	answer *commands.Answer
	fresh  int
}

func newHistory(w *world, index int) *history {
	return &history{
		world: w, id: realmIDs[index], index: index, game: w.games.all[(w.seed+uint64(index))%uint64(len(w.games.all))],
		crowd: playtest.NewCrowd(mix(w.seed, uint64(index)), w.games.all), grown: make(chan struct{}),
		entries: map[commit.Hash]*entry{}, used: map[string]*entry{}, rewinds: newRewinds(),
		secrets: map[commit.KeyName][]byte{},
		byKey:   map[string]*command{}, serverKey: commit.SenderRoot, retired: map[string]bool{},
	}
}

// history returns nil for a stream that is no realm.
func (w *world) history(id string) *history {
	if i := slices.Index(realmIDs[:len(w.realms)], id); i >= 0 {
		return w.realms[i]
	}
	return nil
}

// head is the end of the log. The caller holds mu.
func (h *history) head() commit.Mark {
	if len(h.log) == 0 {
		return commit.Mark{}
	}
	return h.log[len(h.log)-1].Mark()
}

// holds reports whether the log passes through a mark. The caller holds mu.
func (h *history) holds(mark commit.Mark) bool {
	return mark.Position == 0 || mark.Position <= int64(len(h.log)) && h.log[mark.Position-1].Hash == mark.Hash
}

// era numbers the time between two rewinds. The caller holds mu.
func (h *history) era() int { return len(h.abandoned) }

// logOf returns the log as it was at the end of an era. The caller holds mu.
func (h *history) logOf(era int) []*entry {
	if era < h.era() {
		return h.abandoned[era]
	}
	return h.log
}

// store is an append as a sound log does it.
func (h *history) store(after commit.Mark, records []commit.Record) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.holds(records[len(records)-1].Mark()) {
		return nil
	}
	if after != h.head() {
		return commands.ErrConflict
	}
	for _, record := range records {
		// An append that is sent again can bring back what a rewind took.
		if again := h.entries[record.Hash]; again != nil && again.name == "restore" {
			h.checkSecrets(again)
		} else if again == nil {
			if err := h.admit(record); err != nil {
				h.failf("commit %d cannot be read: %v", record.Position, err)
				return err
			}
		}
		e := h.entries[record.Hash]
		if earlier := h.used[e.key]; earlier != nil && e.key != "" {
			h.failf("key %s made commit %d, and now commit %d", e.key, earlier.Position, e.Position)
		}
		h.used[e.key] = e
		for _, key := range record.Keys {
			h.secrets[key.KeyName] = key.Secret
		}
		h.log = append(h.log, e)
		h.story.Write(e.Hash[:])
		h.trace("%s commit %d: %s %s at %s", h.id, e.Position, e.name, e.key, e.at)
	}
	close(h.grown)
	h.grown = make(chan struct{})
	return nil
}

// admit makes the entry of a commit that is new. The caller holds mu.
func (h *history) admit(record commit.Record) error {
	c, err := realm.Open(record)
	if err != nil {
		return err
	}
	if c.Key == "" && c.Sender != commit.SenderLedger && c.Position > 1 {
		h.failf("commit %d (%s) has no key", c.Position, c.Command)
	}
	e := &entry{Record: record, name: c.Command, key: c.Key, at: c.At}
	switch first := record.Events[0]; {
	case c.Command != "expire" || first.Type == "DuelRecommitted.v1" || first.Type == "FrozenPlayerQuit.v1":
	case first.Type == "LadderPrizePaid.v1" || first.Type == "RulesPublished.v1":
		e.own = c.Events[0]
	case first.Type == "ServerReset.v1":
		e.lost = gjson.GetBytes(first.Data, "server").Str
	default:
		e.ended = gjson.GetBytes(first.Data, "[duel,trade,match,session,freeze,ban].0").Str
	}
	if c.Command == "correct-player" || record.Events[0].Type == "DebtRepaid.v1" {
		e.correcting = c.Events
	}
	h.entries[record.Hash] = e
	h.checkSecrets(e)
	h.crowd.See(c)
	return nil
}

// consultModel takes the model through the log of each era. The caller holds mu.
func (h *history) consultModel() {
	for era := 0; era <= h.era() && h.failure == nil; era++ {
		if err := h.compare(era); err != nil {
			h.failure = fmt.Errorf("seed %d, realm %s, era %d, %w", h.seed, h.id, era, err)
		}
	}
}

// compare takes the model through the log's positions, with each command and its answer.
func (h *history) compare(era int) error {
	starting := map[int64][]reading{}
	for _, r := range h.readings {
		if r.era == era {
			starting[r.from] = append(starting[r.from], r)
		}
	}
	m := newModel(h.game.Rules)
	m.mayLag = h.sliceBytes() != 0
	var open []reading
	for _, e := range h.logOf(era) {
		switch {
		case e.lost != "":
			m.loseServer(e.lost, e.at)
		case e.own != nil:
			m.onTime(e.own, e.at)
		case e.key == "":
			m.expire(e.ended, e.at)
		case e.answer != nil:
			m.follow(h.byKey[e.key], e.answer)
		case !h.holds(e.Mark()):
			// The commit was lost before anyone was answered, so the model cannot go on.
			return nil
		default:
			m.require(false, "nobody was answered for key %s", e.key)
		}
		m.correct(e.correcting)
		open = slices.DeleteFunc(append(open, starting[e.Position]...), func(r reading) bool {
			want := m.view(r)
			m.require(r.view == want || e.Position < r.until,
				"a read of %s between positions %d and %d gave\n%+v, and the model has\n%+v", r.player, r.from, r.until, r.view, want)
			return r.view == want
		})
		if m.flaw != nil {
			return fmt.Errorf("at position %d: %w\nthe command there: %v", e.Position, m.flaw, h.byKey[e.key])
		}
	}
	return nil
}

// verify gives the log to the auditor, once the run is over.
func (h *history) verify(ctx context.Context) {
	if h.failure != nil {
		return
	}
	var export []byte
	for _, e := range h.log {
		export = append(e.AppendLine(export), '\n')
	}
	auditor := audit.New(audit.Options{})
	if _, err := auditor.Verify(ctx, bytes.NewReader(export)); err != nil {
		h.failf("verify of realm %s: %v", h.id, err)
	}
	h.must(auditor.Close())
}
