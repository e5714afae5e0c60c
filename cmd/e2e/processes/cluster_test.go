//go:build unix

package processes

import (
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"starledger/cmd/e2e/ledgertest"
	"starledger/infra/storetest/esdbtest"
	"starledger/infra/storetest/pgtest"
)

// cluster is two processes on one log, with one folder of keys.
type cluster struct {
	shell
	args  []string
	nodes [2]*process
}

var sharedSetups = []ledgertest.Setup{
	{Log: ledgertest.Postgres, Views: ledgertest.Postgres},
	{Log: ledgertest.ESDBDouble, Views: ledgertest.Postgres},
}

// startCluster starts both nodes at once, on stores that are empty.
func startCluster(t testing.TB, log, views string, args ...string) *cluster {
	return newShell(t).startCluster(log, views, args...)
}

func (s shell) startCluster(log, views string, args ...string) *cluster {
	c := &cluster{shell: s}
	c.args = append(args, "--log", log, "--views", views, "--key-dir", "keys", "--rules", ledgertest.SmallGame().Dir(s.t))
	for i := range c.nodes {
		c.nodes[i] = c.launch(append(c.args, "--data", fmt.Sprint("node", i))...)
	}
	for _, node := range c.nodes {
		node.greeted()
	}
	return c
}

func eachSharedSetup(t *testing.T, test func(t *testing.T, log, views string)) {
	for _, setup := range sharedSetups {
		t.Run(setup.String(), func(t *testing.T) {
			log, views := setup.Prepare(t).URLs(t)
			test(t, log, views)
		})
	}
}

func (c *cluster) restart(i int) {
	c.nodes[i] = c.serve(append(c.args, "--data", fmt.Sprint("node", i), "--listen", c.nodes[i].address())...)
	c.nodes[i].Ready()
}

// writer returns the index of the node that writes the main realm.
func (c *cluster) writer() int {
	var realms ledgertest.Response
	ledgertest.Eventually(c.t, "the realms are listed", func() bool {
		realms = c.nodes[0].Get("/v1/realms")
		return !realms.Transient()
	})
	if realms.OK().Get(`items.#(realm=="main").writer`).Str == c.nodes[0].URL {
		return 0
	}
	return 1
}

// failOver stops the writer, and returns how long the other node then takes to
// accept a command and show it in a read.
func (c *cluster) failOver(stop func(*process)) (stopped int, took time.Duration) {
	stopped = c.writer()
	other := c.nodes[1-stopped]
	stop(c.nodes[stopped])
	began := time.Now()
	player := fmt.Sprint("after-", began.UnixNano())
	ledgertest.Eventually(c.t, "the other node answers", func() bool {
		return other.SendKeyed(player, "register-player", `{"player":%q}`, player).Status == 200 &&
			other.Get("players/"+player).Status == 200
	})
	return stopped, time.Since(began)
}

func (p *process) pause()  { must(p.T, p.cmd.Process.Signal(syscall.SIGSTOP)) }
func (p *process) resume() { must(p.T, p.cmd.Process.Signal(syscall.SIGCONT)) }

func TestTwoNodesKilledAndPausedInTurnLoseAndDoubleNothing(t *testing.T) {
	eachSharedSetup(t, func(t *testing.T, log, views string) {
		c := startCluster(t, log, views, "--key-cache", "50")
		load := startLoad(t, c.nodes[0].Ready(), c.nodes[1].Ready())
		for range 2 {
			load.progress()
			killed, _ := c.failOver((*process).kill)
			load.progress()
			c.restart(killed)
		}
		for range 2 {
			load.progress()
			paused, _ := c.failOver((*process).pause)
			c.nodes[paused].resume()
			c.nodes[paused].Ready()
		}
		load.progress()
		load.verify(c.nodes[0].Caller)
		load.verify(c.nodes[1].Caller)
	})
}

func TestAWriteThroughOneNodeIsReadAtOnceThroughTheOther(t *testing.T) {
	for _, setup := range append(sharedSetups, ledgertest.Setup{Log: ledgertest.Postgres, Views: ledgertest.SQLite}) {
		t.Run(setup.String(), func(t *testing.T) {
			log, views := setup.Prepare(t).URLs(t)
			c := startCluster(t, log, views, "--test-clock", ledgertest.Start)
			c.nodes[0].Ready().Register("ann")
			c.nodes[1].Ready()
			for i := range 30 {
				a, b := c.nodes[i%2], c.nodes[1-i%2]
				b.Finish(a.StartDuel("ann", 1), "S")
				a.Get("players/ann").OK().Has("stars", fmt.Sprint(5*(i+1)))
			}
			for i := range 2 {
				a, b := c.nodes[i], c.nodes[1-i]
				created := a.Send("create-key", `{"name":"k","role":"server"}`).OK()
				keyed := b.As(created.Get("result.key").Str)
				first := keyed.SendKeyed(fmt.Sprint("k", i), "register-player", `{"player":"p%d"}`, i).OK()
				if again := a.SendKeyed(fmt.Sprint("k", i), "register-player", `{"player":"p%d"}`, i); !again.Replayed() ||
					again.Body != first.Body {
					t.Errorf("through the other node, the key answers %s", again)
				}
				a.Send("revoke-key", `{"id":%s}`, created.Get("result.id").Raw).OK()
				keyed.Get("players/ann").Fails(401, "unauthorized")
				keyed.Send("register-player", `{"player":"eve"}`).Fails(401, "unauthorized")

				realm := a.CreateRealm(fmt.Sprint("realm-", i), ledgertest.SmallGame()).Realm
				b.In(realm).Register("ann")
				duel := b.In(realm).StartDuel("ann", 1).Get("result.duel").Str
				b.Clock(fmt.Sprintf("2027-02-0%dT00:00:00Z", i+1))
				a.In(realm).Get("draws/"+duel).Has("outcome", `"expired"`)
			}
		})
	}
}

func TestRealmsSpreadOverTheNodes(t *testing.T) {
	eachSharedSetup(t, func(t *testing.T, log, views string) {
		c := startCluster(t, log, views)
		writer := c.nodes[c.writer()]
		load := startLoad(t, c.nodes[0].Ready(), c.nodes[1].Ready())
		for _, id := range []string{"a", "b", "c"} {
			writer.CreateRealm(id, ledgertest.SmallGame())
		}
		ledgertest.Eventually(t, "each node writes two realms", func() bool {
			return writer.Get("/v1/realms").Get(fmt.Sprintf(`items.#(writer==%q)#|#`, writer.URL)).Int() == 2
		})
		// The busy realm is never the one to be asked for, so the test asks.
		other := c.nodes[1-c.writer()]
		asking := fmt.Sprintf(`{"node":%s,"address":%q}`, other.Get("/readyz").Get("node").Raw, other.URL)
		writer.Do("POST", "/v1/peer/realms/main/hand-over", "", asking).Is(204)
		load.progress()
		load.verify(writer.Caller)
	})
}

func TestNodesReachEachOtherOverTLS(t *testing.T) {
	cert, key := selfSigned(t, t.TempDir())
	c := startCluster(t, esdbtest.Start(t).URL(), "", "--tls-cert", cert, "--tls-key", key, "--tls-ca", cert)
	for i, node := range c.nodes {
		s := c.with("STARLEDGER_URL="+node.URL, "STARLEDGER_KEY="+node.Key, "STARLEDGER_TLS_CA="+cert)
		// Without a change of writer, the two commits follow the first at once.
		contains(t, s.ok("send", "register-player", fmt.Sprintf(`{"player":"p%d"}`, i)), fmt.Sprintf(`"position": %d`, i+2))
	}
}

// outage stops a store under load, and starts it again.
func (c *cluster) outage(load *load, store string, stop, restart func()) {
	load.progress()
	stop()
	for _, node := range c.nodes {
		ledgertest.Eventually(c.t, "the node is not ready", func() bool { return node.Get("/readyz").Status == 503 })
		node.Get("/healthz").OK()
		refused := node.Send("register-player", `{"player":"during"}`).Fails(503, "unavailable")
		if refused.Header.Get("Retry-After") == "" {
			c.t.Errorf("no Retry-After in %s", refused)
		}
		ledgertest.Eventually(c.t, "a log line names "+store, func() bool {
			return regexp.MustCompile("level=ERROR.*" + regexp.QuoteMeta(store)).MatchString(node.output.String())
		})
	}
	restart()
	load.progress()
	for _, node := range c.nodes {
		node.Ready()
	}
}

// onlyUnavailable checks that an outage cost nothing but 503s, and showed no password.
func (c *cluster) onlyUnavailable(load *load, storeURL string) {
	load.verify(c.nodes[0].Caller)
	parsed, err := url.Parse(storeURL)
	must(c.t, err)
	shown := c.nodes[0].output.String() + c.nodes[1].output.String()
	for _, failure := range load.failures {
		shown += failure.Fails(503, "unavailable").Body
	}
	if password, _ := parsed.User.Password(); password == "" || strings.Contains(shown, password) {
		c.t.Errorf("the password %q is empty, or was shown", password)
	}
}

func TestRestartingPostgreSQLUnderLoadCostsOnly503s(t *testing.T) {
	for _, setup := range sharedSetups {
		t.Run(setup.String(), func(t *testing.T) {
			stores := setup.Prepare(t)
			log, views := stores.URLs(t)
			c := startCluster(t, log, views)
			load := startLoad(t, c.nodes[0].Ready(), c.nodes[1].Ready())
			c.outage(load, "PostgreSQL", stores.Server.Stop, stores.Server.Restart)
			stores.Server.Restart()
			load.progress()
			c.nodes[0].Ready()
			c.onlyUnavailable(load, views)
		})
	}
}

func TestANodeThatStartsBeforeItsStoreWaitsForIt(t *testing.T) {
	server := pgtest.Start(t)
	database := server.NewDatabase(t)
	server.Stop()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, free.Close())

	s := newShell(t)
	p := s.launch("--listen", free.Addr().String(), "--log", database, "--views", database)
	p.URL = "http://" + free.Addr().String()
	ledgertest.Eventually(t, "the node names its store", func() bool { return strings.Contains(p.Get("/readyz").Body, "PostgreSQL") })
	p.Get("/healthz").OK()
	p.Send("register-player", `{"player":"ann"}`).Fails(503, "unavailable")
	server.Restart()
	p.greeted().Ready().Register("ann")

	// A node that was not given the keys cannot join.
	contains(t, s.fails("serve", "--listen", "127.0.0.1:0", "--data", "other", "--log", database), "master.key is missing")
}

// BenchmarkFailover reports how long after the writer's end the other node has
// accepted a command and shown it in a read, under load.
func BenchmarkFailover(b *testing.B) {
	for _, setup := range sharedSetups {
		for _, how := range []string{"killed", "paused"} {
			b.Run(setup.String()+"/"+how, func(b *testing.B) {
				log, views := setup.Prepare(b).URLs(b)
				c := startCluster(b, log, views)
				load := startLoad(b, c.nodes[0].Ready(), c.nodes[1].Ready())
				var longest, total time.Duration
				for b.Loop() {
					load.progress()
					var stopped int
					var took time.Duration
					if how == "killed" {
						stopped, took = c.failOver((*process).kill)
						c.restart(stopped)
					} else {
						stopped, took = c.failOver((*process).pause)
						c.nodes[stopped].resume()
						c.nodes[stopped].Ready()
					}
					longest, total = max(longest, took), total+took
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(total.Seconds()/float64(b.N), "mean-s")
				b.ReportMetric(longest.Seconds(), "max-s")
				load.verify(c.nodes[0].Caller)
			})
		}
	}
}
