package api

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
	"starledger/api/feed"
	"starledger/projections"
)

const feedPath = realmPath + "/feed"

// feedParams is a feed's query and its Last-Event-ID. What is not given is nil.
type feedParams struct {
	lastEventID, after *int64
	// hash is that of the commit at after.
	hash   *commit.Hash
	filter feed.Filter
}

// EndFeeds ends every feed and refuses new ones. A shutdown that waits for
// requests must call it first, since a feed never finishes by itself.
func (s *Server) EndFeeds() { s.feeds.Stop() }

func (s *Server) serveFeed(c echo.Context) error {
	request, err := s.admitFeed(c)
	if err == nil {
		passOf(c).dropMemory()
		err = s.feeds.Serve(c.Request().Context(), c.Response(), request)
	}
	switch {
	case errors.Is(err, feed.ErrTooMany):
		return newProblem(http.StatusTooManyRequests, "too_many_feeds", "%v", err)
	case errors.Is(err, feed.ErrStopping):
		return unavailable("%v", err)
	}
	return err
}

func (s *Server) admitFeed(c echo.Context) (request feed.Request, err error) {
	ctx, cancel := context.WithTimeout(c.Request().Context(), projections.MaxWait)
	defer cancel()
	who, r, facts, err := s.admitReader(ctx, c, owner)
	if err != nil {
		return request, err
	}
	params, err := parseFeedParams(c.Request(), who)
	if err != nil {
		return request, err
	}
	request = feed.Request{
		Source: r, Unavailable: func() bool { return r.Fault() != nil || s.Node.Fault() != nil },
		Sender: who.sender, Staff: isStaff(who), Filter: params.filter,
		After: facts.Mark, Announce: params.after == nil && params.lastEventID == nil,
	}
	if who.token != nil {
		request.Player = who.token.Player
		request.Expired = func() bool { return r.Now() >= who.token.ExpiresAt }
	}
	startAfter := func(position int64) (err error) {
		if position > facts.Mark.Position {
			return newProblem(http.StatusBadRequest, "position_beyond_head",
				"position %d is beyond the last commit, which is %d; it is from another realm, or the log was restored",
				position, facts.Mark.Position)
		}
		request.After, err = s.feeds.MarkAt(ctx, r, request.Tenant(), position)
		return err
	}
	if params.after != nil && (params.lastEventID == nil || params.hash != nil) {
		if err := startAfter(*params.after); err != nil {
			return request, err
		}
		if params.hash != nil && *params.hash != request.After.Hash {
			return request, newProblem(http.StatusConflict, "log_diverged",
				"commit %d has another hash, so the log was restored or replaced; read the state afresh, and follow from the head",
				*params.after)
		}
	}
	if params.lastEventID != nil {
		err = startAfter(*params.lastEventID)
	}
	return request, err
}

func badFeedParam(format string, args ...any) *problem {
	return newProblem(http.StatusBadRequest, "invalid_request", format, args...)
}

func parseFeedParams(request *http.Request, who caller) (params feedParams, err error) {
	query, err := url.ParseQuery(request.URL.RawQuery)
	if err != nil {
		return params, badFeedParam("the query cannot be read: %v", err)
	}
	params.lastEventID, err = parsePosition(feed.LastEventIDHeader, request.Header.Get(feed.LastEventIDHeader))
	if err != nil {
		return params, err
	}
	for name, values := range query {
		switch {
		case name == "topic":
			params.filter.Topics, err = parseTopics(splitList(values), who)
		case name == "player":
			params.filter.Players, err = parsePlayers(splitList(values))
		case name != "after" && name != "hash":
			err = badFeedParam("%.64q is not a parameter of the feed; use after, hash, topic or player", name)
		case len(values) > 1:
			err = badFeedParam("%s is given %d times", name, len(values))
		case name == "after":
			params.after, err = parsePosition(name, values[0])
		case values[0] != "":
			params.hash = new(commit.Hash)
			if params.hash.UnmarshalText([]byte(values[0])) != nil {
				err = badFeedParam("hash: %.80q is not 64 hex digits", values[0])
			}
		}
		if err != nil {
			return params, err
		}
	}
	for id := range params.filter.Players {
		if who.token != nil && id != who.token.Player {
			return params, errOnlyOwn
		}
	}
	if params.hash != nil && params.after == nil {
		return params, badFeedParam("hash needs after: it is the hash of the commit at that position")
	}
	return params, nil
}

func parsePosition(name, text string) (*int64, error) {
	if text == "" {
		return nil, nil
	}
	position, err := strconv.ParseInt(text, 10, 64)
	if err != nil || position < 0 {
		return nil, badFeedParam("%s: %.64q is not a position; give a whole number, or 0 for the whole log", name, text)
	}
	return &position, nil
}

// splitList takes a parameter that is repeated, or has commas, or both.
func splitList(values []string) []string { return strings.Split(strings.Join(values, ","), ",") }

func topicNames() []string {
	names := make([]string, len(realm.Topics))
	for i, topic := range realm.Topics {
		names[i] = topic.Name
	}
	return names
}

func parseTopics(names []string, who caller) (map[string]bool, error) {
	topics := map[string]bool{}
	known := topicNames()
	for _, name := range names {
		name = strings.TrimSpace(name)
		switch i := slices.Index(known, name); {
		case i < 0:
			return nil, badFeedParam("topic: there is no topic %.64q; the topics are %s", name, strings.Join(known, ", "))
		case who.token != nil && !slices.Contains(feed.PlayerTopics, name):
			return nil, forbidden("a player's feed has no topic %s; its topics are %s", name, strings.Join(feed.PlayerTopics, ", "))
		case realm.Topics[i].StaffOnly && !isStaff(who):
			return nil, forbidden("the topic %s needs a key of the staff", name)
		}
		topics[name] = true
	}
	return topics, nil
}

func parsePlayers(texts []string) (map[player.ID]bool, error) {
	if len(texts) > feed.MaxFilterPlayers {
		return nil, badFeedParam("player: %d are given, and the most is %d", len(texts), feed.MaxFilterPlayers)
	}
	players := map[player.ID]bool{}
	for _, text := range texts {
		id, err := player.ParseID(strings.TrimSpace(text))
		if err != nil {
			return nil, badFeedParam("player: %v", err)
		}
		players[id] = true
	}
	return players, nil
}
