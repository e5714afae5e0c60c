package projections

import (
	"context"
	"slices"
	"time"
)

// patrol finds what no request would bring to light: a store that is away, or that has lost
// its last writes. Such a fault strikes every realm, so they take turns to look, one each
// second. Unless that one finds its views as it left them, all of them look.
func (v *Views) patrol(ctx context.Context) {
	ticker := time.NewTicker(checkEvery)
	defer ticker.Stop()
	var last *Projector
	for turn := 0; ; turn++ {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
		// One that has a fault keeps trying by itself.
		sound := slices.DeleteFunc(v.inOrder(), func(p *Projector) bool { return p.Failure() != nil })
		if last != nil && last.inDoubt.Load() {
			for _, p := range sound {
				p.wake()
			}
		}
		last = nil
		// One that is behind is about to use the store anyway, and may take long over it.
		if len(sound) > 0 && sound[turn%len(sound)].Lag() == 0 {
			last = sound[turn%len(sound)]
			last.inDoubt.Store(true)
			last.wake()
		}
	}
}

// inOrder returns the projectors in the order in which they were added.
func (v *Views) inOrder() []*Projector {
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.Clone(v.added)
}
