// Package redact takes out of an answer or an event what a player may not see of it.
// It goes by the names of fields, which mean the same everywhere, so that a new read
// or event with a reason or a sender needs nothing here.
package redact

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Hidden are the fields that a player is never sent.
var Hidden = []string{
	// Who of the staff did something, in what words, and what follows if the player quits.
	"sender", "staff", "frozen_by", "reason", "settings", "commands", "alert",
	// What the other player of a void or a random wager has, or lacks.
	"shortfalls", "withheld", "picks",
	// What would let a client play a match ahead.
	"seed",
}

// byCurrency reports whether a field's own names are the game's currencies, which may be any word.
func byCurrency(field string) bool {
	return strings.HasSuffix(field, "amounts") || field == "balances" || field == "remaining" || field == "budget"
}

// ForPlayer returns some JSON without the Hidden fields, at any depth.
func ForPlayer(whole []byte) ([]byte, error) {
	var out bytes.Buffer
	decoder, encoder := jsontext.NewDecoder(bytes.NewBuffer(whole)), jsontext.NewEncoder(&out)
	for {
		err := copyNext(decoder, encoder)
		if errors.Is(err, io.EOF) {
			return bytes.TrimSuffix(out.Bytes(), []byte("\n")), nil
		} else if err != nil {
			return nil, err
		}
	}
}

// copyNext copies a token, or else copies or skips a whole field.
func copyNext(decoder *jsontext.Decoder, encoder *jsontext.Encoder) error {
	token, err := decoder.ReadToken()
	if err != nil {
		return err
	}
	inside, tokens := decoder.StackIndex(decoder.StackDepth())
	if token.Kind() != '"' || inside != '{' || tokens%2 == 0 {
		return encoder.WriteToken(token)
	}
	name := token.String()
	if slices.Contains(Hidden, name) {
		return decoder.SkipValue()
	}
	if err := encoder.WriteToken(token); err != nil || !byCurrency(name) {
		return err
	}
	value, err := decoder.ReadValue()
	if err != nil {
		return err
	}
	return encoder.WriteValue(value)
}
