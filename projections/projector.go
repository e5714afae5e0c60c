package projections

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"starledger/aggregates/kernel/commit"
)

const (
	// gatherFor is how long commits pile up while no reader asks for them. Batches make
	// the views cheap, but a long one keeps a processor from the commands for long.
	gatherFor = 100 * time.Millisecond
	// restPerWork makes that longer, up to checkEvery, while the views have much to do.
	// A larger batch writes once the rows and pages that small ones would each write.
	restPerWork = 10
	// failurePause is the time between attempts on a store that is away.
	failurePause = 250 * time.Millisecond
	// panicPause is the time between attempts after a panic, which is likely to repeat.
	panicPause = 10 * time.Second
	// checkEvery is how often some idle projector looks at the store. A node that
	// is not the writer leaves the work to the one that is for that long.
	checkEvery = time.Second
	// maxBatchCommits bounds the memory and time of one transaction.
	maxBatchCommits = 16_384
	// batchFor is how long a transaction should take. Some commits need statements
	// of their own, and a full batch of those could outlast writeTimeout every time.
	batchFor        = 2 * time.Second
	minBatchCommits = 64
	// MaxLag is how many commits the views may be behind before commands wait.
	MaxLag = 3 * maxBatchCommits
	// MaxWait is the longest that a read or a command waits for the views.
	MaxWait = 5 * time.Second
	// writeTimeout is the longest that one transaction may take.
	writeTimeout = 30 * time.Second
	// longWriteTimeout is the same for one that goes through whole tables, as a migration does.
	longWriteTimeout = time.Hour
)

// Projector keeps the views of one realm, and answers reads from them.
type Projector struct {
	source Source
	db     Database
	store  string
	logger *slog.Logger
	views  []View
	schema schema
	// memory has what the views keep between transactions, by type.
	memory sync.Map

	status atomic.Pointer[status]
	wanted chan struct{}
	// inDoubt is set by the patrol, and cleared when the views are found as they were left.
	inDoubt atomic.Bool
	// rebuild is the latest rebuild on this node, or nil.
	rebuild atomic.Pointer[Rebuild]
	// pace is nil unless that rebuild is holding commands back.
	pace atomic.Pointer[pace]
	// writeTimeout is longer for a rebuild, whose transactions keep nobody waiting.
	writeTimeout time.Duration

	// These belong to the projector's goroutine. While migrated is true, known
	// is what the store last showed.
	migrated bool
	known    Progress
	// batchCommits is the most commits that the next transaction takes.
	batchCommits int
	// deferUntil is the position before which a rebuild's batches may defer rows.
	deferUntil int64
}

// status is what the projector last found.
type status struct {
	// position is -1 until the views are known to match the log.
	position int64
	fault    *UnavailableError
	// replaced is closed when there is a newer status.
	replaced chan struct{}
}

func newProjector(source Source, db Database, views []View, store string, logger *slog.Logger) *Projector {
	p := &Projector{
		source: source, db: db, store: store, logger: logger, views: views, schema: schemaOf(views),
		wanted: make(chan struct{}, 1), batchCommits: maxBatchCommits, writeTimeout: writeTimeout,
	}
	p.status.Store(&status{position: -1, replaced: make(chan struct{})})
	return p
}

func (p *Projector) publish(position int64, fault *UnavailableError) {
	close(p.status.Swap(&status{position: position, fault: fault, replaced: make(chan struct{})}).replaced)
}

// errSource marks a failure of the log, which the realm reports by itself.
var errSource = errors.New("the log cannot be read")

func (p *Projector) run(ctx context.Context) {
	for ctx.Err() == nil {
		changed, began := p.source.Changed(), time.Now()
		err := recovered(func() error { return p.catchUp(ctx) })
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			p.fail(err)
			pauseAfter(ctx, err)
			continue
		}
		p.rest(ctx, changed, restPerWork*time.Since(began))
	}
}

// pauseAfter ignores readers. They are failing at once, so their calls must not set the pace.
func pauseAfter(ctx context.Context, err error) {
	pause := failurePause
	if isPanic(err) {
		pause = panicPause
	}
	select {
	case <-ctx.Done():
	case <-time.After(pause):
	}
}

// wake ends the projector's rest.
func (p *Projector) wake() {
	select {
	case p.wanted <- struct{}{}:
	default:
	}
}

// rest returns when the projector is woken, or some time after its source has changed: once
// enough has gathered, or the writer's node has had its time.
func (p *Projector) rest(ctx context.Context, changed <-chan struct{}, enough time.Duration) {
	if p.source.Position() == p.known.Mark.Position {
		select {
		case <-changed:
		case <-p.wanted:
			return
		case <-ctx.Done():
			return
		}
	}
	for rested := gatherFor; rested <= checkEvery; rested += gatherFor {
		select {
		case <-p.wanted:
			return
		case <-ctx.Done():
			return
		case <-time.After(gatherFor):
			lag := p.source.Position() - p.known.Mark.Position
			if p.source.Writing() && lag != 0 && (rested >= enough || lag >= maxBatchCommits) {
				return
			}
		}
	}
}

func (p *Projector) away(err error) *UnavailableError {
	return &UnavailableError{fmt.Errorf("the views (%s) are unavailable: %w", p.store, err)}
}

func (p *Projector) fail(err error) {
	p.migrated = false
	old := p.status.Load()
	fault := p.away(err)
	if errors.Is(err, errSource) {
		fault = &UnavailableError{err}
	}
	if old.fault == nil || isPanic(err) && !isPanic(old.fault) {
		p.logger.With("store", p.store).
			Error("the views cannot be kept; commands and reads answer 503 until they can", causeOf(err)...)
	}
	p.publish(old.position, fault)
}

// catchUp applies at least what the log had when it was called.
func (p *Projector) catchUp(ctx context.Context) error {
	target := p.source.Position()
	if err := p.look(ctx, target); err != nil {
		return err
	}
	for {
		commits, err := p.source.Since(ctx, p.known.Mark, p.batchCommits)
		if errors.Is(err, commit.ErrDiverged) {
			p.logger.Warn("the views are from another log, or the log was restored; rebuilding them",
				"reached", p.known.Mark.Position)
			p.publish(-1, nil)
			if err := p.discard(ctx); err != nil {
				return err
			}
			continue
		}
		if err != nil {
			return fmt.Errorf("%w: %w", errSource, err)
		}
		if len(commits) > 0 {
			if err := p.writeBatch(ctx, p.db, commits); err != nil {
				return err
			}
		}
		if p.status.Load().fault != nil {
			p.logger.Info("the views are back", "store", p.store)
		}
		p.publish(p.known.Mark.Position, nil)
		if len(commits) == 0 || p.known.Mark.Position >= target && p.Lag() < maxBatchCommits {
			return nil
		}
	}
}

// look learns what the store holds, unless a write is about to show that. Another
// node may have moved the views on, and a crash of the store may have set them back.
func (p *Projector) look(ctx context.Context, target int64) error {
	if !p.migrated {
		err := p.write(ctx, p.db, p.schema.open)
		if err == nil && p.known.version < len(p.schema) {
			p.logger.Info("migrating the views", "from", p.known.version, "to", len(p.schema))
			err = p.writeWithin(ctx, longWriteTimeout, p.db, p.schema.migrate)
		}
		p.migrated = err == nil
		return err
	}
	if target > p.known.Mark.Position && p.source.Writing() {
		p.inDoubt.Store(false)
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, MaxWait)
	defer cancel()
	return p.db.Read(ctx, func(q Querier) error {
		found, err := readProgress(ctx, q)
		if err != nil {
			return err
		}
		if found.Mark.Position >= p.known.Mark.Position {
			p.inDoubt.Store(false)
		}
		return p.adopt(found)
	})
}

// adopt takes what the store shows as known.
func (p *Projector) adopt(found Progress) error {
	p.known = found
	return p.schema.check(found)
}
