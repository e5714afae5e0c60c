package cli

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/realm"
	"starledger/aggregates/void"
	"starledger/api/client"
	"starledger/commands/bulk"
	"starledger/projections"
	"starledger/projections/logsearch"
)

const (
	// searchSource starts the source of a job whose rows a search found.
	searchSource = "commits?"
	// maxFound is the most rows that a search may give a job.
	maxFound = 1_000_000
	// namesShown is how many of its players a warning names.
	namesShown = 10
)

// planSearch plans a job from a search. The job is named after the question and not
// the results, and records where the log ended, so that a later run finds the same rows.
func (b *bulkRun) planSearch(search url.Values) (bulk.JobPlan, error) {
	order := b.order
	question := sha256.Sum256(fmt.Appendf(nil, "%s %v %t %d", search.Encode(), order.Each, order.TakeWhatIsLeft, order.Refund))
	order.Job = order.NameFor(question[:])
	if !search.Has("to_position") {
		end, err := b.searchEnd(order.Job)
		if err != nil {
			return bulk.JobPlan{}, err
		}
		search.Set("to_position", end)
	}
	source := searchSource + search.Encode()
	ids, err := b.find(search)
	if err != nil {
		return bulk.JobPlan{}, err
	}
	if order.Kind != bulk.Void && search.Has("player") && len(ids) > 1 {
		b.cmd.PrintErrf("Warning: every player whom these commits name has a row, and not only %s. The first are %s.\n",
			withoutControls(search.Get("player")), strings.Join(ids[:min(len(ids), namesShown)], ", "))
	}
	return bulk.FromList(order, b.rules, source, ids)
}

// searchEnd returns the last position that a job's search covered, or for a new job the log's.
func (b *bulkRun) searchEnd(name string) (string, error) {
	job, err := b.client.Job(b.cmd.Context(), name)
	if client.Code(err) != "unknown_job" {
		earlier, _ := url.ParseQuery(strings.TrimPrefix(job.Source, searchSource)) // A file's name gives none, and then another digest.
		return earlier.Get("to_position"), err
	}
	var newest projections.Page[logsearch.LogEntry]
	if err := b.client.Read(b.cmd.Context(), "commits?limit=1", &newest); err != nil || len(newest.Items) == 0 {
		return "", err
	}
	return strconv.FormatInt(newest.Items[0].Position, 10), nil
}

// find returns each player whom the commits of a search name, or each thing that they ended, newest first.
func (b *bulkRun) find(search url.Values) (ids []string, _ error) {
	seen, say := map[string]bool{}, progressOf(b.cmd)
	search.Set("limit", strconv.Itoa(projections.MaxPageSize))
	for {
		var page projections.Page[logsearch.LogEntry]
		if err := b.client.Read(b.cmd.Context(), searchSource+search.Encode(), &page); err != nil {
			return nil, err
		}
		for _, entry := range page.Items {
			for _, id := range b.subjectsOf(entry) {
				if !seen[id] {
					seen[id], ids = true, append(ids, id)
				}
			}
		}
		if len(ids) > maxFound {
			return nil, fmt.Errorf("the search finds more than %d rows; split it with --from and --to", maxFound)
		}
		if page.NextCursor == nil {
			return ids, nil
		}
		say("%d rows found", len(ids))
		search.Set("cursor", *page.NextCursor)
	}
}

func (b *bulkRun) subjectsOf(entry logsearch.LogEntry) (ids []string) {
	if b.order.Kind != bulk.Void {
		for _, id := range entry.Players {
			ids = append(ids, string(id))
		}
		return ids
	}
	for _, event := range entry.Events {
		if ending := endingOf(event); ending != nil {
			ids = append(ids, ending.Ends())
		}
	}
	return ids
}

// endingOf decodes an event that ends something which can be voided. It returns nil for any other.
func endingOf(stored commit.StoredEvent) void.Ending {
	for _, empty := range realm.Events {
		if _, ends := empty.(void.Ending); ends && empty.EventType() == stored.Type {
			ending := reflect.New(reflect.TypeOf(empty).Elem()).Interface().(void.Ending)
			if json.Unmarshal(stored.Data, ending) == nil {
				return ending
			}
		}
	}
	return nil
}
