package api

import (
	"context"
	"time"

	"starledger/projections"
	"starledger/projections/keys"
)

const (
	saveUsesEvery = time.Minute
	// lastSaveWithin bounds what views that are away can add to a shutdown.
	lastSaveWithin = time.Second
)

// SaveKeyUses writes the keys' last uses to the views from time to time, and once more when ctx ends.
func (s *Server) SaveKeyUses(ctx context.Context) {
	for {
		select {
		case <-time.After(saveUsesEvery):
			s.saveKeyUses(ctx, saveUsesEvery)
		case <-ctx.Done():
			s.saveKeyUses(context.WithoutCancel(ctx), lastSaveWithin)
			return
		}
	}
}

func (s *Server) saveKeyUses(ctx context.Context, within time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, within)
	defer cancel()
	s.Views.Each(func(realm *projections.Projector) {
		if err := keys.SaveUses(ctx, realm); err != nil {
			// The projector reports views that are away, and the uses wait for the next time.
			s.Logger.Debug("the keys' last uses were not saved", "error", err)
		}
	})
}
