package traces

import (
	"cmp"
	"slices"

	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/balances"
	"starledger/projections/rules"
)

// DefaultRatio is how many times as much must go one way as the other.
const DefaultRatio = 4

// Pair is two players, of whom one gave far more than they got back. A value is
// amounts of currency, plus the prices of cards. The smallest unit of any currency counts as 1.
type Pair struct {
	From      player.ID `json:"from" doc:"The player who gave more."`
	To        player.ID `json:"to" doc:"The player who got more."`
	Given     int64     `json:"given" doc:"The value that went from the one to the other."`
	Returned  int64     `json:"returned" doc:"The value that came back."`
	Exchanges int       `json:"exchanges" doc:"The trades, wagers, transfers, payments and voids between them."`

	GivenGoods    Passed `json:"given_goods" doc:"What given is the value of."`
	ReturnedGoods Passed `json:"returned_goods" doc:"What returned is the value of."`
}

// Passed is the sum of what went from one player to another.
type Passed struct {
	Amounts ruleset.Amounts `json:"amounts,omitempty" doc:"How much of each currency, by its id."`
	Cards   int64           `json:"cards,omitzero" doc:"How many copies of cards."`
}

func (p *Passed) add(h Handover) {
	asset := balances.ParseAsset(h.Asset)
	if asset.IsCard() {
		p.Cards += h.Amount
		return
	}
	if p.Amounts == nil {
		p.Amounts = ruleset.Amounts{}
	}
	id := ruleset.CurrencyID(h.Asset)
	p.Amounts[id] = min(p.Amounts[id]+h.Amount, ruleset.MaxBalance)
}

// OneWayPairs are the pairs of a realm whose exchanges run one way.
type OneWayPairs struct {
	Items        []Pair `json:"items" doc:"Largest difference first."`
	Total        int    `json:"total" doc:"How many pairs there are, listed or not."`
	FromPosition *int64 `json:"from_position" doc:"Null if the whole period was weighed. Otherwise it has too many movements, and only those from this position on were."`
}

// OneWay weighs what passed between every two players in a period.
func OneWay(r *projections.Reader, period projections.Period, ratio int64, limit int) (found OneWayPairs, err error) {
	if err := period.Check(); err != nil {
		return found, err
	}
	scales, err := newScales(r)
	if err != nil {
		return found, err
	}
	from, err := eachHandover(r, period, scales.add)
	pairs := scales.oneWay(ratio)
	return OneWayPairs{Items: pairs[:min(len(pairs), limit)], Total: len(pairs), FromPosition: from}, err
}

// scales add up the value that goes each way between players.
type scales struct {
	rules *ruleset.RuleSet
	// dearest has the highest price of each rarity, and of all under "".
	dearest map[ruleset.Rarity]int64
	// Each pair's From is the lesser id, until oneWay turns it.
	pairs map[player.Pair]*weighing
}

type weighing struct {
	Pair
	// position is that of the last exchange, which may have several handovers.
	position int64
}

func newScales(r *projections.Reader) (*scales, error) {
	current, err := rules.Current(r)
	if err != nil {
		return nil, err
	}
	s := &scales{rules: current.Rules, dearest: map[ruleset.Rarity]int64{}, pairs: map[player.Pair]*weighing{}}
	for _, card := range s.rules.Cards {
		if price, forSale := shopPrice(&card); forSale {
			s.dearest[card.Rarity] = max(s.dearest[card.Rarity], price)
			s.dearest[""] = max(s.dearest[""], price)
		}
	}
	return s, nil
}

func shopPrice(card *ruleset.Card) (price int64, forSale bool) {
	if card.StarCost != nil {
		price = *card.StarCost
	}
	for _, amount := range card.CostAmounts {
		price += amount
	}
	return price, card.StarCost != nil || len(card.CostAmounts) > 0
}

// price returns the value of one of an asset. A card that the shop does not sell
// is seldom worthless, so it counts as the dearest of its rarity, or else of all.
func (s *scales) price(asset ledger.Asset) int64 {
	card := s.rules.Card(asset.Card)
	if card == nil { // It is a currency, or a retired card.
		return 1
	}
	if price, forSale := shopPrice(card); forSale {
		return price
	}
	return cmp.Or(s.dearest[card.Rarity], s.dearest[""], 1)
}

// plus adds a handover's value to a sum, which stops at the largest amount that an answer may have.
func (s *scales) plus(sum int64, h Handover) int64 {
	price := s.price(balances.ParseAsset(h.Asset))
	if price > 0 && h.Amount > (ruleset.MaxBalance-sum)/price {
		return ruleset.MaxBalance
	}
	return sum + h.Amount*price
}

// add takes handovers in the order of their positions.
func (s *scales) add(h Handover) {
	// A merge always runs one way, and is no gift.
	if h.Kind == ledger.Merge {
		return
	}
	key := h.pair()
	w := s.pairs[key]
	if w == nil {
		w = &weighing{Pair: Pair{From: key[0], To: key[1]}}
		s.pairs[key] = w
	}
	if h.From == w.From {
		w.Given = s.plus(w.Given, h)
		w.GivenGoods.add(h)
	} else {
		w.Returned = s.plus(w.Returned, h)
		w.ReturnedGoods.add(h)
	}
	if h.Position != w.position {
		w.Exchanges++
		w.position = h.Position
	}
}

// oneWay returns the pairs in which at least ratio times as much went one way.
func (s *scales) oneWay(ratio int64) (pairs []Pair) {
	for _, w := range s.pairs {
		p := w.Pair
		if p.Given < p.Returned {
			p.From, p.To = p.To, p.From
			p.Given, p.Returned = p.Returned, p.Given
			p.GivenGoods, p.ReturnedGoods = p.ReturnedGoods, p.GivenGoods
		}
		if p.Given > p.Returned && p.Given/ratio >= p.Returned {
			pairs = append(pairs, p)
		}
	}
	slices.SortFunc(pairs, func(a, b Pair) int {
		return cmp.Or(cmp.Compare(b.Given-b.Returned, a.Given-a.Returned), cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To))
	})
	return pairs
}
