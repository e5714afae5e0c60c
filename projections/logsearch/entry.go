package logsearch

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/personal"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/aggregates/realm"
	"starledger/projections"
)

// StoredLog is the log of one realm, as it is stored.
type StoredLog interface {
	// Records returns the commits after one position and up to another that is
	// durable, or as many of the first ones as it likes, but at least one.
	Records(ctx context.Context, after, until int64) ([]commit.Record, error)
	// Search is Records, but may leave out commits whose stored line lacks one of the
	// texts. It has looked at those up to reached, which is beyond after.
	Search(ctx context.Context, after, until int64, texts []string) (records []commit.Record, reached int64, err error)
	// Open decodes records, with the personal data that may be shown.
	Open(ctx context.Context, records []commit.Record) ([]*commit.Commit, error)
	// FindKey returns the position of the commit that used an idempotency key, or
	// 0 if none up to reached did.
	FindKey(ctx context.Context, key string) (position, reached int64, err error)
}

// LogEntry is a commit as staff read it.
type LogEntry struct {
	Position int64                `json:"position" doc:"The commit's number in the log, from 1."`
	At       calendar.Instant     `json:"at" doc:"When it was decided, by the realm's clock."`
	Command  string               `json:"command" doc:"A command's name, or one of the ledger's own, such as expire."`
	Sender   string               `json:"sender" doc:"The id of the key that sent the command, or root, or ledger."`
	Key      string               `json:"key,omitzero" doc:"The idempotency key. The ledger's own commits have none."`
	Rules    int                  `json:"rules" doc:"The rule-set version."`
	Players  []player.ID          `json:"players" doc:"The players whom its events name."`
	Servers  []presence.Server    `json:"servers,omitempty" doc:"The game servers that its events name."`
	Refusal  commit.Code          `json:"refusal,omitzero" doc:"The code, if the rules refused the command."`
	Reason   string               `json:"reason,omitzero" doc:"The sender's own words. Absent if its events have none."`
	Result   jsontext.Value       `json:"result,omitzero" doc:"The answer that the command got, less any API key."`
	Events   []commit.StoredEvent `json:"events" doc:"What happened, in order, as it is stored. Names, inventories and address hashes are in plain, or blank once erased."`
	Previous commit.Hash          `json:"previous" doc:"The hash of the commit before, or 64 zeros for the first."`
	Hash     commit.Hash          `json:"hash" doc:"SHA-256 of the commit's stored header and of its events' hashes."`
}

func entryOf(c *commit.Commit, record commit.Record) LogEntry {
	entry := LogEntry{
		Position: c.Position, At: c.At, Command: c.Command, Sender: c.Sender, Key: c.Key, Rules: c.Rules,
		Players: realm.PlayersOf(c.Events), Servers: realm.ServersOf(c.Events),
		Reason: reasonOf(record.Events), Result: c.Result, Events: slices.Clone(record.Events), Previous: c.Previous, Hash: c.Hash,
	}
	for i, event := range c.Events {
		if _, ok := event.(personal.Event); ok {
			entry.Events[i].Data = jsontext.Value(projections.ToJSON(event))
		}
	}
	if refusal := c.Refusal(); refusal != nil {
		entry.Refusal = refusal.Code
	}
	return entry
}

// EntryAt returns one commit of a log that ends at head.
func EntryAt(ctx context.Context, log StoredLog, head, position int64) (LogEntry, error) {
	if position > head {
		return LogEntry{}, projections.NotFound("unknown_position", "there is no commit %d; the log ends at %d", position, head)
	}
	records, err := log.Records(ctx, position-1, position)
	if err != nil {
		return LogEntry{}, asUnavailable(err)
	}
	commits, err := log.Open(ctx, records[:1])
	if err != nil {
		return LogEntry{}, asUnavailable(err)
	}
	return entryOf(commits[0], records[0]), nil
}

// asUnavailable keeps the words of a log's failure, which name the store or the
// damaged commit, for the caller.
func asUnavailable(err error) error { return &projections.UnavailableError{Cause: err} }
