package processes

import (
	"flag"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"testing"

	"starledger/cmd/e2e/ledgertest"
	"starledger/cmd/internal/bench"
)

var benchBeside = flag.String("beside", "", "the absolute path of another starledger binary, for the speed benchmark to compare with")

// using returns a shell in which starledger is another binary.
func (s shell) using(binary string) shell {
	s.adjust = func(cmd *exec.Cmd) { cmd.Path = binary }
	return s
}

// contender is a server, and a shell whose `starledger bench` is this build's.
type contender struct {
	server *process
	driver shell
}

func newContender(b *testing.B, s shell, stores ledgertest.Stores) contender {
	log, views := stores.URLs(b)
	server := s.serve("--log", log, "--views", views)
	driver := newShell(b).at(server)
	driver.bench("--rules", *benchRules, "--players", duellists, "--count", "1", "player")
	return contender{server: server, driver: driver}
}

// run returns a work's result, and the server's processor seconds for each operation.
func (c contender) run(work string) (bench.Result, float64) {
	args := []string{work}
	if work == "duels" {
		args = append(args, "--players", duellists)
	}
	before := c.processorSeconds()
	result := c.driver.bench(args...)[0]
	return result, (c.processorSeconds() - before) / float64(result.Count)
}

func (c contender) processorSeconds() float64 {
	metrics := c.server.Get("/metrics").OK().Body
	seconds, err := strconv.ParseFloat(captures(`(?m)^process_cpu_seconds_total (.*)`, metrics)[0], 64)
	must(c.server.T, err)
	return seconds
}

// measureBeside has this build and another take turns at each work, under the same
// driver. Which goes first alternates, so that neither always inherits the other's
// unfinished writes. x-beside is this build's rate over the other's in the same round,
// and cpu-x-beside the same for the server's processor time for an operation.
func measureBeside(b *testing.B, stores ledgertest.Stores) rounds {
	contenders := []contender{newContender(b, newShell(b), stores), newContender(b, newShell(b).using(*benchBeside), stores)}
	const this, other = 0, 1
	order := []int{this, other}
	for _, c := range contenders {
		// This registers the smaller set of players, which must not count as a work's time.
		c.driver.bench("--count", fmt.Sprint(benchPlayers), "batches")
	}
	measured := rounds{}
	for range *benchRounds {
		for _, work := range []string{"transfers", "batches", "duels", "joins"} {
			var results [2]bench.Result
			var seconds [2]float64
			for _, i := range order {
				results[i], seconds[i] = contenders[i].run(work)
			}
			measured.add(work, figures{
				"per-second":   results[this].PerSecond,
				"x-beside":     results[this].PerSecond / results[other].PerSecond,
				"cpu-x-beside": seconds[this] / seconds[other],
				"no-loot":      float64(results[this].NoLoot + results[other].NoLoot),
			})
		}
		slices.Reverse(order)
	}
	return measured
}
