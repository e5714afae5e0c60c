package projections

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

// slowTx notes its calls as they end. A Put takes a second, and fails or panics for a table of that name.
type slowTx struct {
	Tx
	calls []string
}

var errPut = errors.New("the Put failed")

func (tx *slowTx) Put(_ context.Context, table *Table, _ []any) error {
	time.Sleep(time.Second)
	tx.calls = append(tx.calls, table.Name)
	switch table.Name {
	case "fails":
		return errPut
	case "panics":
		panic("in a Put")
	}
	return nil
}

func (tx *slowTx) Exec(_ context.Context, statement string, _ ...any) error {
	tx.calls = append(tx.calls, statement)
	return nil
}

func TestLargePutsGoOnBehindInOrderAndTheirFailureEndsTheRest(t *testing.T) {
	for second, want := range map[string]struct {
		calls []string
		ended func(error) bool
	}{
		"works":  {[]string{"first", "works", "third", "exec"}, func(err error) bool { return err == nil }},
		"fails":  {[]string{"first", "fails"}, func(err error) bool { return errors.Is(err, errPut) }},
		"panics": {[]string{"first", "panics"}, isPanic},
	} {
		synctest.Test(t, func(t *testing.T) {
			tx, began := &slowTx{}, time.Now()
			behind := &writeBehind{tx: tx}
			for _, name := range []string{"first", second, "third"} {
				if err := behind.Put(t.Context(), NewTable(name, "n bigint", ""), make([]any, minRowsBehind)); err != nil {
					t.Fatal(err)
				}
			}
			if waited := time.Since(began); waited > 0 {
				t.Errorf("the fold waited %s for its Puts", waited)
			}
			if err := behind.Exec(t.Context(), "exec"); !want.ended(err) || !slices.Equal(tx.calls, want.calls) {
				t.Errorf("with a Put that %s, the calls were %v and gave %v", second, tx.calls, err)
			}
		})
	}
}
