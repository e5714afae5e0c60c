package projections

import (
	"encoding/base64"
	"errors"
	"math"
	"strconv"
	"strings"
)

// The sizes of a page.
const (
	DefaultPageSize = 100
	MaxPageSize     = 1000
)

// ErrBadCursor says that a cursor did not come from the list that it was used on.
var ErrBadCursor = errors.New("the cursor is not one of this list's; use a next_cursor exactly as it was given")

// Paging asks for one page of a list.
type Paging struct {
	Limit int
	// Cursor is empty for the first page.
	Cursor string
}

// Page is one page of a list.
type Page[T any] struct {
	Items      []T     `json:"items"`
	NextCursor *string `json:"next_cursor" doc:"Null on the last page."`
}

// start returns the key of the page's first row, in a list whose keys descend.
func (p Paging) start(list string) (int64, error) {
	if p.Cursor == "" {
		return math.MaxInt64, nil
	}
	text, err := base64.RawURLEncoding.DecodeString(p.Cursor)
	digits, ours := strings.CutPrefix(string(text), list+":")
	key, keyErr := strconv.ParseInt(digits, 10, 64)
	if err != nil || !ours || keyErr != nil || key < 1 {
		return 0, ErrBadCursor
	}
	return key, nil
}

// cursorAt returns the cursor of the page that starts at a key.
func cursorAt(list string, key int64) *string {
	return new(base64.RawURLEncoding.EncodeToString(strconv.AppendInt([]byte(list+":"), key, 10)))
}

// readPage runs a query that gives up to one row more than the page holds. scan
// returns a row's key and item.
func readPage[T any](r *Reader, list string, paging Paging, query string, args []any, scan func(Row) (int64, T, error)) (Page[T], error) {
	var page Page[T]
	err := r.q.Query(r.ctx, query, args, func(row Row) error {
		key, item, err := scan(row)
		if len(page.Items) < paging.Limit {
			page.Items = append(page.Items, item)
		} else {
			page.NextCursor = cursorAt(list, key)
		}
		return err
	})
	return page, err
}
