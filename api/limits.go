package api

import (
	"cmp"
	"net"
	"sync"

	"github.com/labstack/echo/v4"

	"starledger/api/admission"
	"starledger/commands"
)

// The default rates for one client address, in requests a second.
const (
	DefaultKeylessRate = 1000
	DefaultFailureRate = 10
	// scrapeRate is apart from the keyless rate, so that public reads from a scraper's
	// address do not stop it.
	scrapeRate = 50
)

// DefaultPlayerRate is for all the tokens of one player, in requests a second.
const DefaultPlayerRate = 10

// What requests are charged, in bytes. The charges are estimates of the memory that
// they take, and the pools bound their sum.
const (
	keyedBytes   = 512 << 20
	keylessBytes = 128 << 20
	// requestBytes covers a goroutine, its headers and buffers, a smallBody and a smallAnswer.
	requestBytes = 64 << 10
	smallBody    = 4 << 10
	smallAnswer  = 16 << 10
	// A body is copied and decoded several times, and an answer is held as values and as JSON.
	bodyCopies   = 8
	answerCopies = 2
	// ruleSetBytes is for a rule set's tables, which may come from the log and not the body.
	ruleSetBytes = 8 << 20
	scrapeBytes  = 1 << 20
)

// Limits are the settings of admission. What is zero has its default.
type Limits struct {
	// KeylessRate is for requests that show no key, and FailureRate for those that
	// fail to authenticate.
	KeylessRate, FailureRate int
	// PlayerRate is for the requests of one player's tokens.
	PlayerRate int
	// TrustedProxies may name a client in X-Forwarded-For.
	TrustedProxies []*net.IPNet
}

// limiters are all that a node's requests can run out of.
type limiters struct {
	keyed, keyless *admission.Pool
	// queues has a pool of commands.MaxQueued for each realm.
	queues sync.Map
	// reads query the views, scans go through history, and parses decode a body that is not small.
	reads, scans, parses admission.Turns

	keylessRates, failureRates, scrapeRates, playerRates *admission.Rates
	clientIP                                             echo.IPExtractor
}

func newLimiters(limits Limits) *limiters {
	// Unless told not to, echo trusts every private address.
	trust := []echo.TrustOption{echo.TrustLoopback(false), echo.TrustLinkLocal(false), echo.TrustPrivateNet(false)}
	for _, proxies := range limits.TrustedProxies {
		trust = append(trust, echo.TrustIPRange(proxies))
	}
	return &limiters{
		keyed:   admission.NewPool(keyedBytes, admission.Shares{Key: 1, Realm: 3}),
		keyless: admission.NewPool(keylessBytes, admission.Shares{Key: 1}),
		reads:   admission.Turns{PerKey: 8, PerRealm: 16, PerNode: 256, Waiting: 1024},
		// Each scan keeps a core and a connection busy, and other reads need some too.
		scans:  admission.Turns{PerKey: 2, PerRealm: 2, PerNode: 2, Waiting: 64},
		parses: admission.Turns{PerKey: 4, PerRealm: 6, PerNode: 16, Waiting: 1024},

		keylessRates: admission.NewRates(cmp.Or(limits.KeylessRate, DefaultKeylessRate)),
		failureRates: admission.NewRates(cmp.Or(limits.FailureRate, DefaultFailureRate)),
		scrapeRates:  admission.NewRates(scrapeRate),
		playerRates:  admission.NewRates(cmp.Or(limits.PlayerRate, DefaultPlayerRate)),
		clientIP:     echo.ExtractIPFromXFFHeader(trust...),
	}
}

func (l *limiters) queueOf(r *commands.Realm) *admission.Pool {
	pool, exists := l.queues.Load(r.ID())
	if !exists {
		pool, _ = l.queues.LoadOrStore(r.ID(), admission.NewPool(commands.MaxQueued, admission.Shares{Key: 3}))
	}
	return pool.(*admission.Pool)
}
