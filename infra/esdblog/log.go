// Package esdblog owns the log in EventStoreDB or KurrentDB: how commits are
// laid out as events, how positions map to revisions, and the supervision of
// the v4 client.
//
// A realm is the stream "realm-<id>". Each event of a commit is one JSON event,
// whose metadata says which commit it belongs to. The stream "starledger-realms"
// lists the realms, and "starledger-keys-<realm>.<player>" has a player's personal
// keys. The server must be version 23.10 or later, since earlier
// ones can store part of an append.
package esdblog

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"starledger/aggregates/kernel/commit"
	"starledger/commands"
)

// Log is a commands.Log in EventStoreDB.
type Log struct {
	name   string
	logger *slog.Logger
	pool   *pool
	// warnings are about settings in the URL that have no effect.
	warnings []string
	// prefix starts the name of every stream. It is empty but in tests, which it
	// keeps apart from a ledger on the same server.
	prefix string

	// ends maps commits to the revision after their last event. An entry is only
	// a hint, to be checked against the stream: the store may have been restored.
	ends *cache[commitKey, uint64]
	// tips holds where each realm's last append through this log ended.
	tips *cache[string, tip]
	// starts holds when each stream was last seen to have its first event.
	starts *cache[string, sighting]
	// started holds the realms that the registry is known to mark as started.
	started *cache[string, struct{}]
}

var _ commands.Log = (*Log)(nil)

// Open checks a connection string and returns its log, which connects when it
// is first used. The schemes are esdb, kurrentdb, and each with +discover. A
// nil logger discards warnings.
func Open(url string, logger *slog.Logger) (*Log, error) {
	if logger == nil {
		logger = slog.New(slog.DiscardHandler)
	}
	address, err := parseAddress(url)
	if err != nil {
		return nil, fmt.Errorf("the EventStoreDB URL is not valid: %w", err)
	}
	logger = logger.With("store", address.name)
	for _, warning := range address.warnings {
		logger.Warn(warning)
	}
	// Whatever matters in the client's own log also comes back as an error.
	address.config.Logger = func(_, format string, args ...any) {
		if logger.Enabled(context.Background(), slog.LevelDebug) {
			logger.Debug("EventStoreDB client: " + fmt.Sprintf(format, args...))
		}
	}
	return &Log{
		name:     address.name,
		logger:   logger,
		pool:     newPool(address.config),
		warnings: address.warnings,
		ends:     newCache[commitKey, uint64](rememberedCommits),
		tips:     newCache[string, tip](rememberedRealms),
		starts:   newCache[string, sighting](rememberedRealms),
		started:  newCache[string, struct{}](rememberedRealms),
	}, nil
}

// String names the store by its hosts, without credentials or settings.
func (l *Log) String() string { return l.name }

// Close ends all calls and connections. It may be called more than once.
func (l *Log) Close() error {
	l.pool.close()
	return nil
}

// do runs work on a connection to the leader, perhaps more than once.
func (l *Log) do(ctx context.Context, verb, stream string, work func(context.Context, *connection) error) error {
	return l.describe(l.pool.do(ctx, work), verb, stream)
}

// describe adds what was being done to a fault, and how to mend one that lasts.
func (l *Log) describe(err error, verb, stream string) error {
	if err == nil || isFinal(err) {
		return err
	}
	if advice := advise(err); advice != "" {
		return fmt.Errorf("%s %s in %s: %s: %w", verb, stream, l.name, advice, plainError{err})
	}
	return fmt.Errorf("%s %s in %s: %w", verb, stream, l.name, plainError{err})
}

// isFinal says whether err is an answer about history, which trying again will not change.
func isFinal(err error) bool {
	_, damaged := errors.AsType[*commit.DamageError](err)
	return damaged || errors.Is(err, commands.ErrConflict)
}
