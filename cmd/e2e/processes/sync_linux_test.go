package processes

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"starledger/cmd/e2e/ledgertest"
)

var (
	// A call that another thread's interrupts takes two lines: one that is
	// "unfinished", and one where it is "resumed".
	tracedCall     = regexp.MustCompile(`^(\d+) +(?:(\w+)\(\d+<([^>]*)>|<\.\.\. (\w+) resumed>)`)
	tracedPosition = regexp.MustCompile(`\\"position\\":(\d+),`)
)

// partDigits is a quarter of a hash, since the end of a page may cut a whole one in two.
const partDigits = 16

// hashParts has each commit's position by the parts of its hash, which is all that shows of it once it is compressed.
type hashParts map[string]string

func hashPartsOf(t *testing.T, export string) hashParts {
	lines, err := os.ReadFile(export)
	must(t, err)
	parts := hashParts{}
	for line := range strings.Lines(string(lines)) {
		for part := range slices.Chunk([]byte(gjson.Get(line, "hash").Str), partDigits) {
			parts[string(part)] = gjson.Get(line, "header.position").Raw
		}
	}
	return parts
}

func (h hashParts) positionsIn(hex string) (positions []string) {
	for end := partDigits; end <= len(hex); end++ {
		if position, found := h[hex[end-partDigits:end]]; found {
			positions = append(positions, position)
		}
	}
	return positions
}

// The system calls of a server under load must show, for every answer, a write of
// its commit to the log, then a whole sync of that file, and only then the answer.
func TestTheEmbeddedLogSyncsBeforeItAnswers(t *testing.T) {
	strace, err := exec.LookPath("strace")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("skipped: strace is not installed")
	}
	must(t, err)
	if refusal, err := exec.Command(strace, "-o", os.DevNull, "true").CombinedOutput(); err != nil {
		t.Skipf("skipped: this system lets no process be traced: %s", refusal)
	}
	s := newShell(t)
	file := filepath.Join(s.dir, "trace")
	traced := s
	traced.adjust = func(cmd *exec.Cmd) {
		// With -D the server stays this process's child, and strace ends with it.
		cmd.Path, cmd.Args = strace, append([]string{strace, "-D", "-f", "-y", "-x", "-s", "65536", "-e",
			"trace=pwrite64,fsync,fdatasync,write", "-o", file}, cmd.Args...)
	}
	p := traced.serve("--rules", ledgertest.SmallGame().Dir(t))
	load := startLoad(t, p.Caller)
	load.progress()
	load.stop()
	p.kill() // It returns once strace has closed the server's output too.
	trace, err := os.ReadFile(file)
	must(t, err)

	s.ok("backup", "backup")
	hashes := hashPartsOf(t, filepath.Join(s.dir, "backup", "realm-main.jsonl"))

	var written []string
	syncing, durable := map[string][]string{}, map[string]bool{}
	answers, syncs := 0, 0
	for line := range strings.Lines(string(trace)) {
		parts := tracedCall.FindStringSubmatch(line)
		if parts == nil {
			continue
		}
		thread, call, ofLog := parts[1], parts[2]+parts[4], strings.HasSuffix(parts[3], "/log.db-wal")
		switch positions := tracedPosition.FindAllStringSubmatch(line, -1); {
		case call == "pwrite64" && ofLog:
			written = append(written, hashes.positionsIn(strings.ReplaceAll(line, `\x`, ""))...)
		case strings.HasSuffix(call, "sync"):
			if ofLog {
				syncing[thread], written, syncs = written, nil, syncs+1
			}
			if strings.HasSuffix(line, "= 0\n") {
				for _, position := range syncing[thread] {
					durable[position] = true
				}
			}
			if !strings.Contains(line, "<unfinished") {
				delete(syncing, thread)
			}
		case call == "write" && strings.Contains(line, `"HTTP/1.1 `) && len(positions) > 0:
			answers++
			if !durable[positions[0][1]] {
				t.Fatalf("commit %s was answered before it was synced: %.500s", positions[0][1], line)
			}
		}
	}
	if answers < len(load.history) {
		t.Errorf("the trace has %d answers, and the clients got %d", answers, len(load.history))
	}
	t.Logf("%d answers, each after the sync of its commit; %d syncs", answers, syncs)
}
