package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"starledger/api/client"
	"starledger/projections"
	"starledger/projections/logsearch"
)

// defaultLogLimit fills about a screen.
const defaultLogLimit = 50

// queryFlag is a flag that goes to the server as a parameter.
type queryFlag struct{ name, param, usage string }

// queryFlags adds flags to a command, and returns a function that gives the query
// of those that were set. The server checks their values.
func queryFlags(cmd *cobra.Command, flags ...queryFlag) func() url.Values {
	values := map[string]*string{}
	for _, flag := range flags {
		values[flag.param] = cmd.Flags().String(flag.name, "", flag.usage)
	}
	return func() url.Values {
		query := url.Values{}
		for param, value := range values {
			if *value != "" {
				query.Set(param, *value)
			}
		}
		return query
	}
}

var periodFlags = []queryFlag{
	{"from", "from", "the first RFC 3339 `time` that is included"},
	{"to", "to", "the first RFC 3339 `time` that is left out"},
	{"from-position", "from_position", "the first `position` that is included"},
	{"to-position", "to_position", "the last `position` that is included"},
}

// searchFlags say which commits a search of the log wants.
var searchFlags = append([]queryFlag{
	{"player", "player", "a player's `id`"},
	{"server", "server", "a game server's `name`"},
	{"type", "type", "an event's `type`, such as AssetsMoved or CommandRefused"},
	{"command", "command", "a command's `name`"},
	{"idempotency-key", "key", "the `key` that a command was sent with"},
	{"sender", "sender", "the `id` of an API key, or root, or ledger"},
	{"refusal", "refusal", "the `code` of a refusal"},
	{"id", "id", "the `id` of a duel, trade, match or draw"},
}, periodFlags...)

func newLogCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "log [POSITION]",
		Short: "Search the log, refusals included, or print one commit",
		Long: "Search the log, newest first and refusals included, or print the commit at a position.\n" +
			"A commit must meet every flag that is given. It needs a key of the staff.",
		Example: "  starledger log --player alice --type CommandRefused\n" +
			"  starledger log --command grant --from 2027-01-06T00:00:00-05:00 --limit 0\n  starledger log 42",
		Args: takes(0, 1),
	}
	query := queryFlags(cmd, append(slices.Clip(searchFlags), queryFlag{"order", "order", "newest or oldest first (default newest)"})...)
	limit := cmd.Flags().Int("limit", defaultLogLimit, "the most commits to print; 0 prints all")
	asJSON := cmd.Flags().Bool("json", false, "print each commit whole, as a line of JSON")
	return remote(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		switch {
		case *limit < 0:
			return errors.New("--limit must be 0 or more")
		case len(args) == 0:
			return searchLog(cmd, c, query(), *limit, *asJSON)
		case len(query()) > 0:
			return errors.New("give either a position or flags to search by")
		}
		if _, err := strconv.ParseInt(args[0], 10, 64); err != nil {
			return fmt.Errorf("%.64q is not a position; to search, use a flag such as --player", args[0])
		}
		return printRead(cmd, c, "commits/"+args[0])
	})
}

// searchLog prints each page as it comes, since a search may run long.
func searchLog(cmd *cobra.Command, c *client.Client, query url.Values, limit int, asJSON bool) error {
	say := progressOf(cmd)
	for printed := 0; ; {
		size := projections.MaxPageSize
		if limit > 0 {
			size = min(size, limit-printed)
		}
		query.Set("limit", strconv.Itoa(size))
		var page struct {
			projections.Page[json.RawMessage]
			Remaining int64
		}
		if err := c.Read(cmd.Context(), "commits?"+query.Encode(), &page); err != nil {
			return err
		}
		var err error
		if asJSON {
			err = printLines(cmd, page.Items)
		} else {
			err = printEntries(cmd, page.Items, printed == 0)
		}
		printed += len(page.Items)
		switch {
		case err != nil:
			return err
		case page.NextCursor == nil && printed == 0:
			cmd.PrintErrln("No commit matches.")
			return nil
		case page.NextCursor == nil:
			return nil
		case limit > 0 && printed >= limit:
			cmd.PrintErrf("Stopped at %d commits, with %d not searched; --limit 0 prints all.\n", printed, page.Remaining)
			return nil
		}
		say("%d commits left to search", page.Remaining)
		query.Set("cursor", *page.NextCursor)
	}
}

func printLines(cmd *cobra.Command, items []json.RawMessage) error {
	var lines bytes.Buffer
	for _, item := range items {
		lines.Write(item)
		lines.WriteByte('\n')
	}
	_, err := lines.WriteTo(cmd.OutOrStdout())
	return err
}

func printEntries(cmd *cobra.Command, items []json.RawMessage, first bool) error {
	var out columns
	if first && len(items) > 0 {
		out.row("POSITION", "AT", "COMMAND", "SENDER", "PLAYERS", "OUTCOME")
	}
	for _, item := range items {
		var entry logsearch.LogEntry
		if err := json.Unmarshal(item, &entry); err != nil {
			return err
		}
		players := make([]string, len(entry.Players))
		for i, id := range entry.Players {
			players[i] = string(id)
		}
		out.row(entry.Position, entry.At, entry.Command, entry.Sender, cmp.Or(strings.Join(players, ","), "-"), outcomeOf(entry))
	}
	return out.print(cmd)
}

// outcomeOf names a commit's refusal, or each type of its events once.
func outcomeOf(entry logsearch.LogEntry) string {
	if entry.Refusal != "" {
		return "refused: " + string(entry.Refusal)
	}
	var names []string
	for _, event := range entry.Events {
		if name, _, _ := strings.Cut(event.Type, "."); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}
