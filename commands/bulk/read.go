package bulk

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/commands/tabular"
	"starledger/commands/textfile"
	"starledger/commands/textfile/spelling"
)

const (
	// MaxFileBytes has room for tabular.MaxRows ids with some amounts.
	MaxFileBytes = 32 << 20
	// maxFaults is how many faults of a file are listed.
	maxFaults = 20
)

// The columns in which a list of refused rows says why. They are not read.
const (
	refusalColumn = "refusal"
	detailColumn  = "detail"
)

// refusedInColumn names the job that refused a row. Such rows are another job, even if they are all of its rows.
var refusedInColumn = tabular.Column{Name: "refused_in"}

var (
	playerColumn = tabular.Column{Name: "player", Required: true, Aliases: strings.Fields("player_id id uuid user_id user account_id")}
	idColumn     = tabular.Column{Name: "id", Required: true, Aliases: strings.Fields("duel trade match receipt purchase award cause")}
)

// reader makes the steps of an order.
type reader struct {
	Order
	goods goodsReader
	// each is what Order.Each says.
	each StepBody
}

func newReader(order Order, rules *ruleset.RuleSet) (r reader, err error) {
	r = reader{Order: order, goods: newGoodsReader(rules)}
	if err := order.check(); err != nil {
		return r, err
	}
	r.each, err = r.goods.readCells(order.Each)
	return r, err
}

// columnsOf returns the columns that a file of some kind may have. The first says whom or what a row is about.
func columnsOf(kind Kind, rules *ruleset.RuleSet) []tabular.Column {
	if kind == Void {
		return []tabular.Column{idColumn}
	}
	return append([]tabular.Column{playerColumn}, newGoodsReader(rules).columns...)
}

// FromFile plans a job with a step for each row of a table. If any row cannot be
// read there is no plan, since the mended file would be another job.
func FromFile(order Order, rules *ruleset.RuleSet, name string, content []byte, decoder textfile.Decoder) (JobPlan, error) {
	r, err := newReader(order, rules)
	if err != nil {
		return JobPlan{}, err
	}
	text, problem := decoder.Decode(content)
	if problem != nil {
		return JobPlan{}, faults(name, []tabular.Problem{*problem})
	}
	table, problems := tabular.Read(text.Content, append(columnsOf(order.Kind, rules), refusedInColumn), refusalColumn, detailColumn)
	if table == nil {
		return JobPlan{}, faults(name, problems)
	}
	steps := make([]PlanStep, 0, len(table.Rows))
	var refusedIn string
	for i, row := range table.Rows {
		refusedIn = max(refusedIn, row.Text(refusedInColumn.Name))
		step, err := r.readRow(row)
		if err == nil && i == len(table.Rows)-1 && total.MatchString(step.Body.Subject()) {
			err = fmt.Errorf("%s looks like a total; remove the row, or move it up if that is a player", spelling.Quote(step.Body.Subject()))
		}
		if err != nil {
			problems = append(problems, tabular.Problem{Line: row.Line, Message: err.Error()})
		} else if order.Kind == Void || !step.Body.empty() {
			steps = append(steps, step)
		}
	}
	if len(steps) == 0 && len(problems) == 0 && len(table.Rows) > 0 {
		problems = append(problems, *textfile.Problemf(table.HeaderLine, "no row has anything to %s; %s", order.Kind, r.goods.advice()))
	}
	if len(problems) > 0 {
		return JobPlan{}, faults(name, problems)
	}
	plan, err := order.plan(name, steps, noticesOf(name, text, table, len(table.Rows)-len(steps)))
	if refusedIn != "" {
		retry := sha256.Sum256([]byte(plan.Digest + refusedIn))
		plan.Job = order.NameFor(retry[:])
	}
	return plan, err
}

func noticesOf(name string, text textfile.Text, table *tabular.Table, empty int) (notices []string) {
	if text.Notice != "" {
		notices = append(notices, name+" "+text.Notice+".")
	}
	for _, header := range table.Unused[:min(len(table.Unused), maxFaults)] {
		notices = append(notices, fmt.Sprintf("The column %s is not read.", spelling.Quote(header)))
	}
	if empty > 0 {
		notices = append(notices, fmt.Sprintf("Rows with no amount and no card are left out: %d.", empty))
	}
	return notices
}

func faults(name string, problems []tabular.Problem) error {
	lines := []string{name + " cannot be used, and nothing was done:"}
	for _, problem := range problems[:min(len(problems), maxFaults)] {
		lines = append(lines, fmt.Sprintf("line %d: %s", problem.Line, problem.Message))
	}
	if more := len(problems) - maxFaults; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return errors.New(strings.Join(lines, "\n"))
}

// FromList plans a job with a step for each of some players, or things to void.
func FromList(order Order, rules *ruleset.RuleSet, source string, ids []string) (JobPlan, error) {
	r, err := newReader(order, rules)
	if err == nil && order.Kind != Void && r.each.empty() {
		err = fmt.Errorf("say what to %s for each player, such as stars=50", order.Kind)
	}
	steps := make([]PlanStep, len(ids))
	for i := 0; err == nil && i < len(ids); i++ {
		steps[i], err = r.step(ids[i], r.each)
	}
	if err != nil {
		return JobPlan{}, err
	}
	return order.plan(source, steps, nil)
}

func (r reader) readRow(row tabular.Row) (step PlanStep, err error) {
	column, goods := idColumn.Name, r.each
	if r.Kind != Void {
		column = playerColumn.Name
		own, err := r.goods.read(row)
		switch {
		case err != nil:
			return step, err
		case r.each.empty():
			goods = own
		case !own.empty():
			return step, errors.New("the row has amounts or cards, and so has the order for each player; give them in one place")
		}
	}
	id := plainID(row.Text(column))
	if rounded.MatchString(id) {
		return step, fmt.Errorf("the id %s has lost digits in a spreadsheet; format the column as text", spelling.Quote(id))
	}
	step, err = r.step(id, goods)
	step.Line = row.Line
	return step, err
}

// total is what a spreadsheet calls its last row.
var total = regexp.MustCompile(`^(?i)(total|totals|sum):?$`)

// rounded is how a spreadsheet saves a long number.
var rounded = regexp.MustCompile(`^\d([.,]\d+)?E\+\d+$`)

// plainID removes what keeps an id from being converted by a spreadsheet.
func plainID(cell string) string {
	if inside, ok := strings.CutPrefix(cell, `="`); ok {
		return strings.TrimSuffix(inside, `"`)
	}
	return strings.TrimPrefix(cell, "'")
}

func (r reader) step(id string, goods StepBody) (step PlanStep, err error) {
	if r.Kind == Void {
		return r.voidStep(id)
	}
	goods.Player, err = player.ParseID(id)
	return PlanStep{Name: string(r.Kind), Body: goods}, err
}

// maxThingID is the longest id that a void takes.
const maxThingID = 128

// voidStep chooses the command by how an id starts.
func (r reader) voidStep(id string) (PlanStep, error) {
	body := StepBody{TakeWhatIsLeft: r.TakeWhatIsLeft, Refund: r.Refund}
	fields := map[string]*string{
		"duel": &body.Duel, "trade": &body.Trade, "match": &body.Match,
		"exchange": &body.Receipt, "purchase": &body.Purchase, "award": &body.Award,
	}
	kind, rest, _ := strings.Cut(id, "-")
	if fields[kind] == nil || rest == "" || len(id) > maxThingID {
		return PlanStep{}, fmt.Errorf("%s is not the id of a duel, trade, match, exchange, purchase or award, such as exchange-812",
			spelling.Quote(id))
	}
	*fields[kind] = id
	return PlanStep{Name: "void-" + strings.Replace(kind, "award", "prize", 1), Body: body}, nil
}
