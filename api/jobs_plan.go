package api

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"starledger/commands/bulk"
	"starledger/commands/catalogue"
	"starledger/commands/textfile"
	"starledger/projections"
)

const (
	jobPlanPath = "/jobs/plan"
	// maxPlanBytes has room for a file of 6 MiB in base64. The command line reads larger ones itself.
	maxPlanBytes = 8<<20 + 64<<10
)

type planRequest struct {
	bulk.Order
	Name    string `json:"name" minLength:"1" maxLength:"200" doc:"The file's name, which the job records as its source."`
	Content []byte `json:"content" doc:"A table with a row for each step, as it was saved."`
}

// planJob reads a file into the steps of a job, and records nothing.
func (s *Server) planJob(c echo.Context) error {
	ctx, cancel := context.WithTimeout(c.Request().Context(), projections.MaxWait)
	defer cancel()
	_, _, facts, err := s.admitReader(ctx, c, "start-job")
	if err != nil {
		return err
	}
	body, err := readBody(c, maxPlanBytes)
	if err != nil {
		return err
	}
	var plan bulk.JobPlan
	err = s.parseInTurn(c, body, func() (err error) {
		var request planRequest
		if err := catalogue.Decode(body, &request); err != nil {
			return err
		}
		decoder := textfile.Decoder{Option: "--encoding on the command line"}
		plan, err = bulk.FromFile(request.Order, facts.Rulebook.Current().Rules, request.Name, request.Content, decoder)
		if err != nil {
			return newProblem(http.StatusBadRequest, "invalid_request", "%v", err)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return writeJSON(c, http.StatusOK, plan)
}
