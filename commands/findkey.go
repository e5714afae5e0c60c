package commands

import "context"

// FindKey asks the index for the commit that used an idempotency key. If position
// is 0, no commit up to reached did.
func (r *Realm) FindKey(ctx context.Context, key string) (position, reached int64, err error) {
	positions, reached, err := r.index.Find(ctx, []Digest{digestOf(key)})
	if err != nil {
		return 0, 0, unavailable("the key index cannot be read: %w", err)
	}
	return positions[0], reached, nil
}
