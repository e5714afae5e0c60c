package replay

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"

	"starledger/projections/audit/claims"
)

// journalBytes is how much of a journal is kept in memory.
const journalBytes = 1 << 20

// Journal keeps notes that a later commit may need to go through again, as a correction
// does. They go to a temporary file, so that memory does not follow the log's length.
type Journal struct {
	// InMemory is how many bytes gather before they are written.
	InMemory int
	latest   []byte
	file     *os.File
	written  int64
	// Err is why notes could not be kept or read.
	Err error
}

// Add appends a note.
func (j *Journal) Add(note []byte) {
	j.latest = append(binary.AppendUvarint(j.latest, uint64(len(note))), note...)
	if len(j.latest) < j.InMemory {
		return
	}
	if err := j.spill(); err != nil {
		j.Err = fmt.Errorf("write a temporary file (TMPDIR chooses where): %w", err)
	}
	j.latest = j.latest[:0]
}

func (j *Journal) spill() (err error) {
	if j.file == nil {
		j.file, err = claims.Temporary()
		if err != nil {
			return err
		}
	}
	written, err := j.file.Write(j.latest)
	j.written += int64(written)
	return err
}

// All yields the notes in order.
func (j *Journal) All(yield func(string) bool) {
	notes := bufio.NewReader(io.MultiReader(io.NewSectionReader(j.file, 0, j.written), bytes.NewReader(j.latest)))
	for {
		note, err := readNote(notes)
		if err != nil && !errors.Is(err, io.EOF) {
			j.Err = fmt.Errorf("read a temporary file: %w", err)
		}
		if err != nil || !yield(note) {
			return
		}
	}
}

func readNote(notes *bufio.Reader) (string, error) {
	length, err := binary.ReadUvarint(notes)
	if err != nil {
		return "", err
	}
	note := make([]byte, length)
	_, err = io.ReadFull(notes, note)
	return string(note), err
}

// Close removes the temporary file.
func (j *Journal) Close() error { return claims.CloseTemporary(j.file) }
