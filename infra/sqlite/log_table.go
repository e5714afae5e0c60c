package sqlite

import (
	"context"
	"database/sql/driver"
	"fmt"

	"starledger/aggregates/kernel/commit"
	"starledger/infra/logblock"
)

// realmTable is one realm's commits, as a transaction sees them. A row's line is either
// text, which is the commit at its position, or a blob, which is a block that ends there.
type realmTable struct {
	conn  *conn
	realm string
}

func (t realmTable) name() string { return quote(tablePrefix + t.realm) }

// rows calls each with the rows that the clauses select. A realm without a table has none.
func (t realmTable) rows(clauses string, args []any, each func(position int64, isBlock bool, content []byte) error) error {
	exists, err := first[int64](t.conn, "select 1 from sqlite_schema where name = ?", tablePrefix+t.realm)
	if err != nil || exists == 0 {
		return err
	}
	query := "select position, typeof(line) = 'blob', cast(line as blob) from " + t.name() + clauses
	return t.conn.query(uninterrupted, query, args, func(row []driver.Value) error {
		position, _ := row[0].(int64)
		isBlock, _ := row[1].(int64)
		content, _ := row[2].([]byte)
		return each(position, isBlock == 1, content)
	})
}

func (t realmTable) head() (head commit.Mark, err error) {
	err = t.rows(" order by position desc limit 1", nil, func(position int64, isBlock bool, content []byte) error {
		if !isBlock {
			record, err := commit.ParseLine(position, content)
			head = record.Mark()
			return err
		}
		records, err := logblock.Unpack(content, position, position)
		if err == nil {
			head = records[len(records)-1].Mark()
		}
		return err
	})
	return head, err
}

// scan gives a scan its rows. After a failure, the scan has those that came before.
func (t realmTable) scan(s *logblock.Scan) error {
	if s.Done() {
		return nil
	}
	// SQLite prepares a statement again for each value of a bound limit.
	return t.rows(" where position > ? order by position", []any{s.Reached}, func(position int64, isBlock bool, content []byte) error {
		add := s.AddLine
		if isBlock {
			add = s.AddBlock
		}
		err := add(position, content)
		if err == nil && s.Done() {
			return errEnough
		}
		return err
	})
}

func (t realmTable) read(after int64, limit int) ([]commit.Record, error) {
	s := logblock.NewScan(after, int64(limit), nil)
	err := t.scan(s)
	if len(s.Records) > 0 {
		return s.Records, nil // The next read meets the failure, at its exact position.
	}
	return nil, err
}

func (t realmTable) append(ctx context.Context, after commit.Mark, lines []commit.Record, blocks []logblock.Block) error {
	if after.Position == 0 {
		create := "create table if not exists " + t.name() + " (position integer primary key, line text not null)"
		if err := t.conn.exec(uninterrupted, create); err != nil {
			return err
		}
	}
	if len(blocks) > 0 {
		if err := t.allowBlocks(); err != nil {
			return err
		}
	}
	// "or rollback" spares SQLite a journal for undoing the statement alone.
	how := insertion{into: "insert or rollback into " + t.name() + " (position, line)", width: 2}
	return t.conn.insert(ctx, how, len(lines)+len(blocks), func(values []any, i int) []any {
		if i < len(lines) {
			return append(values, lines[i].Position, string(lines[i].AppendLine(nil)))
		}
		block := blocks[i-len(lines)]
		return append(values, block.Last, block.Data)
	})
}

// allowBlocks raises the file's format. The first release then refuses the file and asks
// for an upgrade, where it would take a block for damage.
func (t realmTable) allowBlocks() error {
	format, err := first[int64](t.conn, "pragma user_version")
	if err != nil || format >= formatWithBlocks {
		return err
	}
	return t.conn.exec(uninterrupted, fmt.Sprint("pragma user_version=", formatWithBlocks))
}
