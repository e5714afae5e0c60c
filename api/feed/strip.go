package feed

import (
	"github.com/go-json-experiment/json/jsontext"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
	"starledger/aggregates/rulebook"
	"starledger/aggregates/ruleset"
)

// FeedCommit is the data of one server-sent event: a commit as one role may see
// it. The name is also that of its OpenAPI schema.
type FeedCommit struct {
	Position int64            `json:"position" doc:"The commit's number in the log, from 1. Resume after it."`
	At       calendar.Instant `json:"at" doc:"When it was decided, by the realm's clock."`
	Command  string           `json:"command" doc:"A command's name, or one of the ledger's own, such as expire."`
	Sender   string           `json:"sender" doc:"The id of the caller's key, or root, or ledger. Empty for a player token."`
	Rules    int              `json:"rules" doc:"The rule-set version that the command was decided under."`
	Hash     commit.Hash      `json:"hash" doc:"The commit's hash. Resume with it, to notice a restored log."`
	Key      string           `json:"key,omitzero" doc:"The idempotency key. For staff only."`
	Result   jsontext.Value   `json:"result,omitzero" doc:"The stored result. For staff only."`
	Players  []player.ID      `json:"players" doc:"The players whom the events name."`
	Events   []FeedEvent      `json:"events" doc:"What happened, in order. Empty if the role may see none of it."`
	ruleset.Legend
}

// FeedEvent is one event of a FeedCommit.
type FeedEvent struct {
	Type  string         `json:"type" example:"AssetsMoved.v1" doc:"The event's name and version, which say what data holds."`
	Topic string         `json:"topic" doc:"The topic that a filter finds the event under."`
	Data  jsontext.Value `json:"data" doc:"What happened."`
}

// Strip strips a commit for a role. Servers get no result at all, so that a
// new command cannot leak anything through its own.
func Strip(c *commit.Commit, staff bool, known ruleset.Known) (FeedCommit, error) {
	m := FeedCommit{Position: c.Position, At: c.At, Command: c.Command, Sender: c.Sender, Rules: c.Rules, Hash: c.Hash}
	if staff {
		m.Key, m.Result = c.Key, c.Result
	}
	var shown []commit.Event
	for _, event := range c.Events {
		if !staff && !realm.ShownToServers(event) {
			continue
		}
		var content any = event
		if !staff {
			content = ForServers(event)
		}
		data, err := known.Marshal(content, &m.Legend)
		if err != nil {
			return m, err
		}
		shown = append(shown, event)
		m.Events = append(m.Events, FeedEvent{Type: event.EventType(), Topic: realm.TopicOf(event).Name, Data: data})
	}
	m.Players = realm.PlayersOf(shown)
	return m, nil
}

// ForServers returns the part of an event that a game server may see.
func ForServers(event commit.Event) any {
	switch e := event.(type) {
	case *rulebook.Published:
		// The packed form has the shop passwords, and the digest could confirm a guess at one.
		return struct {
			Version    int                `json:"version"`
			LiveEvents []limits.LiveEvent `json:"live_events,omitempty"`
		}{e.Version, e.LiveEvents}
	case *realm.Created:
		// The first commit has no fingerprint. With the UUID, its hash would serve as the digest.
		return struct {
			Realm string `json:"realm"`
			Test  bool   `json:"test"`
		}{e.Realm, e.Test}
	case *realm.WriterElected:
		return struct {
			Node string `json:"node"`
		}{e.Node}
	case *commit.Refusal:
		// The detail can quote another caller's request, such as a shop password.
		return struct {
			Code    commit.Code `json:"code"`
			Players []string    `json:"players,omitempty"`
		}{e.Code, e.Players}
	default:
		return event
	}
}
