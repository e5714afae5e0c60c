package sqlite

import (
	"context"
	"database/sql/driver"
	"fmt"

	"starledger/projections"
)

func (d database) Indexes(ctx context.Context) (indexes []projections.Index, err error) {
	err = d.file.read(ctx, func(c *conn) error {
		const list = `select name, tbl_name, sql from sqlite_schema where type = 'index' and sql is not null order by name`
		return c.query(ctx, list, nil, func(row []driver.Value) error {
			indexes = append(indexes, projections.Index{Name: fmt.Sprint(row[0]), Table: fmt.Sprint(row[1]), Statement: fmt.Sprint(row[2])})
			return nil
		})
	})
	if err != nil && isDamage(err) {
		return nil, nil
	}
	return indexes, err
}

func (tx *transaction) AddIndex(ctx context.Context, index projections.Index) error {
	return tx.step(ctx, func() error {
		lacking, err := first[int64](tx.conn, `
			select 1 from sqlite_schema where type = 'table' and name = ? and not exists (select 1 from sqlite_schema where name = ?)`,
			index.Table, index.Name)
		if err != nil || lacking == 0 {
			return err
		}
		return tx.conn.exec(ctx, index.Statement)
	})
}
