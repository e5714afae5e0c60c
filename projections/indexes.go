package projections

import (
	"context"
	"fmt"
)

// indexes returns those that new tables are to have too, among which are an admin's own. Tables
// of a newer build give none, since its indexes cannot be told from an admin's.
func (p *Projector) indexes(ctx context.Context) ([]Index, error) {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	var found Progress
	// Tables that have lost their progress may still have indexes.
	_ = p.db.Read(ctx, func(q Querier) (err error) {
		found, err = readProgress(ctx, q)
		return err
	})
	if found.version > len(p.schema) {
		return nil, nil
	}
	return p.db.Indexes(ctx)
}

func addIndexes(ctx context.Context, tx Tx, indexes []Index) error {
	for _, index := range indexes {
		if err := tx.AddIndex(ctx, index); err != nil {
			return fmt.Errorf("the index %s cannot be made on the new tables; drop it if this goes on: %w", index.Name, err)
		}
	}
	return nil
}
