package ledger

import (
	"reflect"
	"testing"

	"starledger/aggregates/kernel/table"
)

// The literals have no keys, so that a field which is added to a book fails here.
func TestABookSurvivesPackingWhetherOrNotItsCardsAreRead(t *testing.T) {
	want := Book{
		[]Balance{{"stars", 1001, 1002}, {"gold", 1003, 1004}},
		[]Holding{{1005, 1008, 1007, 1006}, {1009, 1012, 1011, 1010}},
		[]Hold{{1005, 1013}, {1009, 1014}},
	}
	repacked := func(r bookRow) bookRow { return r.Unpack(table.Reader(r.Pack(nil))) }
	unread := repacked(repacked(rowOf(want)))
	if got := unread.book(); !reflect.DeepEqual(got, want) {
		t.Errorf("with its cards left packed, it comes back as %+v", got)
	}
	if got := repacked(unread).book(); !reflect.DeepEqual(got, want) {
		t.Errorf("with its cards read, it comes back as %+v", got)
	}
}
