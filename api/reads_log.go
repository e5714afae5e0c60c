package api

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/commands"
	"starledger/commands/catalogue"
	"starledger/projections"
	"starledger/projections/logsearch"
)

type searchParams struct {
	Player  player.ID       `json:"player,omitzero" doc:"Only commits whose events name this player."`
	Server  presence.Server `json:"server,omitzero" doc:"Only commits whose events name this game server."`
	Type    string          `json:"type,omitzero" maxLength:"64" example:"AssetsMoved" doc:"An event type, with or without its version. Refusals are CommandRefused."`
	Command string          `json:"command,omitzero" maxLength:"64" example:"grant" doc:"Only commits of this command."`
	Key     string          `json:"key,omitzero" maxLength:"128" doc:"An idempotency key."`
	Sender  string          `json:"sender,omitzero" maxLength:"64" doc:"The id of an API key, or root, or ledger."`
	Refusal commit.Code     `json:"refusal,omitzero" maxLength:"64" example:"insufficient_stars" doc:"The code of a refusal."`
	ID      string          `json:"id,omitzero" maxLength:"512" doc:"A text that an event has as a whole value, such as the id of a trade or the ref of an exchange."`
	Order   string          `json:"order,omitzero" enum:"newest,oldest" default:"newest" doc:"Which commits come first."`
	PeriodParams
	PageParams
}

func searchCommits(ctx context.Context, p *searchParams, at place) (logsearch.SearchPage, error) {
	// The wait for a turn takes nothing from the search, which bounds its own time.
	return logsearch.Search(context.WithoutCancel(ctx), at.realm, at.head, logsearch.Query{
		Player: p.Player, Server: p.Server, Type: p.Type, Command: p.Command,
		Key: p.Key, Sender: p.Sender, Refusal: p.Refusal, ID: p.ID,
		Period: projections.Period(p.PeriodParams), OldestFirst: p.Order == "oldest",
	}, p.paging())
}

type commitParams struct {
	Position int64 `json:"position" minimum:"1" doc:"The commit's number in the log, from 1."`
}

func getCommit(ctx context.Context, p *commitParams, at place) (logsearch.LogEntry, error) {
	return logsearch.EntryAt(ctx, at.realm, at.head, p.Position)
}

type actionsParams struct {
	Positions string `json:"positions" maxLength:"2000" example:"7,12" doc:"The positions of up to 100 commits, with commas between."`
}

func getActions(ctx context.Context, p *actionsParams, at place) (logsearch.Actions, error) {
	var positions []int64
	for text := range strings.SplitSeq(p.Positions, ",") {
		position, err := strconv.ParseInt(text, 10, 64)
		if err != nil || position < 1 {
			return logsearch.Actions{}, projections.Invalid("positions: %.20q is not a commit's position", text)
		}
		positions = append(positions, position)
	}
	if len(positions) > logsearch.MaxActions {
		return logsearch.Actions{}, projections.Invalid("positions: there are %d, and the most is %d", len(positions), logsearch.MaxActions)
	}
	return logsearch.ActionsAt(ctx, at.realm, at.head, positions)
}

// logTerms are the values that the filters of a search can have.
type logTerms struct {
	Commands []string      `json:"commands" doc:"Every command's name, the ledger's own included."`
	Types    []string      `json:"types" doc:"Every event type, without its version."`
	Refusals []commit.Code `json:"refusals" doc:"Every refusal's code."`
}

func getLogTerms(context.Context, *struct{}, place) (logTerms, error) {
	terms := logTerms{Commands: slices.Clone(commands.OwnCommands), Types: logsearch.EventNames()}
	for _, command := range catalogue.Commands {
		terms.Commands = append(terms.Commands, command.Name)
		terms.Refusals = append(terms.Refusals, command.Refusals...)
	}
	slices.Sort(terms.Commands)
	slices.Sort(terms.Refusals)
	terms.Refusals = slices.Compact(terms.Refusals)
	return terms, nil
}
