package yamltree

import (
	"github.com/goccy/go-yaml/token"

	"starledger/aggregates/ruleset/internal/textfile"
)

// The bounds of a document. The parser's time and memory grow with the product
// of the first three, so those are checked before it runs.
const (
	// MaxDepth is how deeply lists and mappings may nest.
	MaxDepth = 16
	// MaxTokens is the most keys, values and punctuation marks.
	MaxTokens = 50_000
	// MaxKeyBytes is the length of the longest key.
	MaxKeyBytes = 128
	// MaxAliasedBytes is how much all aliases together may repeat.
	MaxAliasedBytes = 256 << 10
)

func tooDeep(line int) *textfile.Problem {
	return textfile.Problemf(line, "values are nested more than %d deep", MaxDepth)
}

func checkBounds(tokens token.Tokens) *textfile.Problem {
	var (
		brackets, count int
		// indents are the columns of the open block lists and mappings.
		indents []int
	)
	open := func(column int) {
		for len(indents) > 0 && indents[len(indents)-1] >= column {
			indents = indents[:len(indents)-1]
		}
		indents = append(indents, column)
	}
	for _, t := range tokens {
		if t.Type == token.CommentType {
			continue
		}
		line := max(t.Position.Line, 1)
		isKey := t.NextType() == token.MappingValueType || t.PreviousType() == token.MappingKeyType
		switch {
		case t.Type == token.SequenceStartType || t.Type == token.MappingStartType:
			brackets++
		case t.Type == token.SequenceEndType || t.Type == token.MappingEndType:
			brackets = max(brackets-1, 0)
		case t.Type == token.SequenceEntryType || t.Type == token.MappingKeyType || (isKey && brackets == 0):
			open(t.Position.Column)
		}
		switch count++; {
		case count > MaxTokens:
			return textfile.Problemf(line, "the file has more than %d keys, values and punctuation marks", MaxTokens)
		case brackets+len(indents) > MaxDepth:
			return tooDeep(line)
		case isKey && len(t.Value) > MaxKeyBytes:
			return textfile.Problemf(line, "a key is longer than %d bytes", MaxKeyBytes)
		}
	}
	return nil
}
