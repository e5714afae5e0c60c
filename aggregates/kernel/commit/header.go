package commit

import (
	"encoding/hex"
	"errors"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// headerBytes has room for a usual header without its result.
const headerBytes = 352

// encode writes what json.Marshal would, given a compact result. The writer does this for
// every commit, and reflection made it the largest part of sealing one.
func (h *Header) encode() (text []byte, err error) {
	quote := func(name, value string) {
		var invalid error
		text, invalid = jsontext.AppendQuote(append(text, name...), value)
		err = errors.Join(err, invalid)
	}
	text = make([]byte, 0, headerBytes+len(h.Result))
	text = strconv.AppendInt(append(text, `{"format":`...), int64(h.Format), 10)
	text = strconv.AppendInt(append(text, `,"position":`...), h.Position, 10)
	text = hex.AppendEncode(append(text, `,"previous":"`...), h.Previous[:])
	text = h.At.Append(append(text, `","at":"`...))
	quote(`","command":`, h.Command)
	quote(`,"sender":`, h.Sender)
	text = strconv.AppendInt(append(text, `,"rules":`...), int64(h.Rules), 10)
	if h.Key != "" {
		quote(`,"key":`, h.Key)
	}
	if h.Fingerprint != "" {
		quote(`,"fingerprint":`, h.Fingerprint)
	}
	if h.MasterKey != "" {
		quote(`,"master_key":`, h.MasterKey)
	}
	if h.Result != nil {
		if !gjson.ValidBytes(h.Result) {
			return nil, errors.New("its result is not JSON")
		}
		text = append(append(text, `,"result":`...), h.Result...)
	}
	if len(h.Sealed) > 0 {
		boxes, invalid := json.Marshal(h.Sealed)
		text = append(append(text, `,"sealed":`...), boxes...)
		err = errors.Join(err, invalid)
	}
	return append(text, '}'), err
}
