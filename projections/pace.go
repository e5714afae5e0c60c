package projections

import (
	"context"
	"time"
)

// maxPaceWait is the longest that a command waits for a rebuild. It is then let through.
const maxPaceWait = 2 * time.Second

// pace is how far the log may grow before commands wait for a rebuild's next batch.
type pace struct {
	head int64
	// replaced is closed when there is another pace, or none.
	replaced chan struct{}
}

// setPace takes nil to let commands run freely.
func (p *Projector) setPace(next *pace) {
	if old := p.pace.Swap(next); old != nil {
		close(old.replaced)
	}
}

// keepPace returns once the log is within the pace, if there is one.
func (p *Projector) keepPace(ctx context.Context) {
	if p.pace.Load() == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, maxPaceWait)
	defer cancel()
	for allowed := p.pace.Load(); allowed != nil && p.source.Position() > allowed.head; allowed = p.pace.Load() {
		select {
		case <-allowed.replaced:
		case <-ctx.Done():
			return
		}
	}
}
