package sqlite

import (
	"path/filepath"
	"testing"

	"starledger/aggregates/kernel/commit"
	"starledger/commands"
	"starledger/infra/storetest/logtest"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openTestLog(t testing.TB, path string) *Log {
	t.Helper()
	log, err := OpenLog(path)
	must(t, err)
	t.Cleanup(func() { must(t, log.Close()) })
	return log
}

func TestLogContract(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log.db")
	logtest.Run(t, func(t *testing.T) commands.Log { return openTestLog(t, path) })
}

// The first release refuses a file of any format but 1, and reads each row as a line.
func TestTheFirstReleaseCanUseTheFileUntilItHasABlock(t *testing.T) {
	log := openTestLog(t, filepath.Join(t.TempDir(), "log.db"))
	var head commit.Mark
	for _, format := range []int{commit.FirstFormat, commit.SecondFormat} {
		records := logtest.RecordsOfFormat(format, head, 3)
		must(t, log.Append(t.Context(), "main", head, records))
		head = records[2].Mark()
		must(t, log.file.read(t.Context(), func(c *conn) error {
			got, err := first[string](c, `select user_version || ' ' || group_concat(typeof(line)) from pragma_user_version, "realm-main"`)
			if want := []string{"1 text,text,text", "2 text,text,text,blob"}[format-1]; got != want {
				t.Errorf("the file's format and rows are %q, want %q", got, want)
			}
			return err
		}))
	}
}
