// Package claims makes the checks that need all of history: that a key was never
// used before, or that a void quotes its duel as it ended.
//
// The replay notes each as a claim about a subject. Claims go to a temporary file
// in sorted runs, and are compared when the runs are merged, so that memory does
// not follow the log's length.
package claims

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/maphash"
	"os"
	"slices"

	"starledger/aggregates/kernel/commit"
)

const (
	claimBytes = 32
	// claimsPerRun take 8 MB.
	claimsPerRun = 1 << 18
)

// seeds are those of all hashes. A forger cannot know them.
var seeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

// Kind is what a claim says of its subject.
type Kind uint8

// The kinds of claim. Each has its own subjects, but for the last two.
const (
	UsesKey Kind = iota
	UsesID
	UsesSecret
	UsesRef
	// Ends says that the subject finished with some outcome, and Voids that it
	// is voided as having had some outcome.
	Ends
	Voids
	kindBits = 3
)

type claim struct {
	// subject is a hash.
	subject [2]uint64
	// order is the position, followed by the kind.
	order   uint64
	outcome Outcome
}

// Outcome is a hash of how something that can be voided finished.
type Outcome uint64

// OutcomeOf hashes a value, which must hold no pointer.
func OutcomeOf[O comparable](value O) Outcome { return Outcome(maphash.Comparable(seeds[0], value)) }

func (c claim) position() int64 { return int64(c.order >> kindBits) }
func (c claim) kind() Kind      { return Kind(c.order & (1<<kindBits - 1)) }

func compareClaims(a, b claim) int {
	if a.subject[0] != b.subject[0] {
		return cmp.Compare(a.subject[0], b.subject[0])
	}
	return cmp.Or(cmp.Compare(a.subject[1], b.subject[1]), cmp.Compare(a.order, b.order))
}

// after says what is wrong with a claim, given the one before it on its subject.
func (c claim) after(before *claim) string {
	switch kind := c.kind(); {
	case kind == Voids && before == nil:
		return "it voids something that never finished"
	case before == nil:
		return ""
	case kind == UsesKey:
		return fmt.Sprintf("its idempotency key was already used at position %d", before.position())
	case kind == UsesSecret:
		return fmt.Sprintf("its draw has the same secret as the one at position %d", before.position())
	case kind == UsesRef:
		return fmt.Sprintf("its ref already paid at position %d", before.position())
	case kind < Voids:
		return fmt.Sprintf("it uses an id that was already used at position %d", before.position())
	case before.kind() == Voids:
		return fmt.Sprintf("it voids what was already voided at position %d", before.position())
	case before.outcome != c.outcome:
		return fmt.Sprintf("its void does not match what happened at position %d", before.position())
	}
	return ""
}

// Set holds the claims of one log.
type Set struct {
	// PerRun is how many claims are kept in memory. It cannot change after the first.
	PerRun int
	latest []claim
	file   *os.File
	runs   int
	// Err is why claims could not be kept.
	Err error
}

// New returns an empty set.
func New() *Set { return &Set{PerRun: claimsPerRun} }

// Add notes a claim of the commit at a position. Only Ends and Voids have an outcome.
func (s *Set) Add(kind Kind, subject string, position int64, how Outcome) {
	hashes := [2]uint64{maphash.String(seeds[0], subject), maphash.String(seeds[1], subject) + uint64(min(kind, Ends))}
	s.latest = append(s.latest, claim{subject: hashes, order: uint64(position)<<kindBits | uint64(kind), outcome: how})
	if len(s.latest) == s.PerRun {
		if err := s.spill(); err != nil {
			s.Err = fmt.Errorf("write a temporary file (TMPDIR chooses where): %w", err)
		}
		s.latest = s.latest[:0]
	}
}

func (s *Set) spill() (err error) {
	if s.file == nil {
		s.file, err = Temporary()
		if err != nil {
			return err
		}
	}
	slices.SortFunc(s.latest, compareClaims)
	w := bufio.NewWriterSize(s.file, 256<<10)
	for _, c := range s.latest {
		encoded := w.AvailableBuffer()
		for _, word := range [...]uint64{c.subject[0], c.subject[1], c.order, uint64(c.outcome)} {
			encoded = binary.LittleEndian.AppendUint64(encoded, word)
		}
		_, _ = w.Write(encoded) // Flush repeats a write's error.
	}
	s.runs++
	return w.Flush()
}

// Close removes the temporary file.
func (s *Set) Close() error { return CloseTemporary(s.file) }

// Temporary creates a file for one audit.
func Temporary() (*os.File, error) {
	file, err := os.CreateTemp("", "starledger-verify-")
	if err == nil {
		_ = os.Remove(file.Name()) // Where an open file cannot be removed, CloseTemporary does it.
	}
	return file, err
}

// CloseTemporary removes a file that Temporary made. The file may be nil.
func CloseTemporary(file *os.File) error {
	if file == nil {
		return nil
	}
	err := file.Close()
	if removeErr := os.Remove(file.Name()); !errors.Is(removeErr, os.ErrNotExist) {
		err = errors.Join(err, removeErr)
	}
	return err
}

// FirstFault returns the earliest claim that does not hold, or nil.
func (s *Set) FirstFault(ctx context.Context) (first *commit.DamageError, err error) {
	var last claim
	err = s.merge(ctx, func(c claim) {
		var before *claim
		if last.subject == c.subject {
			before = &last
		}
		if cause := c.after(before); cause != "" && (first == nil || c.position() < first.Position) {
			first = &commit.DamageError{Position: c.position(), Cause: cause}
		}
		last = c
	})
	return first, err
}
