package logblock

import (
	"encoding/binary"
	"encoding/hex"
)

// Hashes, secrets and keys are most of what is left of a compressed commit, and S2 cannot
// shrink their hex digits. So a text is stored in pieces. Each is some bytes as they are, and
// then the bytes that a run of hex digits stands for, both after their number. The last
// piece has no run.

// minRun is the fewest digits that are worth a piece.
const minRun = 16

var isDigit = func() (digits [256]bool) {
	for _, digit := range "0123456789abcdef" {
		digits[digit] = true
	}
	return digits
}()

func appendText(plain, text []byte) []byte {
	for {
		start, end := findRun(text)
		plain = binary.AppendUvarint(plain, uint64(start))
		plain = append(plain, text[:start]...)
		plain = binary.AppendUvarint(plain, uint64(end-start)/2)
		if start == end {
			return plain
		}
		plain, _ = hex.AppendDecode(plain, text[start:end]) // They are digits, and even in number.
		text = text[end:]
	}
}

// findRun returns the first run of digits, cut to an even length, or else the end of the text twice.
func findRun(text []byte) (start, end int) {
	// A run cannot lie between two bytes that are minRun apart.
	for probe := minRun - 1; probe < len(text); probe = end + minRun {
		start, end = probe, probe
		for end < len(text) && isDigit[text[end]] {
			end++
		}
		for end > probe && start > 0 && isDigit[text[start-1]] {
			start--
		}
		if end-start >= minRun {
			return start, end - (end-start)%2
		}
	}
	return len(text), len(text)
}

// reader takes a block apart. Once it is broken, it has nothing left and gives zeros.
type reader struct {
	rest   []byte
	broken bool
	// texts has all that text has returned, so that a block needs few allocations.
	texts []byte
}

func (r *reader) take(count int) (taken []byte) {
	if count > len(r.rest) {
		r.rest, r.broken = nil, true
		return nil
	}
	taken, r.rest = r.rest[:count], r.rest[count:]
	return taken
}

// count reads a number of things that follow, each of which has at least a byte.
func (r *reader) count() int {
	count, size := binary.Uvarint(r.rest)
	if size <= 0 || count > uint64(len(r.rest)-size) {
		r.rest, r.broken = nil, true
		return 0
	}
	r.rest = r.rest[size:]
	return int(count)
}

func (r *reader) text() []byte {
	start := len(r.texts)
	for {
		r.texts = append(r.texts, r.take(r.count())...)
		run := r.take(r.count())
		if len(run) == 0 {
			return r.texts[start:len(r.texts):len(r.texts)]
		}
		r.texts = hex.AppendEncode(r.texts, run)
	}
}
