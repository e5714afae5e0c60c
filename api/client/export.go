package client

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

// maxLineBytes is more than the line of the largest commit.
const maxLineBytes = 1 << 20

// Checkpoint returns a signed note of the realm, its position and its hash. It
// needs a key of the staff.
func (c *Client) Checkpoint(ctx context.Context) (signed []byte, err error) {
	err = c.retry(ctx, func() (bool, error) {
		_, signed, err = c.attempt(ctx, call{method: http.MethodGet, path: c.realmPath("checkpoint")}, nil)
		return false, err
	})
	return signed, err
}

// Range is a part of a log. The zero Range is all of it.
type Range struct {
	// After is the position before the first commit.
	After int64
	// AfterHash, if set, is the hash that the commit at After must have.
	AfterHash string
	// Until is the position of the last commit, or 0 for the log's end.
	Until int64
}

// Export writes a range of the log to w as JSON Lines, one whole line in each
// write. It needs a key of the staff. A stream that breaks is
// resumed, and the error is nil only if every commit was written.
//
// It returns the range that is left: After is the last commit written.
func (c *Client) Export(ctx context.Context, w io.Writer, left Range) (Range, error) {
	err := c.retry(ctx, func() (bool, error) {
		before := left.After
		err := c.exportOnce(ctx, w, &left)
		return left.After > before, err
	})
	return left, err
}

func (c *Client) exportOnce(ctx context.Context, w io.Writer, left *Range) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(attemptTimeout, func() {
		cancel(fmt.Errorf("the server fell silent: %w", context.DeadlineExceeded))
	})
	defer silence.Stop()
	body, err := c.openExport(ctx, left)
	if err != nil {
		return err
	}
	defer func() { _ = body.Close() }()
	for lines := bufio.NewReaderSize(body, maxLineBytes); left.After < left.Until; {
		silence.Reset(attemptTimeout)
		line, err := lines.ReadSlice('\n')
		silence.Stop() // The time that w takes is not the server's.
		if errors.Is(err, bufio.ErrBufferFull) {
			return fmt.Errorf("the line of commit %d has more than %d bytes", left.After+1, maxLineBytes)
		} else if err != nil {
			return fmt.Errorf("%w: %w", io.ErrUnexpectedEOF, err)
		}
		hash, err := hashOfLine(line)
		if err != nil {
			return err
		}
		if _, err := w.Write(line); err != nil {
			// Not wrapped: whatever it is, asking the server again does not help.
			return errors.New("write the export: " + err.Error())
		}
		left.After++
		left.AfterHash = hash
	}
	return nil
}

// openExport asks for a range, and fixes its end.
func (c *Client) openExport(ctx context.Context, left *Range) (io.ReadCloser, error) {
	query := url.Values{"after": {strconv.FormatInt(left.After, 10)}, "after_hash": {left.AfterHash}}
	if left.Until != 0 {
		query.Set("until", strconv.FormatInt(left.Until, 10))
	}
	response, _, err := c.open(ctx, call{method: http.MethodGet, path: c.realmPath("export?" + query.Encode())}, nil)
	if err != nil {
		return nil, err
	}
	until, err := strconv.ParseInt(response.Header.Get("Starledger-Until"), 10, 64)
	if err != nil || response.StatusCode != http.StatusOK || left.Until != 0 && until != left.Until {
		defer func() { _ = response.Body.Close() }()
		answer, _ := io.ReadAll(io.LimitReader(response.Body, maxLineBytes)) // What did arrive is quoted.
		return nil, problemOf(response.StatusCode, answer)
	}
	left.Until = until
	return response.Body, nil
}

// hashOfLine returns the hash that ends a commit's line.
func hashOfLine(line []byte) (string, error) {
	const before, digits, after = `"hash":"`, 64, "\"}\n"
	if start := len(line) - len(after) - digits; start > 0 && bytes.HasSuffix(line[:start], []byte(before)) {
		return string(line[start : start+digits]), nil
	}
	var notice struct {
		Broken string `json:"broken"`
	}
	if json.Unmarshal(line, &notice) == nil && notice.Broken != "" {
		return "", fmt.Errorf("%w: %.300q", io.ErrUnexpectedEOF, notice.Broken)
	}
	return "", fmt.Errorf("the server sent a line that is not a commit: %.100q", line)
}
