package client

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

const (
	// feedSilence is three keep-alives. A connection that is silent for longer is dead.
	feedSilence = 30 * time.Second
	// maxFeedLine is more than the largest commit.
	maxFeedLine = 4 << 20
)

// FeedOptions say which commits to follow.
type FeedOptions struct {
	// After is where to start: the zero Mark for the whole log, or nil for what is
	// committed from now on.
	After *Mark
	// Only commits with an event of one of Topics, and that name one of Players,
	// are sent. An empty list asks for nothing.
	Topics  []string
	Players []string
	// Interrupted, if set, is told once why the feed broke off, and gets nil when
	// it has resumed.
	Interrupted func(error)
}

// Mark is a place in a realm's history. Save it to resume after your process restarts.
type Mark struct {
	Position int64 `json:"position"`
	// Hash is that of the commit there. It is optional, and makes a feed notice a
	// log that was restored meanwhile.
	Hash string `json:"hash"`
}

// Commit is the events of one command.
type Commit struct {
	Mark
	At      time.Time `json:"at"`
	Command string    `json:"command"`
	Sender  string    `json:"sender"`
	Rules   int       `json:"rules"`
	// Key and Result reach staff only.
	Key     string          `json:"key"`
	Result  json.RawMessage `json:"result"`
	Players []string        `json:"players"`
	Events  []Event         `json:"events"`
	// Raw is the commit as it was sent.
	Raw json.RawMessage `json:"-"`
}

// Event is something that happened, such as an "AssetsMoved.v1".
type Event struct {
	Type  string          `json:"type"`
	Topic string          `json:"topic"`
	Data  json.RawMessage `json:"data"`
}

// Feed is a realm's commits in order, each once. It is for one goroutine.
type Feed struct {
	client  *Client
	options FeedOptions
	ctx     context.Context
	cancel  context.CancelFunc
	silence time.Duration
	// mark is nil until the server has said where the head is.
	mark *Mark

	// The current connection. watchdog closes one that is silent.
	lines      *bufio.Scanner
	disconnect func()
	watchdog   *time.Timer
}

// OpenFeed connects to the feed, which lasts until ctx ends or Close is called.
// Without options.After, it has every commit made after OpenFeed returns.
func (c *Client) OpenFeed(ctx context.Context, options FeedOptions) (*Feed, error) {
	f := &Feed{client: c, options: options, silence: feedSilence}
	f.ctx, f.cancel = context.WithCancel(ctx)
	if options.After != nil {
		f.mark = new(*options.After)
	}
	giveUp := time.Now().Add(c.options.RetryFor)
	if err := f.connect(func(err error) bool { return retryable(err) && time.Now().Before(giveUp) }); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// Close ends the feed. It may be called from any goroutine.
func (f *Feed) Close() { f.cancel() }

// Mark returns how far the feed has come, counting commits that were filtered out.
func (f *Feed) Mark() Mark { return *f.mark }

// Next waits for the next commit. It reconnects and resumes for as long as it
// takes. An error is the context's, or one that trying again would not get past,
// such as the codes unauthorized, position_beyond_head and log_diverged.
func (f *Feed) Next() (Commit, error) {
	for f.ctx.Err() == nil {
		data, err := f.block()
		if err == nil && data != nil {
			return f.decode(data)
		}
		if errors.Is(err, bufio.ErrTooLong) {
			return Commit{}, fmt.Errorf("the commit after %d has more than %d bytes", f.mark.Position, maxFeedLine)
		}
		if err != nil && f.ctx.Err() == nil {
			if err := f.resume(err); err != nil {
				return Commit{}, err
			}
		}
	}
	return Commit{}, f.ctx.Err()
}

func (f *Feed) decode(data []byte) (Commit, error) {
	commit := Commit{Raw: data}
	if err := json.Unmarshal(data, &commit); err != nil {
		return commit, fmt.Errorf("decode the commit after %d: %w", f.mark.Position, err)
	}
	*f.mark = commit.Mark
	return commit, nil
}

func (f *Feed) resume(cause error) error {
	f.disconnect()
	tell := f.options.Interrupted
	if tell == nil {
		tell = func(error) {}
	}
	tell(cause)
	f.pause(firstBackoff)
	err := f.connect(func(err error) bool {
		_, answered := errors.AsType[*Problem](err)
		return !answered || retryable(err)
	})
	if err == nil {
		tell(nil)
	}
	return err
}
