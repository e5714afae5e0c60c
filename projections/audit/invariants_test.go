package audit

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"starledger/aggregates/duel"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/match"
	"starledger/aggregates/personal"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/solo"
	"starledger/aggregates/trade"
	"starledger/commands/playtest"
)

// pile is what an account has of one asset.
type pile struct {
	account ledger.Account
	asset   ledger.Asset
}

// witness keeps its own books from the commits alone. After each commit it checks
// the ledger's promises, and holds its books to those that the writer keeps.
type witness struct {
	*testing.T
	state *realm.State
	// amounts counts all of a pile, and bound its bound copies.
	amounts, bound map[pile]int64
	// in has every player, and what they are in, if anything.
	in map[player.ID]string
	// wagers are the starts of the open matches with stakes.
	wagers map[string]*match.Started
	// ceilings has the highest of each currency in any rule set so far: a lower one takes nothing away.
	ceilings ruleset.Amounts
}

// watch makes a witness see each commit of a game that has no player yet.
func watch(t *testing.T, c *crowd) *witness {
	w := &witness{
		T:        t,
		state:    c.state,
		amounts:  map[pile]int64{},
		bound:    map[pile]int64{},
		in:       map[player.ID]string{},
		wagers:   map[string]*match.Started{},
		ceilings: ruleset.Amounts{},
	}
	c.saw = func(done *commit.Commit) {
		c.See(done)
		w.see(done)
	}
	return w
}

func (w *witness) enter(c *commit.Commit, id string, players ...player.ID) {
	for _, p := range players {
		if w.in[p] != "" {
			w.Fatalf("commit %d: %s is in %s and %s at once", c.Position, p, w.in[p], id)
		}
		w.in[p] = id
	}
}

func (w *witness) leave(players ...player.ID) {
	for _, p := range players {
		w.in[p] = ""
	}
}

func (w *witness) post(c *commit.Commit, p ledger.Posting) {
	from, to := pile{p.From, p.Asset}, pile{p.To, p.Asset}
	w.amounts[from] -= p.Amount
	w.amounts[to] += p.Amount
	if p.Bound && p.Asset.IsCard() {
		w.bound[from] -= p.Amount
		w.bound[to] += p.Amount
	}
	takenBack := p.Kind == ledger.Removal || p.Kind == ledger.Voiding && p.To.IsSystem()
	if p.Bound && !p.From.IsSystem() && !takenBack && p.Kind != ledger.Merge {
		w.Fatalf("commit %d: a bound copy changes hands: %+v", c.Position, p)
	}
	overdrawn := w.bound[from] < 0 || w.amounts[from] < w.bound[from]
	if overdrawn && (!p.From.IsSystem() || p.From == ledger.Escrow) {
		w.Fatalf("commit %d: %+v is overdrawn", c.Position, from)
	}
}

func (w *witness) see(c *commit.Commit) {
	if c.Refusal() != nil && len(c.Events) > 1 {
		w.Fatalf("commit %d is refused, and yet has %d events", c.Position, len(c.Events))
	}
	for _, event := range c.Events {
		w.fold(c, event)
	}
	for _, currency := range w.state.Rulebook.Current().Rules.AllCurrencies() {
		w.ceilings[currency.ID] = max(w.ceilings[currency.ID], currency.MaxBalance)
	}
	var faults []error
	for _, id := range realm.PlayersOf(c.Events) {
		faults = append(faults, w.checkCurrencies(id))
	}
	if len(c.Events) > 1 {
		faults = append(faults, w.checkCards(), w.checkSums(), w.checkEscrow())
	}
	if err := errors.Join(faults...); err != nil {
		w.Fatalf("commit %d: %v", c.Position, err)
	}
}

func (w *witness) fold(c *commit.Commit, event commit.Event) {
	for posting := range ledger.PostingsOf(event) {
		w.post(c, posting)
	}
	switch e := event.(type) {
	case *player.Registered:
		w.leave(e.Player)
	case *duel.Started:
		w.enter(c, e.Duel, e.Player)
	case *trade.Opened:
		w.enter(c, e.Trade, e.Players[:]...)
	case *solo.Started:
		w.enter(c, e.Session, e.Player)
	case *match.Started:
		w.enter(c, e.Match, e.Players[:]...)
		if e.Stakes != nil {
			w.wagers[e.Match] = e
		}
	case *duel.Ended:
		w.leave(e.Player)
	case *trade.Settled:
		w.leave(e.Players[:]...)
	case *trade.OffersSettled:
		w.leave(e.Players[:]...)
	case *trade.Cancelled:
		w.leave(e.Players[:]...)
	case *solo.Ended:
		w.leave(e.Player)
	case *match.Ended:
		w.leave(e.Players[:]...)
		delete(w.wagers, e.Match)
	}
}

// checkCurrencies holds a player's currencies to the writer's book, and to their ceilings.
func (w *witness) checkCurrencies(id player.ID) error {
	for currency, ceiling := range w.ceilings {
		asset := ledger.Money(currency)
		has, kept := w.amounts[pile{ledger.Of(id), asset}], w.state.Book(id).Amount(asset)
		var staked int64
		if started := w.wagers[w.in[id]]; started != nil && asset == ledger.Stars {
			staked = started.Stakes.Stars
		}
		if has != kept || has+staked > ceiling {
			return fmt.Errorf("the movements give %s %d %s and the writer %d, with %d staked and a ceiling of %d",
				id, has, currency, kept, staked, ceiling)
		}
	}
	return nil
}

// checkCards holds each card in the writer's books to the movements. The sums show one that the books lack.
func (w *witness) checkCards() error {
	for id := range w.in {
		for _, h := range w.state.Book(id).Holdings {
			p := pile{ledger.Of(id), ledger.Card(h.Card)}
			if w.amounts[p] != int64(h.Copies) || w.bound[p] != int64(h.Bound) {
				return fmt.Errorf("the movements give %s %d of %s, %d bound, and the writer %+v", id, w.amounts[p], p.asset, w.bound[p], h)
			}
		}
	}
	return nil
}

// checkSums adds the players' books, as the writer keeps them, to the system
// accounts, as the movements give them. The movements alone would always sum to zero.
func (w *witness) checkSums() error {
	sums := map[ledger.Asset]int64{}
	for p, amount := range w.amounts {
		if p.account.IsSystem() {
			sums[p.asset] += amount
		}
	}
	for id := range w.in {
		book := w.state.Book(id)
		for currency := range w.ceilings {
			sums[ledger.Money(currency)] += book.Amount(ledger.Money(currency))
		}
		for _, h := range book.Holdings {
			sums[ledger.Card(h.Card)] += int64(h.Copies)
		}
	}
	return allZero("all accounts hold", sums)
}

// checkEscrow holds the movements of the escrow to what the starts of the open matches say is staked.
func (w *witness) checkEscrow() error {
	surplus := map[ledger.Asset]int64{}
	for p, amount := range w.amounts {
		if p.account == ledger.Escrow {
			surplus[p.asset] = amount
		}
	}
	for _, started := range w.wagers {
		surplus[ledger.Stars] -= 2 * started.Stakes.Stars
		for _, card := range started.Stakes.Cards {
			surplus[ledger.Card(card)]--
		}
	}
	return allZero("beyond the stakes, the escrow holds", surplus)
}

func allZero(subject string, sums map[ledger.Asset]int64) error {
	for asset, sum := range sums {
		if sum != 0 {
			return fmt.Errorf("%s %d of %s", subject, sum, asset)
		}
	}
	return nil
}

func TestRandomPlayKeepsTheLedgersPromises(t *testing.T) {
	games := playtest.Games(t)
	// The third rule set has a low ceiling. Played alone, no higher one excuses a balance.
	for seed, some := range [][2]int{{0, len(games)}, {0, 2}, {2, 3}, {4, 5}} {
		c := newCrowd(t, uint64(seed), games[some[0]:some[1]])
		watch(t, c)
		c.play(4000)
		if c.Accepted["TradeSettled.v1"] == 0 || c.Accepted["StakesDrawn.v1"] == 0 {
			t.Errorf("seed %d had too little play: %v", seed, c.Accepted)
		}
	}
}

// Each fault is a change to the writer's books that no movement shows to the witness.
func TestTheWitnessSeesPlantedFaults(t *testing.T) {
	stars := func(w *witness) error { return w.checkCurrencies("ann") }
	for _, fault := range []struct {
		command, body string
		check         func(*witness) error
		want          string
	}{
		{"grant", `"stars":1`, (*witness).checkSums, "all accounts hold 1 of stars"},
		{"grant", `"cards":[56]`, (*witness).checkSums, "all accounts hold 1 of card 56"},
		{"remove", `"cards":[55]`, (*witness).checkSums, "all accounts hold -1 of card 55"},
		{"grant", `"cards":[55]`, (*witness).checkCards, "give ann 1 of card 55"},
		{"remove", `"stars":1`, stars, "give ann 9 stars and the writer 8"},
	} {
		c := newCrowd(t, 0, []playtest.Game{playtest.SampleWith(t, playtest.Lenient...)})
		w := watch(t, c)
		c.send("register-player", `{"player":"ann"}`)
		c.send("grant", `{"player":"ann","stars":9,"cards":[55],"reason":"r"}`)
		c.saw = nil
		c.send(fault.command, `{"player":"ann",%s,"reason":"r"}`, fault.body)
		if err := fault.check(w); err == nil || !strings.Contains(err.Error(), fault.want) {
			t.Errorf("after an unseen %s of %s: want %q, got %v", fault.command, fault.body, fault.want, err)
		}
	}
}

func TestTheWitnessSeesAStakeOfNoMatch(t *testing.T) {
	w := watch(t, newCrowd(t, 0, playtest.Games(t)))
	w.post(&commit.Commit{}, ledger.Posting{From: ledger.Shop, To: ledger.Escrow, Asset: ledger.Stars, Amount: 3})
	if err := w.checkEscrow(); err == nil || !strings.Contains(err.Error(), "the escrow holds 3 of stars") {
		t.Errorf("got %v", err)
	}
}

// A decision that changed the state, or a field that a snapshot lost, would make the two logs differ.
func TestPlayIsTheSameFromASnapshotOrAReplay(t *testing.T) {
	games := playtest.Games(t)
	steady, restarted := newCrowd(t, 1, games), newCrowd(t, 1, games)
	replayed := restarted.state.Clone()
	restarted.saw = func(done *commit.Commit) {
		restarted.See(done)
		log := bytes.TrimSpace(restarted.log.Bytes())
		record, err := commit.ParseLine(done.Position, log[bytes.LastIndexByte(log, '\n')+1:])
		must(t, err)
		decoded, err := realm.Open(record)
		must(t, err)
		must(t, personal.Reveal(decoded, func(name commit.KeyName) []byte { return restarted.secrets[name] }))
		must(t, replayed.Apply(decoded))
	}
	for range 100 {
		steady.play(50)
		restarted.play(50)
		var snapshot bytes.Buffer
		must(t, replayed.Save(&snapshot))
		loaded, err := realm.Load(&snapshot)
		must(t, err)
		restarted.state = loaded
	}
	if steady.state.Mark != restarted.state.Mark {
		t.Errorf("the logs end at %v and %v", steady.state.Mark, restarted.state.Mark)
	}
}
