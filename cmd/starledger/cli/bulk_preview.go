package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"starledger/aggregates/ledger"
	"starledger/aggregates/ruleset"
	"starledger/api/client"
	"starledger/commands/bulk"
	"starledger/commands/textfile/spelling"
	"starledger/projections"
	"starledger/projections/jobs"
)

// refusalsShown is how many refused rows are printed.
const refusalsShown = 10

// describe prints what a plan comes to, and how far its job has got.
func (b *bulkRun) describe(plan bulk.JobPlan, job client.Job) error {
	var out columns
	out.row("Job", plan.Job)
	out.row("From", plan.Source)
	out.row("Rows", len(plan.Steps))
	if plan.Kind != bulk.Void {
		out.row("Players", plan.Total.Players)
		out.row("In all", b.goodsInWords(plan.Total.Amounts, int64(plan.Total.Cards)))
	}
	if job.Status != "" {
		out.row("Done before", job.Done)
	}
	for _, notice := range plan.Notices {
		b.cmd.PrintErrln(withoutControls(notice))
	}
	var recent projections.Page[jobs.Job]
	if err := b.client.Read(b.cmd.Context(), "jobs", &recent); err != nil {
		return err
	}
	for _, other := range recent.Items {
		if other.Job != plan.Job && other.Kind == string(plan.Kind) && other.Source == plan.Source {
			b.cmd.PrintErrf("Warning: job %s took %d rows from a source of this name. This is another job, and would do those again.\n",
				other.Job, other.Done)
		}
	}
	return out.print(b.cmd)
}

func (b *bulkRun) goodsInWords(amounts ruleset.Amounts, cards int64) string {
	var parts []string
	for id, amount := range amounts.All() {
		currency, _ := b.rules.Currency(id)
		unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(currency.Decimals)), nil)
		parts = append(parts, fmt.Sprint(new(big.Rat).SetFrac(big.NewInt(amount), unit).FloatString(currency.Decimals), " ", id))
	}
	if cards > 0 {
		parts = append(parts, spelling.Plural(cards, "card"))
	}
	if len(parts) == 0 {
		return "nothing"
	}
	return spelling.List(parts, "and")
}

// takings add up what the previews of voids would take from players.
type takings struct {
	amounts ruleset.Amounts
	cards   int64
}

func (t *takings) add(result json.RawMessage) {
	var void struct {
		Movements         []ledger.Moved         `json:"movements"`
		CurrencyMovements []ledger.CurrencyMoved `json:"currency_movements"`
	}
	_ = json.Unmarshal(result, &void) // The answer of a grant has neither.
	for _, m := range void.Movements {
		if !m.From.IsSystem() {
			t.cards += int64(len(m.Cards))
			t.amounts[ruleset.StarsID] += m.Stars
		}
	}
	for _, m := range void.CurrencyMovements {
		if !m.From.IsSystem() {
			t.amounts[m.Currency] += m.Amount
		}
	}
}

// preview tries the steps that are left.
func (b *bulkRun) preview(plan bulk.JobPlan, steps client.Plan, done int) error {
	var refused []bulk.RefusedRow
	taken, say := takings{amounts: ruleset.Amounts{}}, progressOf(b.cmd)
	err := b.client.PreviewJob(b.cmd.Context(), steps, done, func(step int, outcome client.Outcome) {
		say("%d of %d rows", step, len(plan.Steps))
		if outcome.Problem != nil {
			refused = append(refused, bulk.RefusedRow{Step: step, Code: outcome.Problem.Code, Detail: outcome.Problem.Detail})
		} else if plan.Kind == bulk.Void {
			taken.add(outcome.Result)
		}
	})
	if err != nil {
		return err
	}
	text := fmt.Sprintf("Nothing was recorded. Each on its own, %d would be done and %d refused.\n",
		len(plan.Steps)-done-len(refused), len(refused))
	if plan.Kind == bulk.Void {
		text += "Players would give up " + b.goodsInWords(taken.amounts, taken.cards) + ".\n"
	}
	if err := printf(b.cmd, "%s", text); err != nil || len(refused) == 0 {
		return err
	}
	return b.printRefused(plan, refused)
}

// printRefused counts the refused rows by their code, and shows the first.
func (b *bulkRun) printRefused(plan bulk.JobPlan, refused []bulk.RefusedRow) error {
	var out columns
	counts := map[string]int{}
	for _, row := range refused {
		counts[row.Code]++
	}
	for _, code := range slices.Sorted(maps.Keys(counts)) {
		out.row(fmt.Sprintf("  %d %s", counts[code], code))
	}
	out.row("LINE", "ROW", "REFUSAL")
	for _, row := range refused[:min(len(refused), refusalsShown)] {
		step := plan.Steps[row.Step-1]
		out.row(orDash(projections.OrNil(step.Line)), step.Body.Subject(), row.Detail)
	}
	return out.print(b.cmd)
}
