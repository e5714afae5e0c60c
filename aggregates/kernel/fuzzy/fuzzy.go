// Package fuzzy finds a name by what somebody types, whatever its capitals, accents and
// punctuation. The console's parts/search.js has the same rule, and both are tested
// against testdata/examples.json.
package fuzzy

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// plainLetters replaces the letters that Unicode does not split into a plain one and an accent.
var plainLetters = strings.NewReplacer(
	"ß", "ss", "æ", "ae", "œ", "oe", "þ", "th", "đ", "d", "ð", "d", "ħ", "h", "ı", "i", "ł", "l", "ø", "o", "ŧ", "t",
	"ς", "σ", "ʼ", " ", "ʻ", " ")

// Words returns the words of a text, without capitals, accents or punctuation. A text
// with no letter or digit is made of its other signs.
func Words(text string) []string {
	plain := plainLetters.Replace(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text)))
	words := strings.FieldsFunc(plain, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.Mc) })
	if len(words) == 0 {
		return strings.Fields(plain)
	}
	return words
}

// Tails returns each word of a text with all the later ones joined to it. What is typed
// is compared with their starts, so that it may leave spaces out.
func Tails(text string) []string {
	words := Words(text)
	tails := make([]string, len(words))
	for i := range words {
		tails[i] = strings.Join(words[i:], "")
	}
	return tails
}

// Rank is how well a text matches. The lower is the better.
type Rank int

// What was typed is all of the text, its start, the starts of any of its words, or none of these.
const (
	Whole Rank = iota
	Start
	AnyWords
	NoMatch
)

// RankOf compares the words that were typed with a text.
func RankOf(typed []string, text string) Rank {
	tails := Tails(text)
	together := strings.Join(typed, "")
	isMissing := func(start string) bool {
		return !slices.ContainsFunc(tails, func(tail string) bool { return strings.HasPrefix(tail, start) })
	}
	switch {
	case len(tails) > 0 && tails[0] == together:
		return Whole
	case len(tails) > 0 && strings.HasPrefix(tails[0], together):
		return Start
	case !isMissing(together), !slices.ContainsFunc(typed, isMissing):
		return AnyWords
	}
	return NoMatch
}

// Matches reports whether each typed word starts a word of the text. Spaces may be left out or put in.
func Matches(typed, text string) bool { return RankOf(Words(typed), text) < NoMatch }
