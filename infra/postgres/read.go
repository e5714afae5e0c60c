package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"starledger/aggregates/kernel/commit"
	"starledger/commands"
	"starledger/infra/logblock"
)

// maxReadRecords bounds the rows that the server visits for one read. It is
// about as many ordinary commits as fit commands.MaxReadBytes.
const maxReadRecords = 8192

// selectRows finds the lines and blocks that have the $3 commits after $2, up to the bytes $4.
// A block has at most $5. It has no row if the realm ends at $2 or before. Otherwise it has
// at least one, of nulls if the commits are gone.
const selectRows = `
select coalesce(found.position, 0), found.line, found.data
from starledger.realms left join (
	select position, line, data, sum(bytes) over (order by position rows unbounded preceding) - bytes as before
	from (
		select position, line, null::bytea as data, octet_length(line) as bytes from starledger.commits
		where realm = $1 and position > $2 and position <= $2 + $3
		union all
		select position, null, data, octet_length(data) from starledger.blocks
		where realm = $1 and position > $2 and position < $2 + $3 + $5 and position - commits < $2 + $3
	) as stored
) as found on found.before < $4
where id = $1 and realms.position > $2
order by found.position`

// scan looks at up to limit commits after a position. After a failure, it has those that came before.
func (l *Log) scan(ctx context.Context, realm string, after, limit int64, texts []string) (*logblock.Scan, error) {
	limit = min(limit, maxReadRecords)
	s := logblock.NewScan(after, limit, texts)
	if s.Done() {
		return s, nil
	}
	var damage error
	err := l.pool.do(ctx, func(ctx context.Context, conn *pgx.Conn) error {
		// This may be a second attempt, which goes on from the first.
		rows, _ := conn.Query(ctx, selectRows, realm, s.Reached, after+limit-s.Reached, commands.MaxReadBytes, logblock.MaxCommits)
		damage = addRows(s, rows)
		rows.Close()
		return rows.Err()
	})
	if err != nil {
		return s, classify(err, s.Reached+1)
	}
	return s, damage
}

func addRows(s *logblock.Scan, rows pgx.Rows) (damage error) {
	for damage == nil && !s.Done() && rows.Next() {
		var position int64
		if rows.Scan(&position, nil, nil) != nil {
			break // The rows keep the error.
		}
		// pgx asks for a bytea in binary.
		switch line, block := rows.RawValues()[1], rows.RawValues()[2]; {
		case position == 0:
			damage = commit.Damaged(s.Reached+1, "it is missing from the log")
		case block != nil:
			damage = s.AddBlock(position, block)
		default:
			damage = s.AddLine(position, line)
		}
	}
	return damage
}

// Read implements commands.Log.
func (l *Log) Read(ctx context.Context, realm string, after int64, limit int) ([]commit.Record, error) {
	s, err := l.scan(ctx, realm, after, int64(limit), nil)
	if len(s.Records) > 0 {
		return s.Records, nil // The next read meets any damage or failure.
	}
	return nil, err
}

// Search implements commands.Searcher.
func (l *Log) Search(
	ctx context.Context, realm string, after, until int64, texts []string,
) (records []commit.Record, reached int64, err error) {
	s, err := l.scan(ctx, realm, after, until-after, texts)
	if err == nil && s.Reached == after {
		err = commit.Damaged(after+1, "the log no longer holds it")
	}
	return s.Records, s.Reached, err
}

// Head implements commands.Log.
func (l *Log) Head(ctx context.Context, realm string) (commit.Mark, error) {
	var head commit.Mark
	var hash []byte
	err := l.pool.do(ctx, func(ctx context.Context, conn *pgx.Conn) error {
		return conn.QueryRow(ctx, "select position, hash from starledger.realms where id = $1", realm).Scan(&head.Position, &hash)
	})
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return commit.Mark{}, nil
	case err != nil:
		return commit.Mark{}, classify(err, 1)
	case len(hash) != len(head.Hash):
		return commit.Mark{}, commit.Damaged(head.Position, "its hash is recorded with %d bytes", len(hash))
	}
	head.Hash = commit.Hash(hash)
	// Whoever asked may now wait for a follower to get there.
	l.heads.reached(realm, head.Position)
	return head, nil
}

// Heads implements commands.HeadLister.
func (l *Log) Heads(ctx context.Context) (heads map[string]commit.Mark, err error) {
	err = l.pool.do(ctx, func(ctx context.Context, conn *pgx.Conn) error {
		heads = map[string]commit.Mark{}
		var realm string
		var position int64
		var hash []byte
		rows, _ := conn.Query(ctx, "select id, position, hash from starledger.realms")
		_, err := pgx.ForEachRow(rows, []any{&realm, &position, &hash}, func() error {
			if len(hash) == len(commit.Hash{}) {
				heads[realm] = commit.Mark{Position: position, Hash: commit.Hash(hash)}
			}
			return nil
		})
		return err
	})
	return heads, err
}
