package audit

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/draw"
)

const workedReceipt = `{"draw":"duel-1","player_seed":"lucky",
	"commitment":"630dcd2966c4336691125448bbb25b4ff412a49c732db2c8abc1b8581bd710dd",
	"secret":"000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f",
	"picks":[{"table":[{"id":1,"weight":10},{"id":5,"weight":30},{"id":9,"weight":60}],"chosen":5}]}`

// workedCompactReceipt was worked out in Python. Its last pick would differ if the 5 had stayed.
const workedCompactReceipt = `{"draw":"duel-1","player_seed":"lucky",
	"commitment":"630dcd2966c4336691125448bbb25b4ff412a49c732db2c8abc1b8581bd710dd",
	"secret":"000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f",
	"tables":[[{"id":1,"weight":10},{"id":5,"weight":30},{"id":9,"weight":60}],[{"id":2,"weight":1}]],
	"picks":[{"table_index":0,"chosen":5,"leaves":true},{"table_index":1,"chosen":2},{"table_index":0,"chosen":9}]}`

// checked returns the steps and then the error of a receipt's check.
func checked(t *testing.T, text string, promise Promise) string {
	t.Helper()
	receipt, err := ReadReceipt(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	steps, err := receipt.Check(promise)
	return fmt.Sprint(steps, err)
}

func TestAReceiptIsCheckedStepByStep(t *testing.T) {
	for _, c := range []struct {
		old, replacement string
		promise          Promise
		want             string
	}{
		{"{", "\uFEFF{", Promise{PlayerSeed: new("lucky")}, "x = 2980701838184526731\n"},
		{"", "", Promise{}, "x mod 100 = 31, and id 5 covers 10 to 39\nThe draw is sound"},
		{`"chosen":5`, `"chosen":9`, Promise{}, "pick 1 gives 5, but the receipt says 9"},
		{`"0001`, `"ff01`, Promise{}, "but the commitment is 630d"},
		{"", "", Promise{Commitment: &commit.Hash{}}, "was shown before play"},
		{"", "", Promise{PlayerSeed: new("")}, `used the player seed "lucky"`},
		{`"secret"`, `"other"`, Promise{}, "not over"},
		{`"draw"`, `"detail"`, Promise{}, "not a receipt"},
		{`"id":1,`, `"id":7,`, Promise{}, "not in order"},
		{`"weight":10`, `"weight":-10`, Promise{}, "impossible weight"},
		{`"weight":10`, `"weight":9223372036854775807`, Promise{}, "impossible weight"},
		{`"table"`, `"other"`, Promise{}, "table is empty"},
		{`"chosen":5`, `"chosen":5,"leaves":true`, Promise{}, "mixes the full and the compact form"},
		{`"chosen":5`, `"chosen":5,"table_index":0`, Promise{}, "mixes the full and the compact form"},
		{`"picks"`, `"outcome":"loss","picks"`, Promise{}, "which draws nothing, but it has a pick"},
		{`"picks"`, `"tables":[],"picks"`, Promise{}, "mixes the full and the compact form"},
	} {
		got := checked(t, strings.Replace(workedReceipt, c.old, c.replacement, 1), c.promise)
		if !strings.Contains(got, c.want) {
			t.Errorf("with %s: want %q in %s", c.replacement, c.want, got)
		}
	}
}

func TestAForgedCompactReceiptIsCaught(t *testing.T) {
	const second = `{"table_index":1,"chosen":2}`
	for _, c := range []struct{ old, replacement, want string }{
		{"", "", "id 5 leaves table 0\nPick 2, from 1 entries"},
		{"", "", "Pick 3, from 2 entries with a total weight of 70"},
		{"", "", "The draw is sound"},
		{`"chosen":5`, `"chosen":9`, "pick 1 gives 5, but the receipt says 9"},
		{`,"leaves":true`, "", "pick 3 gives"},
		{`"weight":30`, `"weight":3`, "pick 1 gives"},
		{`"lucky"`, `"unlucky"`, "but the receipt says"},
		{second, `{"table_index":0,"chosen":2}`, "but the receipt says 2"},
		{second, `{"table_index":2,"chosen":2}`, "pick 2: the receipt has no table 2"},
		{second, `{"table_index":-1,"chosen":2}`, "pick 2: the receipt has no table -1"},
		{second, `{"table_index":1,"chosen":2,"leaves":true},` + second, "pick 3: its table is empty"},
		{second, `{"chosen":2}`, "pick 2: it mixes"},
		{second, `{"table_index":1,"table":[{"id":2,"weight":1}],"chosen":2}`, "pick 2: it mixes"},
		{second, strings.Repeat(second+",", maxCompactPicks) + second, "no draw has more than"},
		{`"id":1,`, `"id":5,`, "not in order"},
	} {
		got := checked(t, strings.Replace(workedCompactReceipt, c.old, c.replacement, 1), Promise{})
		if !strings.Contains(got, c.want) {
			t.Errorf("with %.80s: want %q in %s", c.replacement, c.want, got)
		}
	}
}

func TestAReceiptSkipsTheBlocksThatTheDrawSkips(t *testing.T) {
	// A third of all blocks are unfair for this total.
	table := []draw.Entry{{ID: 1, Weight: math.MaxUint64 / 6}, {ID: 2, Weight: math.MaxUint64/6 + 9}}
	receipt := Receipt{Draw: "d", Secret: &draw.Secret{}, Commitment: new(draw.Commitment(draw.Secret{}))}
	for dice := draw.New(*receipt.Secret, "d", ""); len(receipt.Picks) < 20; {
		receipt.Picks = append(receipt.Picks, ReceiptPick{Table: table, Chosen: dice.Pick(table).Chosen})
	}
	if steps, err := receipt.Check(Promise{}); err != nil || !strings.Contains(steps, "the next block is taken") {
		t.Errorf("%v, after %s", err, steps)
	}
}
