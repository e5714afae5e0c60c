// Package logblock is how the SQL logs store commits from the second format on: a few in
// a row, compressed together. Every byte of a record comes back as it went in.
//
// A block is the byte 1, and then its records, compressed as an S2 block with the dictionary.
// A record is its hash, its header, the number of its events, and the type and data of each.
// What a release has written must stay readable, so any change needs another first byte.
package logblock

import (
	"bytes"
	_ "embed"
	"encoding/binary"
	"sync"

	"github.com/klauspost/compress/s2"

	"starledger/aggregates/kernel/commit"
)

const (
	version = 1
	// MaxCommits and fullBytes end a block. Larger ones would save little, and a read
	// of one commit unpacks all of its block. These keep most rows under the 2 kB
	// from which PostgreSQL moves a value out of its table.
	MaxCommits = 16
	fullBytes  = 6 << 10
	// maxPlainBytes is more than any block has, and keeps a damaged one from taking all memory.
	maxPlainBytes = 2 * commit.MaxBytes
)

// phrases are those of the commands that players cause most. With them, a commit that
// is alone in its block shrinks too.
//
//go:embed dictionary.txt
var phrases []byte

var dictionary = s2.MakeDict(phrases, nil)

// Block is some commits in a row.
type Block struct {
	// Last is the position of the last commit.
	Last    int64
	Commits int
	Data    []byte
}

// Packable reports whether a record has a format at which the first release, which
// knows no blocks, has stopped reading.
func Packable(record commit.Record) bool {
	format, found := bytes.CutPrefix(record.Header, []byte(`{"format":`))
	return found && len(format) > 0 && '0'+commit.SecondFormat <= format[0] && format[0] <= '9'
}

// Split returns the records that must be stored as lines, and the rest.
func Split(records []commit.Record) (lines, packable []commit.Record) {
	first := len(records)
	for first > 0 && Packable(records[first-1]) {
		first--
	}
	return records[:first], records[first:]
}

// buffers hold a block before and after its compression.
type buffers struct{ plain, compressed []byte }

var spareBuffers = sync.Pool{New: func() any { return new(buffers) }}

// Pack returns the blocks of records that have consecutive positions.
func Pack(records []commit.Record) (blocks []Block) {
	b := spareBuffers.Get().(*buffers)
	defer spareBuffers.Put(b)
	for len(records) > 0 {
		b.plain = b.plain[:0]
		count := 0
		for count < min(len(records), MaxCommits) && len(b.plain) < fullBytes {
			b.plain = appendRecord(b.plain, records[count])
			count++
		}
		b.compressed = dictionary.Encode(b.compressed, b.plain)
		data := append([]byte{version}, b.compressed...)
		blocks = append(blocks, Block{Last: records[count-1].Position, Commits: count, Data: data})
		records = records[count:]
	}
	return blocks
}

func appendRecord(plain []byte, record commit.Record) []byte {
	plain = append(plain, record.Hash[:]...)
	plain = appendText(plain, record.Header)
	plain = binary.AppendUvarint(plain, uint64(len(record.Events)))
	for _, event := range record.Events {
		plain = appendText(plain, []byte(event.Type))
		plain = appendText(plain, event.Data)
	}
	return plain
}

// Unpack returns the records of a block that ends at a position. They share no memory
// with data. Damage is reported at wanted, the first position that the caller needs.
func Unpack(data []byte, last, wanted int64) ([]commit.Record, error) {
	compressed, known := bytes.CutPrefix(data, []byte{version})
	if !known {
		return nil, commit.Damaged(wanted, "its block is damaged, or of a kind that this build does not know; upgrade starledger")
	}
	size, err := s2.DecodedLen(compressed)
	if err != nil || size > maxPlainBytes {
		return nil, commit.Damaged(wanted, "its block has a damaged length")
	}
	b := spareBuffers.Get().(*buffers)
	defer spareBuffers.Put(b)
	if b.plain, err = dictionary.Decode(b.plain, compressed); err != nil {
		return nil, commit.Damaged(wanted, "its block is damaged: %v", err)
	}
	// Hex digits take twice the room as text, and are up to half of a usual block.
	r := reader{rest: b.plain, texts: make([]byte, 0, size+size/2)}
	var records []commit.Record
	for len(r.rest) > 0 {
		records = append(records, r.record())
	}
	if r.broken || len(records) == 0 || int64(len(records)) > min(last, MaxCommits) {
		return nil, commit.Damaged(wanted, "its block does not hold whole commits")
	}
	for i := range records {
		records[i].Position = last - int64(len(records)-1-i)
	}
	return records, nil
}

func (r *reader) record() (record commit.Record) {
	copy(record.Hash[:], r.take(len(record.Hash)))
	record.Header = r.text()
	record.Events = make([]commit.StoredEvent, r.count())
	for i := range record.Events {
		record.Events[i] = commit.StoredEvent{Type: string(r.text()), Data: r.text()}
	}
	return record
}
