package postgres

import (
	"encoding/binary"
	"fmt"
	"math"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"starledger/aggregates/kernel/calendar"
	"starledger/projections"
)

// Rows are sent in PostgreSQL's binary format, in which a COPY and an array have the same cells.
// pgx would look up how to encode each value, which took most of the views' time in the node.
const (
	copyHeader  = "PGCOPY\n\xff\r\n\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00" // no flags, no extension
	copyTrailer = "\xff\xff"
	nullLength  = math.MaxUint32

	usualCellBytes = 20
)

// epoch is what a timestamp counts its microseconds from.
var epoch = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC).UnixMicro()

var typeIDs = map[projections.ColumnType]uint32{
	projections.Bigint:      pgtype.Int8OID,
	projections.Boolean:     pgtype.BoolOID,
	projections.Text:        pgtype.TextOID,
	projections.Timestamptz: pgtype.TimestamptzOID,
}

// newArray returns the start of an array, which its cells follow.
func newArray(of projections.ColumnType, length int) []byte {
	const dimensions, mayHaveNulls, firstIndex = 1, 1, 1
	array := make([]byte, 0, (1+length)*usualCellBytes)
	for _, field := range []uint32{dimensions, mayHaveNulls, typeIDs[of], uint32(length), firstIndex} {
		array = binary.BigEndian.AppendUint32(array, field)
	}
	return array
}

// appendCell appends a value of a table's column, after its length.
func appendCell(to []byte, table *projections.Table, index int, value any) ([]byte, error) {
	column := &table.Columns[index]
	var fits projections.ColumnType
	switch typed := value.(type) {
	case nil:
		return binary.BigEndian.AppendUint32(to, nullLength), nil
	case int64:
		to, fits = appendBigint(to, typed), projections.Bigint
	case calendar.Instant:
		to, fits = appendBigint(to, typed.Time().UnixMicro()-epoch), projections.Timestamptz
	case bool:
		to, fits = appendBoolean(to, typed), projections.Boolean
	case string:
		to, fits = appendText(to, storable(typed)), projections.Text
	}
	if fits != column.Type {
		return nil, fmt.Errorf("%s.%s is %s, and cannot take a value of type %T", table.Name, column.Name, column.Type, value)
	}
	return to, nil
}

func appendBigint(to []byte, n int64) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint32(to, 8), uint64(n))
}

func appendBoolean(to []byte, b bool) []byte {
	if b {
		return appendText(to, "\x01")
	}
	return appendText(to, "\x00")
}

func appendText(to []byte, text string) []byte {
	return append(binary.BigEndian.AppendUint32(to, uint32(len(text))), text...)
}
