package match

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Optional is a figure that may be left out, and may be 0 if it is given. A
// pointer would not do: a snapshot reads a pointer to 0 back as nil.
type Optional[T int | float64] struct {
	Value T
	Given bool
}

// Maybe returns the figure that a pointer stands for.
func Maybe[T int | float64](value *T) Optional[T] {
	if value == nil {
		return Optional[T]{}
	}
	return Optional[T]{Value: *value, Given: true}
}

// MarshalJSONTo writes the bare number. Its field is tagged omitzero.
func (o Optional[T]) MarshalJSONTo(encoder *jsontext.Encoder) error {
	return json.MarshalEncode(encoder, o.Value)
}

// UnmarshalJSONFrom reads a bare number.
func (o *Optional[T]) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	o.Given = true
	return json.UnmarshalDecode(decoder, &o.Value)
}
