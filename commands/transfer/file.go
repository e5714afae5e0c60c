package transfer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/checkpoint"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/export"
	"starledger/aggregates/realm"
	"starledger/commands"
)

// Import is one realm's export, on its way into a log.
type Import struct {
	// Name is the file's, for messages. File is read more than once.
	Name string
	File io.ReadSeeker
	// End, if set, is where the export must end.
	End *commit.Mark
	// Checkpoints are signed marks that the export must pass through.
	Checkpoints []checkpoint.Signed
	// Restore says that the export may lack the realm's last commits, which may
	// have revealed the secrets of draws that it shows as open.
	Restore bool
	// WithoutKeys lets a move go ahead although personal keys are missing, as a restore does.
	WithoutKeys bool
	// Progress is told of each commit, first as it is checked and then as it is stored.
	Progress func(stored bool, position int64)

	// Facts are those at the end of the export, once it has been checked.
	realm.Facts
	// Keyless counts the players whose personal keys are missing, by then.
	Keyless int
	first   commit.Hash
	// secrets are those of the personal keys at hand, and newKeys the keys to store with each position.
	secrets map[commit.KeyName][]byte
	newKeys map[int64][]commit.PersonalKey
	// closing is the commit that a restore appends.
	closing commit.Record
}

// each reads the file from its start, and checks the hashes and the chain.
func (im *Import) each(ctx context.Context, use func(commit.Record) (more bool, err error)) error {
	if _, err := im.File.Seek(0, io.SeekStart); err != nil {
		return err
	}
	for reader := export.NewReader(im.File); ctx.Err() == nil; {
		record, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if more, err := use(record); err != nil || !more {
			return err
		}
	}
	return errors.New("it was interrupted")
}

func (im *Import) fold(state *realm.State, record commit.Record) error {
	if record.Size() > commit.MaxBytes {
		return commit.Damaged(record.Position, "it is larger than any log takes")
	}
	c, err := realm.Open(record)
	if err == nil {
		err = im.tryKeys(c)
	}
	if err != nil {
		return err
	}
	return state.Apply(c)
}

// identify learns the realm from the first commit.
func (im *Import) identify() error {
	im.newKeys = map[int64][]commit.PersonalKey{}
	return im.each(context.Background(), func(record commit.Record) (bool, error) {
		var state realm.State
		if err := im.fold(&state, record); err != nil {
			return false, err
		}
		im.Facts, im.first = state.Facts, record.Hash
		return false, realm.CheckID(im.Realm)
	})
}

// check folds the whole export as a node will, since a log can take nothing back.
func (im *Import) check(ctx context.Context) error {
	signed, err := im.signedMarks()
	if err != nil {
		return err
	}
	var state realm.State
	err = im.each(ctx, func(record commit.Record) (bool, error) {
		im.Progress(false, record.Position)
		if hash, found := signed[record.Position]; found && hash != record.Hash {
			return false, fmt.Errorf("its commit %d is not the one that a checkpoint names", record.Position)
		}
		return true, im.fold(&state, record)
	})
	if err != nil {
		return err
	}
	if err := im.checkEnd(state.Mark); err != nil {
		return err
	}
	if err := im.settleKeys(&state); err != nil {
		return err
	}
	im.Facts = state.Facts
	header := commit.Header{
		Format:  state.Format,
		At:      state.At,
		Command: commands.RestoreCommand,
		Sender:  commit.SenderLedger,
		Rules:   state.Rulebook.Current().Version,
	}
	if !state.Test {
		header.At = max(state.At, calendar.At(time.Now()))
	}
	_, im.closing, err = commit.Seal(state.Mark, header, state.Restore(realm.Moment{Now: header.At}))
	if err != nil {
		return err
	}
	return im.fold(&state, im.closing)
}

// checkEnd refuses an export that ends before it should.
func (im *Import) checkEnd(end commit.Mark) error {
	if im.End != nil && end != *im.End {
		return fmt.Errorf("it ends at commit %d (hash %s), and should end at commit %d (hash %s)",
			end.Position, end.Hash, im.End.Position, im.End.Hash)
	}
	if covered := im.Covered(); covered > end.Position {
		return fmt.Errorf("it ends at commit %d, but a checkpoint shows that the realm reached commit %d; the export was cut, or is older",
			end.Position, covered)
	}
	return nil
}

// Covered returns the last position that a checkpoint vouches for, or 0.
func (im *Import) Covered() (position int64) {
	for _, signed := range im.Checkpoints {
		position = max(position, signed.Mark.Position)
	}
	return position
}

// signedMarks checks that the checkpoints are this realm's, and returns their hashes by position.
func (im *Import) signedMarks() (map[int64]commit.Hash, error) {
	hashes := map[int64]commit.Hash{}
	for _, signed := range im.Checkpoints {
		position := signed.Mark.Position
		if err := signed.Check(im.PublicKey); err != nil {
			return nil, fmt.Errorf("the checkpoint of commit %d is not from this realm: %w", position, err)
		}
		if other, seen := hashes[position]; seen && other != signed.Mark.Hash {
			return nil, fmt.Errorf("two checkpoints give commit %d different hashes", position)
		}
		hashes[position] = signed.Mark.Hash
	}
	return hashes, nil
}

// store appends what the log lacks of the export.
func (im *Import) store(ctx context.Context, store commands.Store) error {
	reached, closed, err := im.resumeAt(ctx, store)
	if err != nil {
		return err
	}
	var batch []commit.Record
	var last commit.Mark
	bytes := 0
	flush := func() error {
		err := store.AppendWithin(ctx, commands.ImportTimeout, im.Realm, reached, batch...)
		if errors.Is(err, commands.ErrConflict) {
			return errors.New("another process has written to the realm meanwhile")
		}
		reached = batch[len(batch)-1].Mark()
		batch, bytes = nil, 0
		return err
	}
	err = im.each(ctx, func(record commit.Record) (bool, error) {
		im.Progress(true, record.Position)
		last, record.Keys = record.Mark(), im.newKeys[record.Position]
		switch {
		case last.Position == reached.Position && last != reached:
			return false, fmt.Errorf("the log and %s differ at commit %d", im.Name, last.Position)
		case last.Position <= reached.Position:
			return last.Position < im.Mark.Position, nil
		case bytes+record.Size() > commit.MaxBytes:
			if err := flush(); err != nil {
				return false, err
			}
		}
		batch = append(batch, record)
		bytes += record.Size()
		return last.Position < im.Mark.Position, nil
	})
	if err == nil && last != im.Mark {
		err = fmt.Errorf("%s has changed since it was checked", im.Name)
	}
	if err == nil && len(batch) > 0 {
		err = flush()
	}
	if err != nil || !im.Restore || closed {
		return err
	}
	batch = []commit.Record{im.closing}
	return flush()
}

// resumeAt returns the last commit of the export that an earlier run stored, and
// whether it also stored the commit of a restore.
func (im *Import) resumeAt(ctx context.Context, store commands.Store) (reached commit.Mark, closed bool, err error) {
	head, err := store.Head(ctx, im.Realm)
	if err != nil {
		return head, false, err
	}
	if head.Position <= im.Mark.Position {
		return head, false, nil
	}
	records, err := store.Read(ctx, im.Realm, head.Position-1, 1)
	if err != nil {
		return head, false, err
	}
	for _, record := range records {
		if c, err := realm.Open(record); err == nil && c.Command == commands.RestoreCommand && c.Previous == im.Mark.Hash {
			return im.Mark, true, nil
		}
	}
	return head, false, fmt.Errorf("the log has %d commits of it, and %s only %d; use the export that the import began with",
		head.Position, im.Name, im.Mark.Position)
}
