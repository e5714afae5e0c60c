package audit

import (
	"context"
	"fmt"
	"net/url"

	"starledger/aggregates/ladder"
	"starledger/aggregates/player"
)

// compareLadder holds a ladder's season of the last commit to the replay. It
// reports false if results on that ladder came in while its pages were read.
func (a *Audit) compareLadder(ctx context.Context, ledger Ledger, id string) (settled bool, err error) {
	r := a.replay
	entry := &ladder.Entry{Ladder: id, Season: r.rules.seasonAt(r.Until)}
	before, shown := r.ladderChanges[id], map[player.ID]record{}
	for cursor, rows := new(""), 0; cursor != nil; {
		var page struct {
			Items []struct {
				Player player.ID `json:"player"`
				record
			} `json:"items"`
			NextCursor *string `json:"next_cursor"`
		}
		query := url.Values{"season": {entry.Season}, "limit": {"1000"}, "cursor": {*cursor}}
		if err := ledger.Read(ctx, "ladders/"+url.PathEscape(id)+"?"+query.Encode(), &page); err != nil {
			return false, fmt.Errorf("read the ladder %s: %w", id, err)
		}
		for _, row := range page.Items {
			shown[row.Player] = row.record
		}
		if cursor, rows = page.NextCursor, rows+max(1, len(page.Items)); rows > 2*len(r.accounts)+1000 {
			return false, fmt.Errorf("the server's ladder %s has far more rows than there are players", id)
		}
	}
	if err := a.catchUp(ctx, ledger); err != nil || r.ladderChanges[id] != before {
		return false, err
	}
	for _, p := range r.accounts {
		if cause := mismatch(fmt.Sprintf("the server's row of %s on the ladder %s", p.id, id), shown[p.id], *p.standing(entry, false, r.Until)); cause != "" {
			return false, fmt.Errorf("at commit %d, %s", r.Mark.Position, cause)
		}
		delete(shown, p.id)
	}
	for stranger := range shown {
		return false, fmt.Errorf("the server's ladder %s has %s, who is not in the log", id, stranger)
	}
	return true, nil
}
