package processes

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"

	"starledger/cmd/e2e/ledgertest"
)

const (
	monitoring = "examples/monitoring/"
	// scrapeMinutes is the time that is taken to pass between two scrapes.
	scrapeMinutes = 5
)

func TestTheAlertRulesPassTheirOwnTests(t *testing.T) {
	needs(t, "promtool")
	tool(t, filepath.Join(clone, monitoring), nil, "promtool", "check", "config", "--syntax-only", "prometheus.yml")
	tool(t, filepath.Join(clone, monitoring), nil, "promtool", "test", "rules", "alerts_test.yml", "alerts_week_test.yml")
	tested := captures(`alertname: (\w+)`, readText(t, monitoring+"alerts_test.yml")+readText(t, monitoring+"alerts_week_test.yml"))
	alerts := captures(`- alert: (\w+)`, readText(t, monitoring+"alerts.yml"))
	for _, alert := range alerts {
		if !slices.Contains(tested, alert) {
			t.Errorf("%s has no test", alert)
		}
	}
	mentions(t, "docs/monitoring.md", alerts)
}

// recording is what Prometheus would hold of a ledger.
type recording struct {
	*ledgertest.Node
	scrapes int
	// series has the values of each, with a gap for each scrape before its first.
	series map[string][]string
}

var sampleLine = regexp.MustCompile(`(?m)^(starledger_.*) (\S+)$`)

func (r *recording) scrape() {
	for _, found := range sampleLine.FindAllStringSubmatch(r.Get("/metrics").OK().Body+r.Get("metrics").OK().Body, -1) {
		values := r.series[found[1]]
		r.series[found[1]] = slices.Concat(values, slices.Repeat([]string{"_"}, r.scrapes-len(values)), found[2:])
	}
	r.scrapes++
}

// play has some wins, and a little of all else that a panel shows, before a scrape.
func (r *recording) play(wins int, ranks ...string) {
	for i := range wins {
		r.Win(fmt.Sprint("p", i%3), 1, ranks[i%len(ranks)])
	}
	r.Exchange("p0", "daily", "").OK()
	r.Exchange("p0", "toll", "").OK()
	r.Exchange("p0", "none", "").Refused("unknown_exchange")
	r.scrape()
}

// promCheck is an expression that must give one number at the time of the latest scrape.
type promCheck struct {
	Expr     string           `json:"expr"`
	EvalTime string           `json:"eval_time"`
	Samples  []map[string]any `json:"exp_samples"`
}

func (r *recording) expect(expr string, value int) promCheck {
	return promCheck{expr, fmt.Sprintf("%dm", (r.scrapes-1)*scrapeMinutes), []map[string]any{{"labels": "{}", "value": value}}}
}

// evaluate has promtool run the shipped rules on the recording.
func (r *recording) evaluate(t *testing.T, checks []promCheck) {
	var input []map[string]string
	for series, values := range r.series {
		input = append(input, map[string]string{"series": series, "values": strings.Join(values, " ")})
	}
	rules, err := filepath.Abs(filepath.Join(clone, monitoring, "alerts.yml"))
	must(t, err)
	interval := fmt.Sprintf("%dm", scrapeMinutes)
	file, err := json.Marshal(map[string]any{
		"rule_files": []string{rules}, "evaluation_interval": interval,
		"tests": []map[string]any{{"interval": interval, "input_series": input, "promql_expr_test": checks}},
	})
	must(t, err)
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "test.yml"), file, 0o600))
	tool(t, dir, nil, "promtool", "test", "rules", "test.yml")
}

func TestARealSlipAlertsAndEveryPanelHasData(t *testing.T) {
	needs(t, "promtool")
	game := ledgertest.SmallGame().With("exchanges: [{id: daily, give: {stars: 3}, budget: {stars: 900}}, {id: toll, take: {stars: 1}}]")
	r := &recording{Node: ledgertest.Serve(t, ledgertest.Embedded.Prepare(t).Options(t, game)), series: map[string][]string{}}
	r.Register("p0", "p1", "p2")
	id, _ := r.Webhook("https://hooks.invalid", `"topics":["rules"]`)
	r.Send("pause-webhook", `{"webhook":%q}`, id).OK()

	const firing = `count(ALERTS) or vector(0)`
	var checks []promCheck
	for range 12 {
		r.play(12, "S", "A", "B", "C", "D")
		checks = append(checks, r.expect(firing, 0))
	}
	// A rush of the best players is ordinary too.
	for range 2 {
		r.play(40, "S")
		checks = append(checks, r.expect(firing, 0))
	}
	r.Publish(game.Replacing("POW: {S: 5,", "POW: {S: 500,"))
	r.play(12, "S", "A", "B", "C", "D")
	checks = append(checks, r.expect(firing, 1),
		r.expect(`count(ALERTS{alertname="StarledgerPayoutJumped",alertstate="firing",currency="stars",kind="duel_reward"})`, 1))

	dashboard := readText(t, monitoring+"dashboard.json")
	variables := strings.NewReplacer("$realm", "main", "$currency", "stars", "$__rate_interval", "15m")
	queries := gjson.Get(dashboard, "panels.#.targets.#.expr|@flatten").Array()
	for _, query := range queries {
		checks = append(checks, r.expect("count("+variables.Replace(query.Str)+") > bool 0", 1))
	}
	if len(queries) < 10 {
		t.Errorf("the dashboard has only the queries %v", queries)
	}
	r.evaluate(t, checks)

	served := r.Get("/metrics").OK().Body + r.Get("metrics").OK().Body
	for _, name := range captures(`(starledger_\w+)`, dashboard+readText(t, monitoring+"alerts.yml")) {
		if !strings.Contains(served, "\n"+name+"{") {
			t.Errorf("%s is not served", name)
		}
	}
	mentions(t, "docs/monitoring.md", captures(`# TYPE starledger_(\w+)`, r.Get("metrics").OK().Body))
}
