package bench

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
)

const (
	manyClients = 64
	batchSize   = 100
)

// Work is one kind of load.
type Work struct {
	Name    string
	Clients int
	Summary string
	// needs returns what the realm lacks for it, if anything.
	needs func(*Bench) string
	run   func(ctx context.Context, b *Bench, clients int) (Result, error)
}

// Works lists every work, in the order of a whole run.
var Works = []Work{
	{"transfers", manyClients, "one-star transfers between random players", needsStars, transfers},
	{"paced", manyClients, "the same at --rate, timed from when each was due", needsStars, paced},
	{"hot", manyClients, "the same, all to one player", needsStars, hot},
	{"batches", 8, "the same, 100 to a request", needsStars, batches},
	{"exchange", manyClients, "quest rewards for random players, under a limit and a budget", needsNothing, exchanges},
	{"pay", manyClients, "payments of a currency between random players", needsNothing, payments},
	{"duels", manyClients, "won duels, each a start and a finish", needsDuels, duels},
	{"joins", manyClients, "joins of random players, each with a name and an address", needsNothing, joins},
	{"player", 1, "reads of a random player", needsNothing, reads("players/%s")},
	{"movements", 1, "reads of a page of a random player's movements", needsNothing, reads("players/%s/movements")},
	{"place", 1, "reads of a random player's place on a ladder", needsLadder, places},
	{"mixed", 1, "reads of a random player, beside transfers at --rate", needsStars, mixed},
	{playWork, manyClients, "days of a whole game, whose players come and lapse; needs a test clock", needsTestClock, play},
}

func find(names []string) (chosen []Work, err error) {
	var known []string
	for _, work := range Works {
		known = append(known, work.Name)
	}
	if len(names) == 0 {
		names = known
	}
	for _, name := range names {
		i := slices.Index(known, name)
		if i < 0 {
			return nil, fmt.Errorf("there is no work %.64q; the works are %s", name, strings.Join(known, ", "))
		}
		chosen = append(chosen, Works[i])
	}
	return chosen, nil
}

func lacking(lacks bool, what string) string {
	if lacks {
		return what
	}
	return ""
}

func needsNothing(*Bench) string     { return "" }
func needsStars(b *Bench) string     { return lacking(b.rules.Stars == nil, "a rule set with stars") }
func needsDuels(b *Bench) string     { return lacking(b.rules.Duels == nil, "a rule set with duels") }
func needsTestClock(b *Bench) string { return lacking(!b.testClock, "the clock of serve --test-clock") }
func needsLadder(b *Bench) string {
	return lacking(b.ladderMode() == nil, "a rule set with a ladder for reported matches outside arenas")
}

// appendParties appends the start of a body from a random player: to another, if to is empty.
func (b *Bench) appendParties(body []byte, to string) []byte {
	from := rand.N(b.Players)
	body = append(strconv.AppendInt(append(body, `{"from":"p`...), int64(from), 10), `","to":"`...)
	body = append(body, to...)
	if to == "" {
		body = strconv.AppendInt(append(body, 'p'), int64((from+1+rand.N(b.Players-1))%b.Players), 10)
	}
	return append(body, `",`...)
}

func (b *Bench) appendTransfer(body []byte, to string) []byte {
	return append(b.appendParties(body, to), `"amount":1,"reason":"benchmark"}`...)
}

func (b *Bench) transferLoad(clients int, to string) load {
	return b.load(clients, func(ctx context.Context, c *connection, _, _ int) error {
		c.body = b.appendTransfer(c.body[:0], to)
		_, err := c.post(ctx, "commands/transfer-stars")
		return err
	})
}

func transfers(ctx context.Context, b *Bench, clients int) (Result, error) {
	result, err := b.drive(ctx, b.transferLoad(clients, ""))
	b.top = result.PerSecond
	return result, err
}

// pacedLoad measures the top rate first, if it needs that and nothing has.
func (b *Bench) pacedLoad(ctx context.Context, clients int) (l load, err error) {
	if b.Rate == 0 && b.top == 0 {
		_, err = transfers(ctx, b, clients)
	}
	l = b.transferLoad(clients, "")
	l.rate = cmp.Or(float64(b.Rate), b.top/2)
	return l, err
}

func paced(ctx context.Context, b *Bench, clients int) (Result, error) {
	l, err := b.pacedLoad(ctx, clients)
	if err != nil {
		return Result{}, err
	}
	return b.drive(ctx, l)
}

// hot pays a new player, and ends early if they reach the ceiling.
func hot(ctx context.Context, b *Bench, clients int) (Result, error) {
	id := string(appendKey([]byte("hot-")))
	if _, err := b.sendAll(ctx, register(id)); err != nil {
		return Result{}, err
	}
	l := b.transferLoad(clients, id)
	room := b.rules.Stars.MaxBalance
	l.most = min(cmp.Or(l.most, room), room)
	return b.drive(ctx, l)
}

func batches(ctx context.Context, b *Bench, clients int) (Result, error) {
	l := b.load(clients, func(ctx context.Context, c *connection, _, _ int) error {
		c.body = append(c.body[:0], `{"commands":[`...)
		for range batchSize {
			c.body = append(appendKey(append(c.body, `{"name":"transfer-stars","key":"`...)), `","body":`...)
			c.body = append(b.appendTransfer(c.body, ""), "},"...)
		}
		c.body = append(c.body[:len(c.body)-1], "]}"...)
		answer, err := c.post(ctx, "commands")
		if accepted := bytes.Count(answer, []byte(`{"status":200,`)); err == nil && accepted != batchSize {
			err = fmt.Errorf("%d of a batch's %d transfers were accepted: %.500q", accepted, batchSize, stringField(answer, "detail"))
		}
		return err
	})
	l.each = batchSize
	return b.drive(ctx, l)
}

// duels gives each client players of its own, whom it takes in turn, so that nobody
// is in two duels and the limits are reached as late as can be.
func duels(ctx context.Context, b *Bench, clients int) (Result, error) {
	clients = min(clients, b.Players)
	var noLoot atomic.Int64
	opponents := b.rules.Duels.Opponents
	share := b.Players / clients
	result, err := b.drive(ctx, b.load(clients, func(ctx context.Context, c *connection, client, done int) error {
		// A duel that an interruption left open would keep its player from the next run.
		ctx = context.WithoutCancel(ctx)
		c.body = fmt.Appendf(c.body[:0], `{"player":"p%d","opponent":%d,"kind":"free"}`,
			client*share+done%share, opponents[rand.N(len(opponents))].ID)
		answer, err := c.post(ctx, "commands/start-duel")
		if err != nil {
			return err
		}
		c.body = fmt.Appendf(c.body[:0], `{"duel":"%s","outcome":"win","rank":"%c","axis":"%s"}`,
			stringField(answer, "duel"), "SABCD"[rand.N(5)], [...]string{"POW", "TEC"}[rand.N(2)])
		answer, err = c.post(ctx, "commands/finish-duel")
		if bytes.Contains(answer, []byte(`"card":null`)) {
			noLoot.Add(1)
		}
		return err
	}))
	result.NoLoot = noLoot.Load()
	return result, err
}

func joins(ctx context.Context, b *Bench, clients int) (Result, error) {
	return b.drive(ctx, b.load(clients, func(ctx context.Context, c *connection, _, _ int) error {
		n := rand.N(b.Players)
		c.body = fmt.Appendf(c.body[:0], `{"player":"p%d","server":"bench","name":"Player_%[1]d","ip":"198.18.%d.%d"}`, n, n>>8&255, n&255)
		_, err := c.post(ctx, "commands/player-joined")
		return err
	}))
}

// readLoad puts one of the first players into a path.
func (b *Bench) readLoad(clients int, path string, players int) load {
	return b.load(clients, func(ctx context.Context, c *connection, _, _ int) error {
		return c.get(ctx, fmt.Sprintf(path, playerID(rand.N(players))))
	})
}

func reads(path string) func(context.Context, *Bench, int) (Result, error) {
	return func(ctx context.Context, b *Bench, clients int) (Result, error) {
		return b.drive(ctx, b.readLoad(clients, path, b.Players))
	}
}

func places(ctx context.Context, b *Bench, clients int) (Result, error) {
	if err := b.rank(ctx); err != nil {
		return Result{}, err
	}
	return b.drive(ctx, b.readLoad(clients, "ladders/"+b.ladderMode().Ladder+"/players/%s", b.ranked()))
}

func mixed(ctx context.Context, b *Bench, clients int) (Result, error) {
	writes, err := b.pacedLoad(ctx, manyClients)
	if err != nil {
		return Result{}, err
	}
	writes.most = 0
	writing, stop := context.WithCancel(ctx)
	ended := make(chan error)
	go func() {
		_, err := b.drive(writing, writes)
		ended <- err
	}()
	result, err := b.drive(ctx, b.readLoad(clients, "players/%s", b.Players))
	stop()
	if failure := <-ended; !errors.Is(failure, context.Canceled) {
		err = cmp.Or(err, failure)
	}
	return result, err
}
