package catalogue

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	// maxDepth is far below what JSON readers take, since a free-form value is stored
	// and answered inside several more levels.
	maxDepth = 64
	// maxTokens bounds the memory that decoding takes. The largest import-player has 170,000.
	maxTokens = 200_000
)

// checkShape refuses JSON that is too deep or too finely divided to be worth
// decoding. It leaves wrong syntax to the decoder.
func checkShape(raw []byte) error {
	if len(raw) <= maxTokens && bytes.Count(raw, []byte("{"))+bytes.Count(raw, []byte("[")) <= maxDepth {
		return nil
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(raw))
	for tokens := 1; readsToken(decoder); tokens++ {
		if decoder.StackDepth() > maxDepth {
			return malformed("the body is nested more than %d deep, at byte %d", maxDepth, decoder.InputOffset())
		}
		if tokens > maxTokens {
			return malformed("the body has more than %d names, values and brackets", maxTokens)
		}
	}
	return nil
}

func readsToken(decoder *jsontext.Decoder) bool {
	_, err := decoder.ReadToken()
	return err == nil
}
