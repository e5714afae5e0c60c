package metrics

import (
	"bytes"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/common/expfmt"

	"starledger/aggregates/webhook"
	"starledger/projections/economy"
)

// Private is what only a realm's staff may know of it, at one scrape.
type Private struct {
	Realm string
	economy.Stock
	economy.Counts
	Hooks webhook.Hooks
	Delay func(webhook string) time.Duration
}

// scrape makes the metrics of one scrape. Being made anew each time, they keep no
// series of an exchange or a webhook that is gone.
type scrape struct{ promauto.Factory }

func (s scrape) gauge(name, help string, labels ...string) *prometheus.GaugeVec {
	return s.NewGaugeVec(prometheus.GaugeOpts{Namespace: "starledger", Name: name, Help: help}, labels)
}

func (s scrape) counter(name, help string, labels ...string) *prometheus.CounterVec {
	return s.NewCounterVec(prometheus.CounterOpts{Namespace: "starledger", Name: name, Help: help}, labels)
}

// Text returns the metrics in the text format of Prometheus.
func (p Private) Text() ([]byte, error) {
	registry := prometheus.NewRegistry()
	s := scrape{promauto.With(prometheus.WrapRegistererWith(prometheus.Labels{"realm": p.Realm}, registry))}
	s.addStock(p.Stock)
	s.addCounts(p.Counts)
	s.addWebhooks(p.Hooks, p.Delay)
	families, err := registry.Gather()
	var text bytes.Buffer
	for i := 0; err == nil && i < len(families); i++ {
		_, err = expfmt.MetricFamilyToText(&text, families[i])
	}
	return text.Bytes(), err
}

func (s scrape) addStock(stock economy.Stock) {
	s.gauge("rules_version", "The current version of the rule set.").WithLabelValues().Set(float64(stock.Rules))
	s.gauge("players_online", "Players whom a game server has.").WithLabelValues().Set(float64(stock.Online))
	supply := s.gauge("currency_supply", "What players hold or have staked, in the smallest unit.", "currency")
	for currency, amount := range stock.Supply {
		supply.WithLabelValues(currency).Set(float64(amount))
	}
	most := s.gauge("budget_limit", "What an exchange may give in the current period.", "exchange", "currency")
	used := s.gauge("budget_used", "What an exchange has given in the current period.", "exchange", "currency")
	for _, budget := range stock.Budgets {
		most.WithLabelValues(budget.Exchange, budget.Currency).Set(float64(budget.Most))
		used.WithLabelValues(budget.Exchange, budget.Currency).Set(float64(budget.Used))
	}
}

func (s scrape) addCounts(counts economy.Counts) {
	flowLabels := []string{"currency", "kind", "exchange"}
	created := s.counter("currency_created_total", "What a source has brought into play.", flowLabels...)
	payouts := s.counter("currency_payouts_total", "How many times a source has paid.", flowLabels...)
	destroyed := s.counter("currency_destroyed_total", "What a sink has taken out of play.", flowLabels...)
	for flow, volume := range counts.Flows {
		labels := []string{flow.Currency, string(flow.Kind), flow.Exchange}
		if volume.Created > 0 {
			created.WithLabelValues(labels...).Add(volume.Created)
			payouts.WithLabelValues(labels...).Add(volume.Payouts)
		}
		if volume.Destroyed > 0 {
			destroyed.WithLabelValues(labels...).Add(volume.Destroyed)
		}
	}
	refusals := s.counter("refusals_total", "Commands that the rules refused.", "code")
	for code, count := range counts.Refusals {
		refusals.WithLabelValues(string(code)).Add(float64(count))
	}
	active := s.gauge("players_active", "Players who have played within a window of time.", "window")
	for window, players := range counts.Active {
		active.WithLabelValues(window).Set(float64(players))
	}
}

func (s scrape) addWebhooks(hooks webhook.Hooks, delayOf func(string) time.Duration) {
	failures := s.gauge("webhook_failures", "Attempts that have failed since one succeeded.", "webhook")
	delay := s.gauge("webhook_delay_seconds", "The age of the first commit that waits. Only the realm's writer knows it.", "webhook")
	paused := s.gauge("webhook_paused", "1 for a webhook that is paused.", "webhook", "cause")
	for id, hook := range hooks {
		failures.WithLabelValues(id).Set(float64(hook.Failures))
		delay.WithLabelValues(id).Set(delayOf(id).Seconds())
		if hook.Paused != "" {
			paused.WithLabelValues(id, string(hook.Paused)).Set(1)
		}
	}
}
