package api

import (
	"context"
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ruleset"
	"starledger/commands"
	"starledger/commands/catalogue"
	"starledger/commands/rulefiles"
	"starledger/projections"
	"starledger/projections/rules"
)

const (
	rulesCheckPath = "/rules/check"
	publishRules   = "publish-rules"
)

// checkRules does all that publish-rules does before the writer's turn. It is not a
// preview, since those give the command's own result, and a log keeps no diff.
func (s *Server) checkRules(c echo.Context) error {
	ctx, cancel := context.WithTimeout(c.Request().Context(), projections.MaxWait)
	defer cancel()
	who, r, facts, err := s.admitReader(ctx, c, publishRules)
	if err != nil {
		return err
	}
	command, err := permitted(who, publishRules)
	if err != nil {
		return err
	}
	body, err := readBody(c, bodyLimit(command))
	if err != nil {
		return err
	}
	ctx, cancel = context.WithTimeout(c.Request().Context(), commands.AnswerTimeout)
	defer cancel()
	current := facts.Rulebook.Current()
	draft, err := catalogue.CheckPublication(ctx, r, current.Version, body)
	if refusal, refused := errors.AsType[*commit.Refusal](err); refused {
		return s.problemOf(commands.Answer{Refusal: refusal})
	} else if err != nil {
		return err
	}
	difference := rules.Review(current.Version, current.Rules, draft.Rules)
	difference.Notices = draft.Notices
	difference.Settings, err = rulefiles.Settings(draft.Rules)
	if err != nil {
		return err
	}
	if draft.FromFiles {
		err = s.Views.Realm(r.ID()).Read(ctx, facts.Mark.Position, func(reader *projections.Reader) (err error) {
			difference.Warnings, err = rules.Undone(reader, difference.Changes)
			return err
		})
	}
	// Rules can be published while the views are away, and so must a check pass.
	if _, away := errors.AsType[*projections.UnavailableError](err); err != nil && !away {
		return err
	}
	undone := difference.Warnings[:min(len(difference.Warnings), ruleset.MaxWarnings)]
	difference.Warnings = append(undone, draft.Warnings(r.Now())...)
	return writeJSON(c, http.StatusOK, difference)
}
