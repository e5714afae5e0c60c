package postgres

import (
	"sync"
	"testing"

	"starledger/commands"
	"starledger/infra/storetest/logtest"
	"starledger/infra/storetest/pgtest"
	"starledger/infra/storetest/viewtest"
	"starledger/projections"
)

func TestPgBouncerInSessionMode(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	url := server.Pooled(t, server.NewDatabase(t), "session")
	t.Run("log", func(t *testing.T) {
		logtest.Run(t, func(t *testing.T) commands.Log { return openTestLog(t, url) })
	})
	t.Run("views", func(t *testing.T) {
		viewtest.Run(t, func(t *testing.T) projections.Store { return openTestViews(t, url) })
	})

	// These need the backend's own process id, which is not the one that PgBouncer announces.
	var running sync.WaitGroup
	for name, run := range map[string]func(*testing.T, string){
		"an append stalls before its commit": stalledAppend(cutBeforeSync(appendMarker)),
		"a busy write is left alone":         busyWrite,
	} {
		running.Go(func() { t.Run(name, func(t *testing.T) { run(t, url) }) })
	}
	running.Wait()
}

func TestPgBouncerInTransactionModeIsRefused(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	url := server.Pooled(t, server.NewDatabase(t), "transaction")
	// One connection alone cannot tell, and a node always has several.
	_, err := openTestLog(t, url).Realms(t.Context())
	must(t, err)
	_, err = openTestLog(t, url).Realms(t.Context())
	mentions(t, err, "pool_mode = session")
}
