package logsearch

import (
	"context"

	"github.com/go-json-experiment/json"

	"starledger/aggregates/kernel/commit"
)

// MaxActions is how many commits one request may ask about.
const MaxActions = 100

// Action says who sent a commit, and why.
type Action struct {
	Position int64  `json:"position" doc:"The commit's number in the log, from 1."`
	Command  string `json:"command" doc:"A command's name, or one of the ledger's own, such as expire."`
	Sender   string `json:"sender" doc:"The id of the key that sent the command, or root, or ledger."`
	Reason   string `json:"reason,omitzero" doc:"The sender's own words. Absent if its events have none."`
}

// Actions are some commits, without their events.
type Actions struct {
	Items []Action `json:"items" doc:"In the order in which they were asked for."`
}

// ActionsAt returns who sent each of some commits, of a log that ends at head.
func ActionsAt(ctx context.Context, log StoredLog, head int64, positions []int64) (found Actions, err error) {
	for _, position := range positions {
		entry, err := EntryAt(ctx, log, head, position)
		if err != nil {
			return Actions{}, err
		}
		found.Items = append(found.Items, Action{Position: position, Command: entry.Command, Sender: entry.Sender, Reason: entry.Reason})
	}
	return found, nil
}

// reasonOf returns the first reason that any of some events gives.
func reasonOf(events []commit.StoredEvent) string {
	for _, event := range events {
		var data struct {
			Reason string `json:"reason"`
		}
		if json.Unmarshal(event.Data, &data) == nil && data.Reason != "" {
			return data.Reason
		}
	}
	return ""
}
