package balances

import (
	"bytes"
	"encoding/csv"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"starledger/aggregates/ruleset"
)

var statementHeader = []string{
	"line", "player", "position", "at", "asset", "amount", "balance", "counterparty", "kind", "reason", "cause", "sender", "rules",
}

// CSV returns the statement as one table: the opening balances, the movements,
// and the closing balances. The byte-order mark tells a spreadsheet that it is UTF-8.
// If textID names any of its cards, it has the further column text_id.
func (s Statement) CSV(textID func(ruleset.CardID) string) []byte {
	number := func(n int64) string { return strconv.FormatInt(n, 10) }
	who := AsText(string(s.Player))
	rows := [][]string{statementHeader}
	addBalances := func(line string, balances []Balance) {
		for _, b := range balances {
			rows = append(rows, []string{line, who, "", "", b.Asset, "", number(b.Amount), "", "", "", "", "", ""})
		}
	}
	addBalances("opening", s.Opening)
	for _, m := range s.Movements {
		rows = append(rows, []string{
			"movement", who, number(m.Position), m.At.String(), m.Asset, number(m.Amount), number(m.Balance),
			AsText(m.Counterparty), AsText(string(m.Kind)), AsText(m.Reason), AsText(m.Cause),
			AsText(m.Sender), strconv.Itoa(m.Rules),
		})
	}
	addBalances("closing", s.Closing)
	addTextIDs(rows, textID)
	out := bytes.NewBufferString("\uFEFF")
	w := csv.NewWriter(out)
	w.UseCRLF = true
	_ = w.WriteAll(rows) // A buffer takes everything.
	return out.Bytes()
}

func addTextIDs(rows [][]string, textID func(ruleset.CardID) string) {
	asset := slices.Index(statementHeader, "asset")
	textOf := func(row []string) string { return textID(ParseAsset(row[asset]).Card) }
	if !slices.ContainsFunc(rows[1:], func(row []string) bool { return textOf(row) != "" }) {
		return
	}
	rows[0] = append(slices.Clip(rows[0]), "text_id")
	for i, row := range rows[1:] {
		rows[i+1] = append(row, AsText(textOf(row)))
	}
}

var (
	// formulaStart matches where a spreadsheet could find a formula: at the start of
	// a text, and after a semicolon, at which many locales split a line.
	formulaStart = regexp.MustCompile(`(^|;)([\s\p{Z}\p{Cf}"]*[=+\-@＝＋－＠])`)
	// numberLike matches an id that a spreadsheet would round, or take for a date.
	numberLike = regexp.MustCompile(`^\.?[0-9][0-9.:/eE+-]*$`)
)

// AsText keeps a text from being run or converted by a spreadsheet, by putting an
// apostrophe before it. Line ends and other control characters become spaces.
func AsText(text string) string {
	if numberLike.MatchString(text) {
		return "'" + text
	}
	return formulaStart.ReplaceAllString(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text), "$1'$2")
}
