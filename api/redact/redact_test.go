package redact

import "testing"

func TestFieldsGoByTheirNamesAndCurrenciesStay(t *testing.T) {
	for whole, want := range map[string]string{
		`{"a":"reason","reason":{"b":[1]},"c":["sender","x"]}`:          `{"a":"reason","c":["sender","x"]}`,
		`{"items":[{"sender":"k","void":{"at":1,"reason":"r"}},null]}`:  `{"items":[{"void":{"at":1}},null]}`,
		`{"seed":7,"balances":{"seed":3},"fee_amounts":{"staff":2}}`:    `{"balances":{"seed":3},"fee_amounts":{"staff":2}}`,
		`{"amount":9007199254740991,"rate":0.50,"name":"<Añn> \"\\ 🎴"}`: `{"amount":9007199254740991,"rate":0.50,"name":"<Añn> \"\\ 🎴"}`,
	} {
		if got, err := ForPlayer([]byte(whole)); string(got) != want || err != nil {
			t.Errorf("%s gives %s and %v, want %s", whole, got, err, want)
		}
	}
	if got, err := ForPlayer([]byte(`{"reason":"cut`)); err == nil {
		t.Errorf("broken JSON gives %s", got)
	}
}
