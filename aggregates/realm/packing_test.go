package realm

import (
	"fmt"
	"reflect"
	"testing"

	"starledger/aggregates/duel"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/pack"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/aggregates/prize"
)

// A field that is added to a packed row, and not to its Pack and Unpack, fails here.
func TestPackingKeepsEveryField(t *testing.T) {
	survivesPacking[player.Player](t)
	survivesPacking[pack.Held](t)
	survivesPacking[duel.Tally](t)
	survivesPacking[presence.Presence](t)
	survivesPacking[prize.Awards](t)

	var leaves presence.Leaves
	fillEveryField(reflect.ValueOf(&leaves).Elem(), new(0))
	// The player is the row's key.
	leaves[0].Left.Player, leaves[1].Left.Player = "", ""
	comesBack(t, leaves)
}

func survivesPacking[V table.Row[V]](t *testing.T) {
	var want V
	fillEveryField(reflect.ValueOf(&want).Elem(), new(0))
	comesBack(t, want)
}

func comesBack[V table.Row[V]](t *testing.T, want V) {
	if got := want.Unpack(table.Reader(want.Pack(nil))); !reflect.DeepEqual(got, want) {
		t.Errorf("%#v\ncomes back as\n%#v", want, got)
	}
}

// fillEveryField gives each field a value of its own.
func fillEveryField(v reflect.Value, count *int) {
	*count++
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fillEveryField(v.Elem(), count)
	case reflect.Struct:
		for _, field := range v.Fields() {
			fillEveryField(field, count)
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			fillEveryField(v.Index(i), count)
		}
	case reflect.String:
		v.SetString(fmt.Sprint("text ", *count))
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Uint8:
		v.SetUint(uint64(*count))
	default:
		v.SetInt(int64(*count) * 1001)
	}
}
