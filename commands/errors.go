package commands

import (
	"context"
	"errors"
	"fmt"

	"starledger/aggregates/realm"
)

// The ways in which a command fails without being recorded.
var (
	// ErrKeyReused says that an idempotency key belongs to a different request.
	ErrKeyReused = errors.New("the idempotency key was already used for a different request")
	// ErrRevoked says that the sender's key is no longer in force.
	ErrRevoked = errors.New("the API key has been revoked, or has expired")
	// ErrOverloaded says that the realm's queue is full.
	ErrOverloaded = errors.New("too many commands are waiting in this realm")
	// ErrTooLarge says that a command's commit would not fit in one append.
	ErrTooLarge = errors.New("the command's events do not fit in one commit")
	// ErrStillReading says that a request has read only part of the history that it needs.
	ErrStillReading = errors.New("the ledger is still reading its history; send the same request again")
)

// The errors about realms.
var (
	ErrUnknownRealm  = errors.New("there is no such realm")
	ErrRealmExists   = errors.New("the realm already exists")
	ErrTooManyRealms = fmt.Errorf("a ledger holds at most %d realms", MaxRealms)
)

// UnavailableError says that the realm cannot answer now. A command that gets
// it may or may not have been recorded, and is sent again with the same key.
type UnavailableError struct {
	Cause error
	// Halted is true if only an operator can help.
	Halted bool
}

func (e *UnavailableError) Error() string { return e.Cause.Error() }
func (e *UnavailableError) Unwrap() error { return e.Cause }

func unavailable(format string, args ...any) *UnavailableError {
	return &UnavailableError{Cause: fmt.Errorf(format, args...)}
}

// NotWriterError says that another node writes the realm. Commands that were
// not decided here go to that node.
type NotWriterError struct {
	Writer realm.WriterElected
	// Term ends when this node sees that the realm has yet another writer.
	Term context.Context
}

func (e *NotWriterError) Error() string { return "the realm's writer is " + e.Writer.Address }

// SetupError says that a realm cannot be opened with this process's settings.
type SetupError struct {
	Detail string
}

func (e *SetupError) Error() string { return e.Detail }

func setupError(format string, args ...any) error {
	return &SetupError{Detail: fmt.Sprintf(format, args...)}
}
