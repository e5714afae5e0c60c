package balances

import (
	"cmp"
	"math"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections"
)

// book is all that a player had after one of their movements. It has no zeros.
type book struct {
	Currencies ruleset.Amounts          `json:"currencies"`
	Copies     map[ruleset.CardID]int64 `json:"copies"`
	Bound      map[ruleset.CardID]int64 `json:"bound"`

	// last is the id of that movement, or 0 before the first.
	last int64
}

func addTo[K comparable](amounts map[K]int64, key K, change int64) {
	amounts[key] += change
	if amounts[key] == 0 {
		delete(amounts, key)
	}
}

func (b *book) amounts() amounts {
	all := amounts{}
	for currency, amount := range b.Currencies {
		all[ledger.Money(currency)] = amount
	}
	for card, copies := range b.Copies {
		all[ledger.Card(card)] = copies
	}
	return all
}

// change is what one movement did to one player's book.
type change struct {
	at       calendar.Instant
	position int64
	// previous is the id of the player's movement before it.
	previous      int64
	asset         ledger.Asset
	amount, bound int64
}

// undo takes the book back to before its last movement.
func (b *book) undo(c change) {
	b.last = c.previous
	if c.asset.IsCard() {
		addTo(b.Copies, c.asset.Card, -c.amount)
		addTo(b.Bound, c.asset.Card, -c.bound)
	} else {
		addTo(b.Currencies, c.asset.Currency, -c.amount)
	}
}

// changesBack returns up to most of a player's changes, from their movement last back to the first whose id is above after.
func changesBack(r *projections.Reader, id player.ID, last, after, most int64) ([]change, error) {
	if last <= after {
		return nil, nil
	}
	return projections.ReadAll(r, Chain+`
		select m.at, m.position, c.previous, m.asset, case when m.to_account = $1 then m.amount else -m.amount end,
			coalesce((select b.copies from bound_moves b where b.account = $1 and b.movement = m.id), 0)
		from chain c cross join movements m where m.id = c.id order by c.depth`,
		func(row projections.Row, c *change) error {
			var asset string
			err := row.Scan(&c.at, &c.position, &c.previous, &asset, &c.amount, &c.bound)
			c.asset = ParseAsset(asset)
			return err
		}, string(id), last, after, most)
}

// rewind undoes the movements whose ids are above one.
func (b *book) rewind(r *projections.Reader, id player.ID, through int64) error {
	changes, err := changesBack(r, id, b.last, through, math.MaxInt64)
	for _, c := range changes {
		b.undo(c)
	}
	return err
}

// presentBook completes a player's row of accounts with their cards.
func presentBook(r *projections.Reader, id player.ID, account accountRow) (*book, error) {
	b := &book{
		Currencies: ruleset.Amounts{}, Copies: map[ruleset.CardID]int64{}, Bound: map[ruleset.CardID]int64{},
		last: account.lastMovement,
	}
	addTo(b.Currencies, ruleset.StarsID, account.stars)
	for _, currency := range account.currencies {
		addTo(b.Currencies, ruleset.CurrencyID(currency.id), currency.amount)
	}
	cards, err := Holdings(r, id, projections.Present)
	for _, h := range cards {
		addTo(b.Copies, h.Card, int64(h.Copies))
		addTo(b.Bound, h.Card, int64(h.Bound))
	}
	return b, err
}

// bookAt returns a player's book as of a cut. It goes back from the next checkpoint, or else from the present.
func bookAt(r *projections.Reader, id player.ID, cut projections.Cut) (*book, error) {
	through, err := MovementsThrough(r, cut)
	if err != nil {
		return nil, err
	}
	b, err := nextBook(r, id, through)
	if err != nil {
		return nil, err
	}
	return b, b.rewind(r, id, through)
}

func nextBook(r *projections.Reader, id player.ID, movement int64) (*book, error) {
	b := &book{}
	var stored string
	found, err := r.One(`select movement, book `+nextCheckpoint, []any{string(id), movement}, &b.last, &stored)
	if found || err != nil {
		return b, cmp.Or(err, projections.FromJSON(stored, b))
	}
	account, err := storedAccount(r, id)
	if err != nil {
		return nil, err
	}
	return presentBook(r, id, account)
}
