// Package traces follows assets from player to player, through the movements. It has no tables of its own.
package traces

import (
	"cmp"
	"slices"

	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/projections"
	"starledger/projections/balances"
	"starledger/projections/players"
)

// The bounds of a trace.
const (
	DefaultDepth = 3
	MaxDepth     = 10
	// MaxPlayers is how many players' histories are read.
	MaxPlayers = 200
	// MaxMovements is how many movements are read in all, by a trace or for
	// the one-way pairs of a realm.
	MaxMovements = 250_000
)

// Query starts a trace at a player, or at a duel.
type Query struct {
	Player player.ID
	Duel   string
	projections.Period
	Depth, Limit int
	Ratio        int64
}

// Trace is where some cards and stars went.
type Trace struct {
	Player      player.ID          `json:"player" doc:"Where the trace starts."`
	Reward      []balances.Balance `json:"reward,omitempty" doc:"What the duel gave, for a trace from a duel."`
	Hops        []Hop              `json:"hops" doc:"Oldest first."`
	Pairs       []Pair             `json:"pairs" doc:"The pairs on those hops whose exchanges run one way, largest first."`
	TakenBack   []Hop              `json:"taken_back" doc:"The voids and removals that took some of it out of play, oldest first. Their to is a system account."`
	Holders     []Holding          `json:"holders" doc:"Where the trail ends, by player and asset."`
	EarlierHops int                `json:"earlier_hops,omitzero" doc:"How many hops of a duel's reward came before the period. They are followed, and not listed."`
	// Bounds is empty if the trace is complete.
	Bounds []string `json:"cut_by" doc:"The bounds that cut the trace short: depth, limit, players or movements. It is empty if none did."`
}

// Hop is a handover that carried some of what is traced.
type Hop struct {
	Handover
	Traced int64 `json:"traced" doc:"How much of the amount is counted as traced."`
	Depth  int   `json:"depth" doc:"1 for a handover by the player at the start."`
}

// lot is traced goods that a player holds.
type lot struct {
	amount int64
	// position and depth are those of the hop that brought them.
	position int64
	depth    int
}

type lotKey struct {
	holder player.ID
	asset  string
}

// tracer goes through the handovers of the players reached so far, in the order
// of time. Copies and stars have no identity, so it takes those that are traced
// to be the first that their holder hands on.
type tracer struct {
	*projections.Reader
	query Query
	// listed is the period whose hops are listed. A duel's reward is followed from its start all the same.
	listed projections.Period
	trace  Trace
	lots   map[lotKey][]lot
	// histories has every handover, given or got, of each player reached, and what was taken back.
	histories map[player.ID][]Handover
	// ahead are those that the players give after the last one looked at.
	ahead     []Handover
	movements int
}

// Follow traces cards and stars onward through trades, wagers and transfers.
func Follow(r *projections.Reader, q Query) (Trace, error) {
	if (q.Player == "") == (q.Duel == "") {
		return Trace{}, projections.Invalid("give either player or duel")
	}
	if err := q.Check(); err != nil {
		return Trace{}, err
	}
	t := &tracer{
		Reader: r, query: q, listed: q.Period, trace: Trace{Player: q.Player},
		lots: map[lotKey][]lot{}, histories: map[player.ID][]Handover{},
	}
	var err error
	if q.Duel != "" {
		err = t.startAtDuel()
	} else {
		_, err = players.Find(r, q.Player)
	}
	if err == nil {
		err = t.reach(t.trace.Player, 0)
	}
	for err == nil && len(t.ahead) > 0 {
		next := t.ahead[0]
		t.ahead = t.ahead[1:]
		err = t.follow(next)
	}
	if err == nil {
		t.trace.Pairs, err = t.pairs()
	}
	if err == nil {
		t.trace.Holders, err = t.holdings()
	}
	return t.trace, err
}

func (t *tracer) startAtDuel() error {
	var position, stars int64
	var card *string
	found, err := t.One(`select player, position, stars, 'card:' || cast(card as text) from duel_ends where duel = $1`,
		[]any{t.query.Duel}, &t.trace.Player, &position, &stars, &card)
	if err != nil || !found {
		return cmp.Or(err, projections.NotFound("unknown_duel", "no duel %q has ended", t.query.Duel))
	}
	t.trace.Reward = []balances.Balance{{Asset: balances.AssetName(ledger.Stars), Amount: stars}}
	if card != nil {
		t.trace.Reward = append(t.trace.Reward, balances.Balance{Asset: *card, Amount: 1})
	}
	for _, reward := range t.trace.Reward {
		if reward.Amount > 0 {
			t.lots[lotKey{t.trace.Player, reward.Asset}] = []lot{{amount: reward.Amount, position: position}}
		}
	}
	t.query.From = nil
	t.query.FromPosition = position
	return nil
}

func (t *tracer) cutBy(bound string) {
	if !slices.Contains(t.trace.Bounds, bound) {
		t.trace.Bounds = append(t.trace.Bounds, bound)
	}
}

// reach reads a player's history, and adds what they give after a position.
func (t *tracer) reach(id player.ID, after int64) error {
	if _, known := t.histories[id]; known {
		return nil
	}
	if len(t.histories) == MaxPlayers {
		t.cutBy("players")
		return nil
	}
	history, read, err := handoversOf(t.Reader, id, t.query, MaxMovements-t.movements)
	t.movements += read
	if t.movements >= MaxMovements {
		t.cutBy("movements")
	}
	t.histories[id] = history
	for _, h := range history {
		if h.From == id && h.Position > after {
			t.ahead = append(t.ahead, h)
		}
	}
	slices.SortStableFunc(t.ahead, func(a, b Handover) int { return cmp.Compare(a.Position, b.Position) })
	return err
}

// follow makes a hop of a handover, if its giver holds some of what is traced.
func (t *tracer) follow(h Handover) error {
	if h.isTakenBack() && h.From == t.query.Player {
		return nil
	}
	hop := t.take(h)
	switch {
	case hop.Traced == 0:
		return nil
	case h.isTakenBack() && len(t.trace.TakenBack) < t.query.Limit:
		t.trace.TakenBack = append(t.trace.TakenBack, hop)
		return nil
	case h.isTakenBack():
		t.cutBy("limit")
		return nil
	case hop.Depth > t.query.Depth:
		t.cutBy("depth")
		return nil
	case len(t.trace.Hops) == t.query.Limit:
		t.cutBy("limit")
		t.ahead = nil
		return nil
	}
	if t.isListed(h) {
		t.trace.Hops = append(t.trace.Hops, hop)
	} else {
		t.trace.EarlierHops++
	}
	key := lotKey{h.To, h.Asset}
	t.lots[key] = append(t.lots[key], lot{amount: hop.Traced, position: h.Position, depth: hop.Depth})
	return t.reach(h.To, h.Position)
}

func (t *tracer) isListed(h Handover) bool {
	from, fromPosition := t.listed.Start()
	return h.At >= from && h.Position >= fromPosition
}

// take uses up the giver's lots, oldest first. A hop is as deep as its shallowest.
func (t *tracer) take(h Handover) Hop {
	if h.From == t.query.Player {
		return Hop{Handover: h, Traced: h.Amount, Depth: 1}
	}
	hop := Hop{Handover: h, Depth: MaxDepth + 1}
	key := lotKey{h.From, h.Asset}
	lots := t.lots[key]
	for len(lots) > 0 && lots[0].position < h.Position && hop.Traced < h.Amount {
		taken := min(lots[0].amount, h.Amount-hop.Traced)
		hop.Traced += taken
		hop.Depth = min(hop.Depth, lots[0].depth+1)
		lots[0].amount -= taken
		if lots[0].amount == 0 {
			lots = lots[1:]
		}
	}
	t.lots[key] = lots
	return hop
}

// pairs weighs all that passed between the two players of each hop.
func (t *tracer) pairs() ([]Pair, error) {
	scales, err := newScales(t.Reader)
	if err != nil {
		return nil, err
	}
	weighed := map[player.Pair]bool{}
	for _, hop := range t.trace.Hops {
		if weighed[hop.pair()] {
			continue
		}
		weighed[hop.pair()] = true
		for _, h := range t.histories[hop.From] {
			if h.pair() == hop.pair() && t.isListed(h) {
				scales.add(h)
			}
		}
	}
	return scales.oneWay(t.query.Ratio), nil
}
