package projections

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"starledger/aggregates/player"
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
	// Before, unless it is 0, leaves the rows from that position on out of a player's history.
	Before int64
}

// Page is one page of a list.
type Page[T any] struct {
	Items      []T     `json:"items"`
	NextCursor *string `json:"next_cursor" doc:"Null on the last page."`
}

// first returns the key of the page's first row, in a list whose keys are text
// and ascend. It is empty on the first page.
func (p Paging) first(list string) (string, error) {
	if p.Cursor == "" {
		return "", nil
	}
	text, err := base64.RawURLEncoding.DecodeString(p.Cursor)
	key, ours := strings.CutPrefix(string(text), list+":")
	if err != nil || !ours || key == "" || strings.ContainsFunc(key, func(r rune) bool { return r < ' ' || r == utf8.RuneError }) {
		return "", ErrBadCursor
	}
	return key, nil
}

// start returns the key of the page's first row, in a list whose keys are numbers and descend.
func (p Paging) start(list string) (int64, error) {
	digits, err := p.first(list)
	if digits == "" {
		return math.MaxInt64, err
	}
	key, err := strconv.ParseInt(digits, 10, 64)
	if err != nil || key < 1 {
		return 0, ErrBadCursor
	}
	return key, nil
}

// rows is how many rows a page's query asks for: one more than the page holds.
func (p Paging) rows() int64 { return int64(p.Limit + 1) }

// cursorAt returns the cursor of the page that starts at a key.
func cursorAt[K int64 | string](list string, key K) *string {
	return new(base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "%s:%v", list, key)))
}

// readPage runs a query that gives up to one row more than the page holds. scan
// returns a row's key and item.
func readPage[T any, K int64 | string](r *Reader, list string, paging Paging, query string, args []any, scan func(Row) (K, T, error)) (Page[T], error) {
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

// readLatest reads a page of a list that is newest first. Its query takes the
// greatest key as $1 and the number of rows as $2, and then args.
func readLatest[T any](r *Reader, list string, paging Paging, query string, scan func(Row) (int64, T, error), args ...any) (Page[T], error) {
	start, err := paging.start(list)
	if err != nil {
		return Page[T]{}, err
	}
	if paging.Before > 0 {
		start = min(start, paging.Before-1)
	}
	return readPage(r, list, paging, query, append([]any{start, paging.rows()}, args...), scan)
}

// readHistory is readLatest for a list about a player, who must exist and is $3.
func readHistory[T any](r *Reader, id player.ID, list string, paging Paging, query string, scan func(Row) (int64, T, error), args ...any) (Page[T], error) {
	if _, err := r.findPlayer(id); err != nil {
		return Page[T]{}, err
	}
	return readLatest(r, list, paging, query, scan, append([]any{string(id)}, args...)...)
}
