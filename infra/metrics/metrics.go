// Package metrics owns the Prometheus metrics of one node.
package metrics

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// maxScrapes bounds the scrapes under way, since /metrics needs no key.
const maxScrapes = 4

// Metrics collects what a node does, and serves it. It implements api.Metrics.
type Metrics struct {
	http.Handler
	feeds
	registry *prometheus.Registry
	factory  promauto.Factory
	// realms has each Realm that is watched, by its id.
	realms sync.Map

	requests       *prometheus.HistogramVec
	commands       *prometheus.CounterVec
	appendSeconds  *prometheus.HistogramVec
	appendedCommit *prometheus.CounterVec
	appendedBytes  *prometheus.CounterVec
}

// New returns metrics with a registry of their own.
func New() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(registry)
	histogram := func(name, help string, labels ...string) *prometheus.HistogramVec {
		buckets := prometheus.ExponentialBuckets(0.00025, 2, 16)
		return factory.NewHistogramVec(prometheus.HistogramOpts{Namespace: "starledger", Name: name, Help: help, Buckets: buckets}, labels)
	}
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return factory.NewCounterVec(prometheus.CounterOpts{Namespace: "starledger", Name: name, Help: help}, labels)
	}
	return &Metrics{
		Handler:        promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: maxScrapes}),
		feeds:          newFeeds(factory),
		registry:       registry,
		factory:        factory,
		requests:       histogram("http_request_duration_seconds", "Time to answer an HTTP request.", "route", "status"),
		commands:       counter("commands_total", "Commands that reached this node's writer.", "realm", "command", "outcome"),
		appendSeconds:  histogram("append_duration_seconds", "Time to make one group of commits durable.", "realm"),
		appendedCommit: counter("commits_total", "Commits that this node has appended.", "realm"),
		appendedBytes:  counter("commit_bytes_total", "An upper bound of the size of those commits.", "realm"),
	}
}

// Request records an answered request.
func (m *Metrics) Request(route string, status int, took time.Duration) {
	m.requests.WithLabelValues(cmp.Or(route, "unknown"), strconv.Itoa(status)).Observe(took.Seconds())
}

// Command records the outcome of a command.
func (m *Metrics) Command(realm, name, outcome string) {
	m.commands.WithLabelValues(realm, name, outcome).Inc()
}

// Appended records a durable append.
func (m *Metrics) Appended(realm string, commits, bytes int, took time.Duration) {
	m.appendSeconds.WithLabelValues(realm).Observe(took.Seconds())
	m.appendedCommit.WithLabelValues(realm).Add(float64(commits))
	m.appendedBytes.WithLabelValues(realm).Add(float64(bytes))
}

// Realm is what the gauges of a realm are read from, at each scrape.
type Realm struct {
	ID         string
	Position   func() int64
	Queued     func() int64
	ViewLag    func() int64
	Writing    func() bool
	Available  func() bool
	Conflict   func() bool
	Retention  func() bool
	ClockAhead func() time.Duration
	Silences   func() map[string]time.Duration
	// Private is never served at /metrics, which needs no key.
	Private func(context.Context) (Private, error)
}

// OfRealm returns the private metrics of a realm that is watched.
func (m *Metrics) OfRealm(ctx context.Context, id string) ([]byte, error) {
	realm, _ := m.realms.Load(id)
	private, err := realm.(Realm).Private(ctx)
	if err != nil {
		return nil, err
	}
	return private.Text()
}

// Watch adds the gauges of a realm.
func (m *Metrics) Watch(realm Realm) {
	m.realms.Store(realm.ID, realm)
	gauge := func(name, help string, value func() int64) {
		options := prometheus.GaugeOpts{Namespace: "starledger", Name: name, Help: help, ConstLabels: prometheus.Labels{"realm": realm.ID}}
		m.factory.NewGaugeFunc(options, func() float64 { return float64(value()) })
	}
	flag := func(value func() bool) func() int64 {
		return func() int64 {
			if value() {
				return 1
			}
			return 0
		}
	}
	gauge("position", "The last commit that this node has seen.", realm.Position)
	gauge("queued_commands", "Commands that wait for their answer.", realm.Queued)
	gauge("view_lag_commits", "Commits that the views do not have yet.", realm.ViewLag)
	gauge("writer", "1 if this node writes the realm.", flag(realm.Writing))
	gauge("realm_available", "1 if this node can serve the realm.", flag(realm.Available))
	gauge("node_conflict", "1 if the realm's writer runs but cannot be reached, or has another root key.", flag(realm.Conflict))
	gauge("log_retention_set", "1 if a setting of the store will hide the realm's history.", flag(realm.Retention))
	gauge("clock_ahead_seconds", "How far the realm's time is ahead of this node's clock.", func() int64 {
		return int64(realm.ClockAhead().Seconds())
	})
	gauge("game_servers_alive", "Game servers that send heartbeats. Only the realm's writer counts them.", func() int64 {
		return int64(len(realm.Silences()))
	})
	m.registry.MustRegister(newSilences(realm))
}
