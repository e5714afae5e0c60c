package model

import (
	"regexp"
	"slices"
	"strings"
)

var word = regexp.MustCompile(`[A-Z]+[a-z0-9]*|[a-z0-9]+`)

// Words splits a name of any style: "AssetsMoved.v1" gives Assets, Moved and v1.
func Words(name string) []string { return word.FindAllString(name, -1) }

// Pascal turns "start-duel" into StartDuel.
func Pascal(name string) string {
	var joined strings.Builder
	for _, word := range Words(name) {
		joined.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return joined.String()
}

// Camel turns "start-duel" into startDuel.
func Camel(name string) string {
	pascal := Pascal(name)
	return strings.ToLower(pascal[:1]) + pascal[1:]
}

// Wrap breaks a text into lines of at most width bytes, unless a word is longer.
func Wrap(text string, width int) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		last := len(lines) - 1
		if last < 0 || len(lines[last])+1+len(word) > width {
			lines = append(lines, word)
		} else {
			lines[last] += " " + word
		}
	}
	return lines
}

// otherTopic is that of a command, read or event whose name has none of the topics' words.
const otherTopic = "realm"

// topics sort names into files, and have no effect on a client's use. The first that has a word of a name takes it.
var topics = []struct{ name, words string }{
	{"rules", "rule rules"},
	{"bans", "ban bans banned unban unbanned"},
	{"freezes", "freeze freezes unfreeze frozen hearing audience"},
	{"duels", "duel duels odds"},
	{"draws", "draw draws receipt commitment"},
	{"trades", "trade trades trading offer"},
	{"exchanges", "exchange exchanges"},
	{"shop", "pack packs buy bought purchase purchases prize"},
	{"challenges", "challenge challenges rematch wager"},
	{"matches", "match matches round"},
	{"ladders", "ladder ladders place profile head opponents"},
	{"arenas", "arena arenas training"},
	{"presence", "presence server servers joined left busy snapshot snapshots restored"},
	{"books", "grant remove transfer pay assets stars cards holders movements statement balances limits flows trace pairs"},
	{"players", "player players deck style names"},
}

func topicOf(name, otherwise string) string {
	words := Words(strings.ToLower(strings.Join(Words(name), " ")))
	for _, topic := range topics {
		if slices.ContainsFunc(strings.Fields(topic.words), func(word string) bool { return slices.Contains(words, word) }) {
			return topic.name
		}
	}
	return otherwise
}
