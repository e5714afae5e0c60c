package postgres

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"starledger/projections"
)

// rowsPerPut keeps a statement to about a megabyte, so that sending one never
// takes long enough to pass for a stall.
const rowsPerPut = 4096

// minCopyRows is where COPY, which is planned each time, overtakes an insert from arrays.
const minCopyRows = 64

func (tx *transaction) Put(ctx context.Context, table *projections.Table, values []any) error {
	width := len(table.Columns)
	if width == 0 || len(values)%width != 0 {
		return tx.step(ctx, func(context.Context) error {
			return fmt.Errorf("%d values do not fill rows of the %d columns of %s", len(values), width, table.Name)
		})
	}
	for values := range slices.Chunk(values, rowsPerPut*width) {
		put := tx.insertRows
		if table.OnConflict == "" && len(values) >= minCopyRows*width {
			put = tx.copyRows
		}
		if err := tx.step(ctx, func(ctx context.Context) error { return put(ctx, table, values) }); err != nil {
			return err
		}
	}
	return tx.failure
}

func (tx *transaction) copyRows(ctx context.Context, table *projections.Table, values []any) (err error) {
	width := len(table.Columns)
	data := append(make([]byte, 0, len(values)*usualCellBytes), copyHeader...)
	for row := range slices.Chunk(values, width) {
		data = binary.BigEndian.AppendUint16(data, uint16(width))
		for i, value := range row {
			if data, err = appendCell(data, table, i, value); err != nil {
				return err
			}
		}
	}
	statement := fmt.Sprintf("copy %s (%s) from stdin binary", table.Name, columnNames(table))
	_, err = tx.conn.PgConn().CopyFrom(ctx, bytes.NewReader(append(data, copyTrailer...)), statement)
	return err
}

// insertRows sends an array for each column, so one prepared statement serves
// any number of rows.
func (tx *transaction) insertRows(ctx context.Context, table *projections.Table, values []any) (err error) {
	width := len(table.Columns)
	sources, arrays := make([]string, width), make([][]byte, width)
	for i, column := range table.Columns {
		sources[i] = fmt.Sprintf("unnest($%d::%s[])", i+1, column.Type)
		arrays[i] = newArray(column.Type, len(values)/width)
		for row := range slices.Chunk(values, width) {
			if arrays[i], err = appendCell(arrays[i], table, i, row[i]); err != nil {
				return err
			}
		}
	}
	sql := fmt.Sprintf("insert into %s (%s) select %s %s", table.Name, columnNames(table), strings.Join(sources, ", "), table.OnConflict)
	statement, err := tx.conn.Prepare(ctx, sql, sql)
	if err != nil {
		return err
	}
	_, err = tx.conn.PgConn().ExecPrepared(ctx, statement.Name, arrays, []int16{pgx.BinaryFormatCode}, nil).Close()
	return err
}

func columnNames(table *projections.Table) string {
	names := make([]string, len(table.Columns))
	for i, column := range table.Columns {
		names[i] = column.Name
	}
	return strings.Join(names, ", ")
}
