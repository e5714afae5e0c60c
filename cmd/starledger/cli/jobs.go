package cli

import (
	"github.com/spf13/cobra"

	"starledger/api/client"
	"starledger/projections/jobs"
)

func newJobsCommand() *cobra.Command {
	cancel := &cobra.Command{Use: "cancel JOB", Short: "Give up the steps that a job has not taken yet", Args: takes(1, 1)}
	reason := cancel.Flags().String("reason", "", "why it is given up")
	return group("jobs", "List and cancel bulk jobs and corrections",
		remote(&cobra.Command{Use: "list", Short: "List the jobs with their progress, newest first", Args: takes(0, 0)}, listJobs),
		remote(cancel, func(cmd *cobra.Command, c *client.Client, args []string) error {
			body := map[string]string{"job": args[0], "reason": *reason}
			if _, err := c.Send(cmd.Context(), client.Command{Name: "cancel-job", Body: body}, nil); err != nil {
				return err
			}
			return printf(cmd, "Cancelled job %s. The steps that it took stay.\n", args[0])
		}),
	)
}

func listJobs(cmd *cobra.Command, c *client.Client, _ []string) error {
	all, err := readAll[jobs.Job](cmd, c, "jobs")
	if err != nil {
		return err
	}
	var out columns
	out.row("JOB", "STATUS", "STEPS", "DONE", "REFUSED", "STARTED", "BY", "SOURCE", "REASON")
	for _, j := range all {
		out.row(j.Job, j.Status, j.Steps, j.Done, j.Refused, j.StartedAt, j.Sender, j.Source, j.Reason)
	}
	return out.print(cmd)
}
