package projections

import (
	"context"
	"crypto/rand"
	"fmt"
	"regexp"
	"strings"

	"starledger/aggregates/kernel/commit"
)

// Progress is how far the views reach.
type Progress struct {
	Mark commit.Mark
	// Movements is the id of the last movement.
	Movements int64

	version int
	// generation is new each time that the tables are made, so that no node takes
	// what it remembers of the old ones for true of a rebuild's.
	generation string
}

func readProgress(ctx context.Context, q Querier) (p Progress, err error) {
	var hash string
	r := Reader{ctx: ctx, q: q}
	found, err := r.One(`select schema_version, position, hash, movements, generation from progress`, nil,
		&p.version, &p.Mark.Position, &hash, &p.Movements, &p.generation)
	if !found {
		return Progress{}, err
	}
	return p, p.Mark.Hash.UnmarshalText([]byte(hash))
}

func writeProgress(ctx context.Context, tx Tx, p Progress) error {
	return tx.Exec(ctx, `update progress set schema_version = $1, position = $2, hash = $3, movements = $4`,
		int64(p.version), p.Mark.Position, p.Mark.Hash.String(), p.Movements)
}

// schema has what takes the tables from each version to the next, starting from none.
type schema []migration

type migration struct {
	sql   string
	fills []func(*Batch)
}

func schemaOf(views []View) (s schema) {
	for _, view := range views {
		for version, sql := range view.Migrations {
			s = append(s, make(schema, max(0, version-len(s)))...)
			s[version-1].sql += sql + "\n"
			if fill := view.Fills[version]; fill != nil {
				s[version-1].fills = append(s[version-1].fills, fill)
			}
		}
	}
	return s
}

var sqlComment = regexp.MustCompile(`(?m)^--.*$`)

// open returns the progress of the tables, which it makes if there are none.
func (s schema) open(ctx context.Context, tx Tx) (Progress, error) {
	err := tx.Exec(ctx, `create table if not exists progress (
		schema_version bigint not null, position bigint not null, hash text not null, movements bigint not null,
		generation text not null)`)
	if err != nil {
		return Progress{}, err
	}
	p, err := readProgress(ctx, tx)
	if err != nil || p.version > 0 {
		return p, err
	}
	if err := tx.Exec(ctx, `insert into progress values (0, 0, $1, 0, $2)`, commit.Hash{}.String(), rand.Text()); err != nil {
		return p, err
	}
	return s.migrate(ctx, tx)
}

// migrate brings the tables to this build's version, and returns their progress.
func (s schema) migrate(ctx context.Context, tx Tx) (Progress, error) {
	p, err := readProgress(ctx, tx)
	if err != nil || p.version >= len(s) {
		return p, err
	}
	var fills []func(*Batch)
	for ; p.version < len(s); p.version++ {
		script := strings.TrimRight(sqlComment.ReplaceAllString(s[p.version].sql, ""), ";\r\n")
		for statement := range strings.SplitSeq(script, ";") {
			if err := tx.Exec(ctx, strings.TrimSpace(statement)); err != nil {
				return p, fmt.Errorf("migrate the views to version %d: %w", p.version+1, err)
			}
		}
		if p.Mark.Position > 0 {
			fills = append(fills, s[p.version].fills...)
		}
	}
	b := &Batch{Reader: &Reader{Progress: p, ctx: ctx, q: tx}, Next: p, tx: tx}
	for _, fill := range fills {
		if err := b.run(fill); err != nil {
			return p, fmt.Errorf("fill the views' new tables: %w", err)
		}
	}
	return p, writeProgress(ctx, tx, p)
}

// startOver leaves empty tables, which a projector then fills from the log.
func (s schema) startOver(ctx context.Context, tx Tx) (Progress, error) {
	if err := tx.Clear(ctx); err != nil {
		return Progress{}, err
	}
	return s.open(ctx, tx)
}

// check refuses tables that a newer build has migrated.
func (s schema) check(p Progress) error {
	if p.version > len(s) {
		return fmt.Errorf("they have version %d and this build knows version %d; upgrade starledger, or run `starledger rebuild`",
			p.version, len(s))
	}
	return nil
}
