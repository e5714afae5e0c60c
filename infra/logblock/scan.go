package logblock

import (
	"bytes"
	"slices"

	"starledger/aggregates/kernel/commit"
	"starledger/commands"
)

// Scan gathers records from the rows of a log, which it is given in order of position.
type Scan struct {
	// Records are those that hold all of the texts.
	Records []commit.Record
	// Reached is the last position that was looked at.
	Reached int64

	left  int64
	texts [][]byte
	size  int
	line  []byte
}

// NewScan begins to look at up to limit commits after a position.
func NewScan(after, limit int64, texts []string) *Scan {
	s := &Scan{Reached: after, left: limit}
	for _, text := range texts {
		s.texts = append(s.texts, []byte(text))
	}
	return s
}

// Done reports whether the scan has reached its limit, or commands.MaxReadBytes.
func (s *Scan) Done() bool { return s.left <= 0 || s.size >= commands.MaxReadBytes }

// AddLine takes a row that is one commit's line.
func (s *Scan) AddLine(position int64, line []byte) error {
	if position != s.Reached+1 {
		return s.missing(position)
	}
	if s.matches(line) {
		record, err := commit.ParseLine(position, line)
		if err != nil {
			return err
		}
		s.keep(record)
	}
	s.advance()
	return nil
}

// AddBlock takes a row that is a block, whose first commits may lie before the scan's start.
func (s *Scan) AddBlock(last int64, data []byte) error {
	records, err := Unpack(data, last, s.Reached+1)
	if err != nil {
		return err
	}
	if first := records[0].Position; first > s.Reached+1 {
		return s.missing(first)
	}
	for _, record := range records {
		if record.Position <= s.Reached || s.Done() {
			continue
		}
		if len(s.texts) > 0 {
			s.line = record.AppendLine(s.line[:0])
		}
		if s.matches(s.line) {
			s.keep(record)
		}
		s.advance()
	}
	return nil
}

func (s *Scan) missing(next int64) error {
	return commit.Damaged(s.Reached+1, "it is missing from the log: the next commit is %d", next)
}

func (s *Scan) matches(line []byte) bool {
	return !slices.ContainsFunc(s.texts, func(text []byte) bool { return !bytes.Contains(line, text) })
}

func (s *Scan) keep(record commit.Record) {
	s.Records = append(s.Records, record)
	s.size += record.Size()
}

func (s *Scan) advance() {
	s.Reached++
	s.left--
}

// Confirm returns nil if a log has stored the records already, and else commands.ErrConflict.
// It compares what read gives, since the same records can be stored in different rows.
func Confirm(records []commit.Record, read func(after int64, limit int) ([]commit.Record, error)) error {
	if len(records) == 0 {
		return commands.ErrConflict
	}
	same := func(a, b commit.Record) bool { return bytes.Equal(a.AppendLine(nil), b.AppendLine(nil)) }
	for len(records) > 0 {
		stored, err := read(records[0].Position-1, len(records))
		if err != nil {
			return err
		}
		if len(stored) == 0 || !slices.EqualFunc(stored, records[:len(stored)], same) {
			return commands.ErrConflict
		}
		records = records[len(stored):]
	}
	return nil
}
