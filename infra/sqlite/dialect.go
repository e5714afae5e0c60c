package sqlite

import (
	"regexp"
	"strconv"
	"strings"
)

// token matches what translate replaces, and the strings, quoted names and
// comments in which it must replace nothing.
var token = regexp.MustCompile(`(?s)'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/|\$\d+|\w+`)

// translate turns the SQL that the view stores share into SQLite's, and returns
// the index of the argument for each of its placeholders.
func translate(shared string) (sql string, order []int) {
	sql = token.ReplaceAllStringFunc(shared, func(text string) string {
		switch {
		case text[0] == '$':
			// Binding numbered parameters takes time quadratic in their number.
			number, _ := strconv.Atoi(text[1:])
			order = append(order, number-1)
			return "?"
		case strings.EqualFold(text, "bigint"):
			return "integer" // Only this spelling makes a key the rowid.
		case strings.EqualFold(text, "timestamptz"):
			return "text"
		case text == "/*clustered*/":
			return " without rowid"
		}
		return text
	})
	return sql, order
}
