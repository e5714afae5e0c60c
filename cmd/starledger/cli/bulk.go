package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"starledger/aggregates/ruleset"
	"starledger/api/client"
	"starledger/commands/bulk"
	"starledger/commands/textfile"
	"starledger/commands/textfile/spelling"
	"starledger/projections/balances"
	"starledger/projections/jobs"
	"starledger/projections/rules"
)

// bulkRun is one run of a bulk command.
type bulkRun struct {
	cmd    *cobra.Command
	client *client.Client
	order  bulk.Order
	dryRun bool
	// refusedFile is where the refused rows go, if not to a file named after the job.
	refusedFile string
	rules       *ruleset.RuleSet
}

func newBulkCommand() *cobra.Command {
	return group("bulk", "Grant, remove or void for each row of a file, or each result of a log search",
		newBulkKind(bulk.Grant, "Give many players currencies and cards",
			"  starledger bulk grant affected.csv --each stars=50 --reason \"The outage of 3 June\" --dry-run\n"+
				"  starledger bulk grant --command start-duel --from 2027-06-03T14:00:00Z --to 2027-06-03T15:00:00Z --each stars=50 --reason …"),
		newBulkKind(bulk.Remove, "Take currencies and cards from many players", "  starledger bulk remove overpaid.csv --reason \"Granted twice\""),
		newBulkKind(bulk.Void, "Undo many duels, trades, matches, exchanges, purchases or prizes",
			"  starledger bulk void --player mallory --type TradeSettled --take-what-is-left --reason \"Stolen account\""))
}

func newBulkKind(kind bulk.Kind, short, example string) *cobra.Command {
	cmd := &cobra.Command{
		Use: string(kind) + " [FILE]", Short: short, Example: example, Args: takes(0, 1),
		Long: short + ", as one job.\n\nThe rows come from a CSV file, or from the commits that the search flags find.\n" +
			"After an interruption, run the same command again: it goes on where the job stopped, and does no row twice.",
	}
	run := bulkRun{cmd: cmd, order: bulk.Order{Kind: kind}}
	var each []string
	flags := cmd.Flags()
	flags.StringVar(&run.order.Reason, "reason", "", "why it is done; the log keeps this `text`")
	flags.StringVar(&run.order.Job, "job", "", "the job's `name` (default: one that follows from the rows)")
	flags.BoolVar(&run.dryRun, "dry-run", false, "try every row, and record nothing")
	flags.StringVar(&run.refusedFile, "refused", "", "the `file` for the rows that are refused (default: JOB-refused.csv)")
	if kind == bulk.Void {
		flags.BoolVar(&run.order.TakeWhatIsLeft, "take-what-is-left", false, "void even if the goods are gone, and record the shortfall")
		flags.Int64Var(&run.order.Refund, "refund", 0, "the `stars` that compensate each player of each void")
	} else {
		flags.StringArrayVar(&each, "each", nil, "the same for every player, as `COLUMN=CELL`, such as stars=50 or cards=7x2")
	}
	search := queryFlags(cmd, searchFlags...)
	return withYes(withEncoding(remote(cmd, func(_ *cobra.Command, c *client.Client, args []string) (err error) {
		run.client = c
		if run.order.Each, err = cellsOf(each); err != nil {
			return err
		}
		plan, err := run.plan(args, search())
		if err != nil {
			return err
		}
		return run.carryOut(plan)
	})))
}

func cellsOf(flags []string) (map[string]string, error) {
	cells := map[string]string{}
	for _, flag := range flags {
		column, cell, _ := strings.Cut(flag, "=")
		if cell == "" || cells[column] != "" {
			return nil, fmt.Errorf("--each %.64q: give each column once, with its cell, as in stars=50", flag)
		}
		cells[column] = cell
	}
	return cells, nil
}

func (b *bulkRun) plan(files []string, search url.Values) (bulk.JobPlan, error) {
	if b.dryRun {
		b.order.Reason = cmp.Or(b.order.Reason, "a dry run")
	}
	switch {
	case strings.TrimSpace(b.order.Reason) == "":
		return bulk.JobPlan{}, errors.New("say why with --reason")
	case (len(files) == 0) == (len(search) == 0):
		return bulk.JobPlan{}, errors.New("give either a file or flags to search the log by, such as --command and --from")
	}
	var current rules.PublishedRules
	if err := b.client.Read(b.cmd.Context(), "rules", &current); err != nil {
		return bulk.JobPlan{}, err
	}
	b.rules = &current.Rules
	b.rules.IndexCards()
	if len(files) == 0 {
		return b.planSearch(search)
	}
	if sameFile(files[0], b.refusedFile) {
		return bulk.JobPlan{}, errors.New("--refused names the file that is run, and would replace it; choose another")
	}
	content, err := readAtMost(files[0], bulk.MaxFileBytes)
	if err != nil {
		return bulk.JobPlan{}, err
	}
	decoder := textfile.Decoder{Encoding: encodingOf(b.cmd), Option: "--encoding"}
	return bulk.FromFile(b.order, b.rules, withoutControls(filepath.Base(files[0])), content, decoder)
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

func readAtMost(path string, most int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	content, err := io.ReadAll(io.LimitReader(file, int64(most)+1))
	if len(content) > most {
		return nil, fmt.Errorf("%s has more than %d MiB; split it", path, most>>20)
	}
	return content, err
}

// sendable returns a plan as the client takes it.
func sendable(plan bulk.JobPlan) (converted client.Plan, err error) {
	encoded, err := json.Marshal(plan)
	if err == nil {
		err = json.Unmarshal(encoded, &converted)
	}
	return converted, err
}

func (b *bulkRun) carryOut(plan bulk.JobPlan) error {
	ctx := b.cmd.Context()
	steps, err := sendable(plan)
	if err != nil {
		return err
	}
	job, err := b.client.Progress(ctx, steps)
	if err != nil {
		return err
	}
	if err := b.describe(plan, job); err != nil {
		return err
	}
	switch {
	case job.Status == "finished" && job.Refused > 0:
		b.cmd.PrintErrln("It has been done already, so nothing more happens. To try its refused rows again, run the file that has only those.")
	case job.Status == "finished":
		b.cmd.PrintErrln("It has been done already, so nothing more happens. To do it a second time, give it another name with --job.")
	case b.dryRun:
		return b.preview(plan, steps, job.Done)
	case !confirmed(b.cmd, "Go on?"):
		return errors.New("nothing was done")
	}
	say := progressOf(b.cmd)
	job, err = b.client.RunJob(ctx, steps, func(job client.Job) { say("%d of %d rows", job.Done, job.Steps) })
	if err != nil && job.Status == "open" {
		return fmt.Errorf("%w\nJob %s has stopped at about row %d of %d. Run the same command again to resume it", err, plan.Job, job.Done, job.Steps)
	} else if err != nil {
		return err
	}
	return b.report(plan)
}

// report says how a finished job went, by what the log has of all its runs.
func (b *bulkRun) report(plan bulk.JobPlan) error {
	steps, err := readAll[jobs.RefusedStep](b.cmd, b.client, "jobs/"+plan.Job+"/refusals")
	if err != nil {
		return err
	}
	if err := printf(b.cmd, "Job %s is finished: %d done, %d refused.\n", plan.Job, len(plan.Steps)-len(steps), len(steps)); err != nil {
		return err
	}
	refused := make([]bulk.RefusedRow, len(steps))
	for i, step := range steps {
		refused[i] = bulk.RefusedRow{Step: int(step.Step), Code: string(step.Code), Detail: step.Detail}
	}
	if len(refused) == 0 || b.dryRun {
		return nil
	}
	if err := b.printRefused(plan, refused); err != nil {
		return err
	}
	if b.refusedFile == "" {
		b.refusedFile = plan.Job + "-refused.csv"
	}
	if err := os.WriteFile(b.refusedFile, plan.RefusedCSV(refused, balances.AsText), 0o600); err != nil {
		return err
	}
	return fmt.Errorf("the rules refused %s, now in %s; once the causes are gone, run that file",
		spelling.Plural(len(refused), "row"), shellWord(b.refusedFile))
}
