package audit

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/ruleset"
)

// maxCompactPicks bounds the work that a compact receipt can ask for, since each pick
// goes through a table. The largest pack has 2,000.
const maxCompactPicks = 10_000

// Promise is what a player knows beside the receipt. Nil is not known.
type Promise struct {
	Commitment *commit.Hash
	PlayerSeed *string
	// Earlier are the receipts of the packs that the player opened before, oldest first.
	Earlier []Receipt
	// Fetch returns the receipt of a pack before those.
	Fetch func(draw string) (Receipt, error)
	// Rules returns a version of the published rules, from which a pack's tables are built again.
	Rules func(version int) (*ruleset.RuleSet, error)
}

// Check recomputes the draw. It returns a line for each step that holds, and as an
// error the first that does not.
func (r Receipt) Check(promise Promise) (steps string, err error) {
	c := receiptCheck{receipt: r, promise: promise}
	err = c.checkDraw()
	switch {
	case err != nil:
	case r.Pity != nil:
		err = c.checkCounter()
	case len(promise.Earlier) > 0:
		c.say("The receipt has no pity counter to check against your earlier packs.")
	}
	if err == nil {
		c.conclude()
	}
	return c.steps.String(), err
}

// checkDraw checks all that does not depend on other receipts.
func (c *receiptCheck) checkDraw() error {
	r := c.receipt
	if err := r.checkSecret(c.promise); err != nil {
		return err
	}
	if len(r.Tables) > 0 && len(r.Picks) > maxCompactPicks {
		return fmt.Errorf("it has %d picks, and no draw has more than %d", len(r.Picks), maxCompactPicks)
	}
	if len(r.Picks) > 0 && !slices.Contains([]string{"", "win", "drawn"}, r.Outcome) {
		return fmt.Errorf("its outcome is %.32q, which draws nothing, but it has a pick", r.Outcome)
	}
	c.rewind()
	c.say("Draw %q, with the player seed %q", r.Draw, r.PlayerSeed)
	c.say("Secret      %s", r.Secret)
	c.say("Its SHA-256 %s is the commitment", r.Commitment)
	for i, pick := range r.Picks {
		if err := c.checkPick(i+1, pick); err != nil {
			return err
		}
	}
	return c.checkPack()
}

// rewind gives the tables of a compact receipt all their entries.
func (c *receiptCheck) rewind() {
	c.tables = nil
	for _, table := range c.receipt.Tables {
		c.tables = append(c.tables, slices.Clone(table))
	}
}

func (r Receipt) checkSecret(promise Promise) error {
	switch {
	case r.Draw == "" || r.Commitment == nil:
		return errors.New("it is not a receipt, which has a draw and a commitment; get one from /v1/realms/REALM/draws/ID")
	case promise.Commitment != nil && *promise.Commitment != *r.Commitment:
		return fmt.Errorf("the receipt has the commitment %s, but %s was shown before play", r.Commitment, promise.Commitment)
	case r.Secret == nil:
		return fmt.Errorf("draw %.128q is not over, so its secret is not known yet; its commitment is %s", r.Draw, r.Commitment)
	case draw.Commitment(*r.Secret) != *r.Commitment:
		return fmt.Errorf("SHA-256 of the secret is %s, but the commitment is %s", draw.Commitment(*r.Secret), r.Commitment)
	case promise.PlayerSeed != nil && *promise.PlayerSeed != r.PlayerSeed:
		return fmt.Errorf("the draw used the player seed %.64q, not %.64q", r.PlayerSeed, *promise.PlayerSeed)
	}
	return nil
}

// receiptCheck goes through the picks of a receipt in order.
type receiptCheck struct {
	receipt Receipt
	promise Promise
	// tables are those of a compact receipt, without the entries that have left so far.
	tables [][]draw.Entry
	// blocks counts those that have been used.
	blocks int
	steps  strings.Builder
}

func (c *receiptCheck) say(format string, args ...any) { fmt.Fprintf(&c.steps, format+"\n", args...) }

func (c *receiptCheck) checkPick(number int, pick ReceiptPick) error {
	table, err := c.tableOf(pick)
	if err != nil {
		return fmt.Errorf("pick %d: %w", number, err)
	}
	total, err := totalOf(table)
	if err != nil {
		return fmt.Errorf("pick %d: %w", number, err)
	}
	c.say("Pick %d, from %d entries with a total weight of %d", number, len(table), total)
	point := c.nextFair(total) % total
	var row int
	var before uint64
	for ; before+uint64(table[row].Weight) <= point; row++ {
		before += uint64(table[row].Weight)
	}
	found := table[row]
	c.say("  x mod %d = %d, and id %d covers %d to %d", total, point, found.ID, before, before+uint64(found.Weight)-1)
	if found.ID != pick.Chosen {
		return fmt.Errorf("pick %d gives %d, but the receipt says %d", number, found.ID, pick.Chosen)
	}
	if pick.Leaves {
		c.say("  id %d leaves table %d", found.ID, *pick.TableIndex)
	}
	c.finish(pick)
	return nil
}

// finish takes the entry of a sound pick out of its table, if it leaves.
func (c *receiptCheck) finish(pick ReceiptPick) {
	if pick.Leaves {
		table := &c.tables[*pick.TableIndex]
		*table = slices.DeleteFunc(*table, func(entry draw.Entry) bool { return entry.ID == pick.Chosen })
	}
}

// tableOf refuses a mix of the two forms, which two checkers could read in different ways.
func (c *receiptCheck) tableOf(pick ReceiptPick) ([]draw.Entry, error) {
	switch {
	case c.receipt.Tables == nil && pick.TableIndex == nil && !pick.Leaves:
		return pick.Table, nil
	case c.receipt.Tables == nil || pick.TableIndex == nil || pick.Table != nil:
		return nil, errors.New("it mixes the full and the compact form of a receipt")
	case *pick.TableIndex < 0 || *pick.TableIndex >= len(c.tables):
		return nil, fmt.Errorf("the receipt has no table %d", *pick.TableIndex)
	}
	return c.tables[*pick.TableIndex], nil
}

// nextFair returns the number of the next block that favours no entry of a table.
func (c *receiptCheck) nextFair(total uint64) uint64 {
	for {
		text := fmt.Sprintf("%s:%s:%d", c.receipt.Draw, c.receipt.PlayerSeed, c.blocks)
		c.blocks++
		mac := hmac.New(sha256.New, c.receipt.Secret[:])
		mac.Write([]byte(text))
		x := binary.BigEndian.Uint64(mac.Sum(nil))
		c.say("  HMAC-SHA256 of %q begins %016x, so x = %d", text, x, x)
		if x <= math.MaxUint64-(-total%total) {
			return x
		}
		c.say("  That x would favour the first entries, so the next block is taken")
	}
}

func (c *receiptCheck) conclude() {
	if len(c.receipt.Picks) == 0 {
		c.say("The draw is sound. Nothing was picked.")
	} else {
		c.say("The draw is sound: each pick is what the secret gives for its table.")
	}
	if c.promise.Commitment == nil {
		c.say("To prove that the secret was fixed before play, give the commitment that you were shown as --commitment.")
	} else {
		c.say("The secret was fixed before play, when you were shown its commitment.")
	}
}

func totalOf(table []draw.Entry) (total uint64, err error) {
	for i, entry := range table {
		if i > 0 && entry.ID <= table[i-1].ID {
			return 0, fmt.Errorf("its table is not in order of id: %d follows %d", entry.ID, table[i-1].ID)
		}
		total += uint64(entry.Weight)
		if entry.Weight < 0 || total > math.MaxInt64 {
			return 0, fmt.Errorf("id %d has the impossible weight %d", entry.ID, entry.Weight)
		}
	}
	if total == 0 {
		return 0, errors.New("its table is empty")
	}
	return total, nil
}
