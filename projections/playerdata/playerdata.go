// Package playerdata gathers all that a realm holds about one player, and nothing
// that identifies another. It reads the log, of which every view is only a summary.
package playerdata

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
	"starledger/projections"
	"starledger/projections/cards"
	"starledger/projections/logsearch"
	"starledger/projections/overview"
	"starledger/projections/players"
)

// list names the cursors of a player's data.
const list = "data"

// PlayerData is one page of a player's data. It may be short, or empty, and not the last.
type PlayerData struct {
	IDs     []player.ID    `json:"ids" doc:"The id that has the account now, and then each id that was merged into it."`
	Account jsontext.Value `json:"account,omitzero" doc:"The account now, as get-player has it. On the first page only."`
	Cards   jsontext.Value `json:"cards,omitzero" doc:"The cards now, as get-cards has them. On the first page only."`
	projections.Page[PlayerRecord]
}

// PlayerRecord is what one commit says about the player.
type PlayerRecord struct {
	Position int64            `json:"position" doc:"The commit's number in the log, from 1."`
	At       calendar.Instant `json:"at" doc:"When it was decided, by the realm's clock."`
	Command  string           `json:"command" doc:"A command's name, or one of the ledger's own, such as expire."`
	Key      string           `json:"key,omitzero" doc:"The idempotency key. Absent if the commit also names another player."`
	Events   []PlayerEvent    `json:"events" doc:"Its events that name the player, in order."`
}

// PlayerEvent is an event without what it says about other players.
type PlayerEvent struct {
	Type string         `json:"type" doc:"The event's type, with its version."`
	Data jsontext.Value `json:"data" doc:"Its fields. Another player's id reads (another player)."`
}

// Begin returns a page without its history, from the views.
func Begin(r *projections.Reader, id player.ID, now calendar.Instant, paging projections.Paging) (data PlayerData, err error) {
	account, err := overview.PlayerAt(r, id, now, projections.Present)
	if err != nil {
		return data, err
	}
	if account.MergedInto != "" {
		return Begin(r, account.MergedInto, now, paging)
	}
	data.IDs, err = players.Family(r, id, projections.Present)
	if err != nil || paging.Cursor != "" {
		return data, err
	}
	collection, err := cards.CollectionOf(r, id, now, projections.Present)
	if err != nil {
		return data, err
	}
	var accountErr error
	data.Account, accountErr = data.own(account)
	data.Cards, err = data.own(collection)
	return data, errors.Join(accountErr, err)
}

func (d *PlayerData) own(answer any) (jsontext.Value, error) {
	encoded, err := json.Marshal(answer, json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	return newMask(d.IDs, realm.Mentioned(nil, answer)).apply(encoded)
}

// AddHistory fills the page with commits, oldest first: those of each id in turn.
func (d *PlayerData) AddHistory(ctx context.Context, log logsearch.StoredLog, head int64, paging projections.Paging) error {
	turn, err := d.turnOf(&paging)
	if err != nil {
		return err
	}
	found, err := logsearch.Search(ctx, log, head, logsearch.Query{Player: d.IDs[turn], OldestFirst: true}, paging)
	if err != nil {
		return err
	}
	listedEarlier := func(id player.ID) bool { return slices.Contains(d.IDs[:turn], id) }
	for _, entry := range found.Items {
		if slices.ContainsFunc(entry.Players, listedEarlier) {
			continue
		}
		record, err := d.recordOf(entry)
		if err != nil {
			return fmt.Errorf("commit %d: %w", entry.Position, err)
		}
		d.Items = append(d.Items, record)
	}
	if found.NextCursor != nil {
		d.NextCursor = projections.CursorAt(list, fmt.Sprintf("%d.%s", turn, *found.NextCursor))
	} else if turn+1 < len(d.IDs) {
		d.NextCursor = projections.CursorAt(list, fmt.Sprintf("%d.", turn+1))
	}
	return nil
}

// turnOf returns the index of the id that a cursor has reached, and leaves the search's own cursor.
func (d *PlayerData) turnOf(paging *projections.Paging) (int, error) {
	key, err := paging.First(list)
	if key == "" {
		return 0, err
	}
	digits, rest, parted := strings.Cut(key, ".")
	turn, err := strconv.Atoi(digits)
	if err != nil || !parted || turn < 0 || turn >= len(d.IDs) {
		return 0, projections.ErrBadCursor
	}
	paging.Cursor = rest
	return turn, nil
}

func (d *PlayerData) recordOf(entry logsearch.LogEntry) (PlayerRecord, error) {
	mask := newMask(d.IDs, entry.Players)
	record := PlayerRecord{Position: entry.Position, At: entry.At, Command: entry.Command}
	if len(mask.others) == 0 {
		record.Key = entry.Key
	}
	for _, event := range entry.Events {
		if !mask.concerns(event.Data) {
			continue
		}
		data, err := mask.apply(event.Data)
		if err != nil {
			return record, err
		}
		record.Events = append(record.Events, PlayerEvent{Type: event.Type, Data: data})
	}
	return record, nil
}
