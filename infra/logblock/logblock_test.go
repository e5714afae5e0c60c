package logblock

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"

	"starledger/aggregates/kernel/commit"
)

// transfers are chained records as a ledger writes them, the same each time.
func transfers(count int) (records []commit.Record) {
	const header = `{"format":2,"position":%d,"previous":"%s","at":"2027-03-04T17:05:%02d.%03dZ","command":"transfer-stars",` +
		`"sender":"root","rules":1,"key":"%016x%016x","fingerprint":"%016x%016x","master_key":"e6470bc8",` +
		`"result":{"from_balance":%d,"to_balance":%d}}`
	const moved = `{"from":"p%d","to":"p%d","stars":1,"kind":"transfer","cause":"correction-%d","reason":"a gift"}`
	dice := rand.New(rand.NewPCG(1, 2))
	var previous commit.Hash
	for position := range count {
		r := commit.Record{Position: int64(position + 1)}
		r.Header = fmt.Appendf(nil, header, r.Position, previous, position/1000%60, position%1000,
			dice.Uint64(), dice.Uint64(), dice.Uint64(), dice.Uint64(), dice.IntN(1e5), dice.IntN(1e5))
		r.Events = []commit.StoredEvent{{Type: "AssetsMoved.v1", Data: fmt.Appendf(nil, moved, dice.IntN(1e4), dice.IntN(1e4), r.Position)}}
		r.Hash = r.Sum()
		records, previous = append(records, r), r.Hash
	}
	return records
}

func unpackAll(t testing.TB, blocks []Block) (records []commit.Record) {
	for _, block := range blocks {
		some, err := Unpack(block.Data, block.Last, 1)
		if err != nil || len(some) != block.Commits {
			t.Fatalf("a block of %d commits gave %d: %v", block.Commits, len(some), err)
		}
		records = append(records, some...)
	}
	return records
}

func TestAnyBytesComeBack(t *testing.T) {
	dice := rand.New(rand.NewPCG(3, 4))
	text := func() []byte {
		text := []byte{}
		for range dice.IntN(6) {
			alphabet := []string{"0123456789abcdef", "0123456789abcdefA", "\x00\x80\xff\"g"}[dice.IntN(3)]
			for range dice.IntN(1 << dice.IntN(10)) {
				text = append(text, alphabet[dice.IntN(len(alphabet))])
			}
		}
		return text
	}
	records := make([]commit.Record, 2000)
	for i := range records {
		records[i] = commit.Record{Position: int64(i + 1), Hash: commit.Hash{byte(i)}, Header: text()}
		records[i].Events = make([]commit.StoredEvent, dice.IntN(3))
		for j := range records[i].Events {
			records[i].Events[j] = commit.StoredEvent{Type: string(text()), Data: text()}
		}
	}
	if !reflect.DeepEqual(unpackAll(t, Pack(records)), records) {
		t.Error("the records have changed")
	}
}

func TestATransferShrinks(t *testing.T) {
	records := transfers(160)
	for perAppend, most := range map[int]int{1: 260, 160: 150} {
		size := 0
		for first := 0; first < len(records); first += perAppend {
			for _, block := range Pack(records[first : first+perAppend]) {
				size += len(block.Data)
			}
		}
		t.Log(perAppend, size/len(records))
		if size/len(records) > most {
			t.Errorf("with %d to an append, each takes %d bytes", perAppend, size/len(records))
		}
	}
}

func TestBlocksThatWereStoredStayReadable(t *testing.T) {
	stored, err := os.ReadFile("testdata/version-1.block")
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(unpackAll(t, []Block{{Last: 3, Commits: 3, Data: stored}}), transfers(3)) {
		t.Error("a block of the first version gives other records")
	}
	if sum := fmt.Sprintf("%x", sha256.Sum256(phrases)); !strings.HasPrefix(sum, "9d1731df2a18de91") {
		t.Errorf("the dictionary has the sum %s; stored blocks need the old one, so give a new one a new version", sum)
	}
}

func TestNoDamageToABlockPassesForSound(t *testing.T) {
	records := transfers(3)
	sound := Pack(records)[0].Data
	for i := range sound {
		flipped := bytes.Clone(sound)
		flipped[i] ^= 1 << (i % 8)
		for _, data := range [][]byte{sound[:i], flipped} {
			got, err := Unpack(data, 3, 2)
			if damage, ok := errors.AsType[*commit.DamageError](err); ok && damage.Position == 2 {
				continue
			}
			whole := true
			for _, record := range got {
				whole = whole && record.Sum() == record.Hash
			}
			if err != nil || whole && !reflect.DeepEqual(got, records) {
				t.Fatalf("damage at byte %d gave %d other records that match their hashes: %v", i, len(got), err)
			}
		}
	}
}

func BenchmarkTransfers(b *testing.B) {
	records := transfers(64)
	blocks := Pack(records)
	for name, work := range map[string]func(){
		"pack":   func() { Pack(records) },
		"unpack": func() { unpackAll(b, blocks) },
		"as-lines": func() {
			for _, record := range records {
				_, _ = commit.ParseLine(record.Position, record.AppendLine(nil))
			}
		},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				work()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(records)), "ns/commit")
		})
	}
}
