package playerdata

import (
	"testing"

	"starledger/aggregates/player"
)

func TestAMaskLeavesNoOtherPlayer(t *testing.T) {
	m := newMask([]player.ID{"ann", "old"}, []player.ID{"ann", "old", "bob", "[U:1:5]", "17"})
	for given, want := range map[string]string{
		`{"from":"ann","stars":9007199254740993,"to":"bob"}`:            `{"from":"ann","stars":9007199254740993,"to":"(another player)"}`,
		`["ann-vs-bob","by [U:1:5]","17","duel-17"]`:                    `["ann-vs-(another player)","by (another player)","(another player)","duel-17"]`,
		`{"from":"old","into":"ann"}`:                                   `{"from":"old","into":"ann"}`,
		`{"player":"ann","reason":"bobby sold bob's card to bob."}`:     `{"player":"ann","reason":"bobby sold (another player)'s card to (another player)."}`,
		`{"player":"bob","reason":"rude","staff":"ann"}`:                `{"player":"(another player)","staff":"ann"}`,
		`{"sides":[{"player":"bob","score":1},{"player":"ann"}]}`:       `{"sides":[{"player":"ann"}]}`,
		`{"loser":{"player":"bob","rating":1},"players":["ann","bob"]}`: `{"players":["ann","(another player)"]}`,
	} {
		if got, err := m.apply([]byte(given)); err != nil || string(got) != want {
			t.Errorf("%s\ngives %s, %v\nwant  %s", given, got, err, want)
		}
	}
}
