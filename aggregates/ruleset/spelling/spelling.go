// Package spelling compares names as people type them, and quotes them safely
// in messages.
package spelling

import (
	"strconv"
	"strings"
	"unicode"
)

// Fold reduces a name to its letters and digits in lower case, so that
// "Star Cost", "star-cost" and "starCost" are the same.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// Nearest returns the candidate that typed is probably a slip for, or "".
// The shorter a candidate, the fewer slips it allows.
func Nearest[S ~string](typed string, candidates []S) S {
	var nearest S
	from, fewest := []rune(Fold(typed)), 3
	for _, candidate := range candidates {
		to := []rune(Fold(string(candidate)))
		allowed := min(len(to)/3, 2)
		if max(len(from)-len(to), len(to)-len(from)) > allowed {
			continue
		}
		if n := slips(from, to); n <= allowed && n < fewest {
			nearest, fewest = candidate, n
		}
	}
	return nearest
}

// slips is the edit distance in which swapping two neighbours counts as one.
func slips(a, b []rune) int {
	twoBack, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range previous {
		previous[j] = j
	}
	for i := range a {
		row[0] = i + 1
		for j := range b {
			replace := previous[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, previous[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], twoBack[j-1]+1)
			}
		}
		twoBack, previous, row = previous, row, twoBack
	}
	return previous[len(b)]
}

// Hint ends a message about a name that is not among the candidates: with the
// near one if there is any, and otherwise with all of them.
func Hint[S ~string](typed string, candidates []S) string {
	if near := Nearest(typed, candidates); near != "" {
		return "did you mean " + string(near) + "?"
	}
	return "use " + List(candidates, "or")
}

// List joins names as a sentence does: "a, b or c". A long list is cut short.
func List[S ~string](names []S, conjunction string) string {
	const most = 20
	var list strings.Builder
	for i, name := range names {
		switch {
		case i == most:
			return list.String() + ", …"
		case i > 0 && i == len(names)-1:
			list.WriteString(" " + conjunction + " ")
		case i > 0:
			list.WriteString(", ")
		}
		list.WriteString(string(name))
	}
	return list.String()
}

// Quote quotes text from a file, cut to a length that suits one line.
func Quote(text string) string {
	const most = 64
	count := 0
	for i := range text {
		if count++; count > most {
			return strconv.Quote(text[:i] + "…")
		}
	}
	return strconv.Quote(text)
}
