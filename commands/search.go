package commands

import (
	"context"

	"starledger/aggregates/kernel/commit"
)

// Searcher is a Log that can pass over commits without parsing them, which is most
// of the work of a search.
type Searcher interface {
	// Search returns, of the commits after one position and up to another that the
	// log has, those whose line holds all of the texts. It has looked as far as
	// reached, which is beyond after. It stops early if they come to MaxReadBytes, and may do so anyway.
	Search(ctx context.Context, realm string, after, until int64, texts []string) (records []commit.Record, reached int64, err error)
}

// Search is Searcher.Search on any log. It may return commits that lack the texts too,
// and may stop at any position beyond after.
func (r *Realm) Search(ctx context.Context, after, until int64, texts []string) (records []commit.Record, reached int64, err error) {
	searcher, ok := r.node.config.Log.(Searcher)
	if !ok || len(texts) == 0 {
		records, err = r.Records(ctx, after, until)
		return records, after + int64(len(records)), err
	}
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	records, reached, err = searcher.Search(ctx, r.id, after, until, texts)
	if err != nil && !isDamage(err) {
		err = r.node.logAway(err)
	}
	return records, reached, err
}

// FindKey asks the index for the commit that used an idempotency key. If position
// is 0, no commit up to reached did.
func (r *Realm) FindKey(ctx context.Context, key string) (position, reached int64, err error) {
	positions, reached, err := r.index.Find(ctx, []Digest{digestOf(key)})
	if err != nil {
		return 0, 0, unavailable("the key index cannot be read: %w", err)
	}
	return positions[0], reached, nil
}
