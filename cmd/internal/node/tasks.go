package node

import (
	"context"
	"sync"
)

// tasks are goroutines that are stopped together. A realm may still be opened meanwhile.
type tasks struct {
	ctx  context.Context
	stop context.CancelFunc
	// mu keeps a task from starting once close waits.
	mu      sync.Mutex
	running sync.WaitGroup
}

func newTasks() *tasks {
	ctx, stop := context.WithCancel(context.Background())
	return &tasks{ctx: ctx, stop: stop}
}

func (t *tasks) run(task func(context.Context)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ctx.Err() == nil {
		t.running.Go(func() { task(t.ctx) })
	}
}

func (t *tasks) close() error {
	t.mu.Lock()
	t.stop()
	t.mu.Unlock()
	t.running.Wait()
	return nil
}
