// Package tuning fits the Go runtime to a node or to a load driver. What the operator
// has set with GOMAXPROCS or GOGC stays as it is.
package tuning

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// No one value of GOGC suits every heap, and GOMEMLIMIT needs a size that only the
// operator knows. With the default of 100, a realm of 10,000 players took 6% more
// processor time for a transfer and 11% more for one in a batch. A value high enough
// for that realm would multiply the memory of a large one. So garbage may grow to
// leastGarbage, within these percentages of the live heap.
const (
	leastGarbage = 192 << 20
	minGCPercent = 50
	maxGCPercent = 400
	paceInterval = 100 * time.Millisecond
)

// spareThreads are for the writer and the views. Without them, a writer that is back
// from a sync waits until a request or the collector has used up its time slice.
const spareThreads = 2

// ForNode tunes the process for serving, until ctx ends.
func ForNode(ctx context.Context) {
	tune(ctx, runtime.GOMAXPROCS(0)+spareThreads)
	go releaseWhenQuiet(ctx)
}

// ForDriver tunes the process for driving load, until ctx ends. The server may share
// the machine, and idle threads cost processor time too.
func ForDriver(ctx context.Context) { tune(ctx, max(1, runtime.GOMAXPROCS(0)/2)) }

func tune(ctx context.Context, threads int) {
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(threads)
	}
	if os.Getenv("GOGC") == "" {
		go paceCollector(ctx)
	}
}

// paceCollector keeps GOGC suited to the live heap until ctx ends.
func paceCollector(ctx context.Context) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for percent := 0; ctx.Err() == nil; time.Sleep(paceInterval) {
		metrics.Read(live)
		next := int(min(max(100*leastGarbage/max(live[0].Value.Uint64(), 1), minGCPercent), maxGCPercent))
		// Setting it stops the world, so changes of less than a tenth are left out.
		if 10*max(next-percent, percent-next) > percent {
			percent = next
			debug.SetGCPercent(percent)
		}
	}
}

// A node that allocates less than quietBytes in quietFor has next to no requests.
const (
	quietFor   = 10 * time.Second
	quietBytes = 16 << 20
)

// releaseWhenQuiet gives the system back the room for garbage that a busy spell has left,
// once after each. The runtime would keep it for as long as the heap may grow that far.
func releaseWhenQuiet(ctx context.Context) {
	allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	var before uint64
	for wasBusy := true; ctx.Err() == nil; {
		time.Sleep(quietFor)
		metrics.Read(allocated)
		busy := allocated[0].Value.Uint64()-before >= quietBytes
		if wasBusy && !busy {
			debug.FreeOSMemory()
		}
		wasBusy, before = busy, allocated[0].Value.Uint64()
	}
}
