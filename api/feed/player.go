package feed

import (
	"slices"

	"github.com/tidwall/gjson"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
	"starledger/aggregates/ruleset"
	"starledger/api/redact"
)

// PlayerTopics are those of a player's own feed. A new topic is kept from players until it is listed.
var PlayerTopics = []string{
	"players", "books", "duels", "draws", "purchases", "exchanges", "trades", "challenges", "matches", "freezes", "bans",
}

// encodeForPlayer makes the frame that one player gets of a commit, or nil if it has nothing of theirs.
func encodeForPlayer(c *commit.Commit, id player.ID, known ruleset.Known) (*frame, error) {
	own := commit.Commit{Header: c.Header, Hash: c.Hash}
	own.Sender = ""
	for _, event := range c.Events {
		if slices.Contains(PlayerTopics, realm.TopicOf(event).Name) && slices.Contains(realm.Mentioned(nil, event), id) {
			own.Events = append(own.Events, event)
		}
	}
	message, err := Strip(&own, false, known)
	if err != nil {
		return nil, err
	}
	message.Players = []player.ID{id}
	message.Events = slices.DeleteFunc(message.Events, func(event FeedEvent) bool { return aboutAnother(event, id) })
	for i, event := range message.Events {
		if message.Events[i].Data, err = redact.ForPlayer(event.Data); err != nil {
			return nil, err
		}
	}
	if len(message.Events) == 0 {
		return nil, nil
	}
	return frameOf(message)
}

// aboutAnother reports whether an event names the player only by the way, as a freeze does its staff.
func aboutAnother(event FeedEvent, id player.ID) bool {
	subject := gjson.GetBytes(event.Data, "player")
	return subject.Exists() && subject.Str != string(id) && !gjson.GetBytes(event.Data, "players").Exists()
}
