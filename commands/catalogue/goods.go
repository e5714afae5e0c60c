package catalogue

import (
	"regexp"
	"strings"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/realm"
	"starledger/aggregates/ruleset"
)

var currencyPattern = regexp.MustCompile(`^[a-z][a-z0-9_]{0,31}$`)

func checkCurrency(what string, id ruleset.CurrencyID) error {
	if id != ruleset.StarsID && !currencyPattern.MatchString(string(id)) {
		return malformed("%s: %.64q is not a currency's id, which is up to 32 lower-case letters, digits and _", what, id)
	}
	return nil
}

// checkAmounts checks a body's amounts. stars is its field of that name, if it has one.
func checkAmounts(amounts ruleset.Amounts, stars int64) error {
	if _, both := amounts[ruleset.StarsID]; both && stars != 0 {
		return malformed("stars and amounts.stars say the same thing; send one of them")
	}
	for currency := range amounts.All() {
		if err := checkCurrency("amounts", currency); err != nil {
			return err
		}
	}
	return nil
}

// nothing reports whether some amounts and cards come to nothing.
func nothing(amounts ruleset.Amounts, cards []ruleset.CardRef) bool {
	for _, amount := range amounts {
		if amount > 0 {
			return false
		}
	}
	return len(cards) == 0
}

// cardNumbers returns the numbers of the cards that a body names, or refuses.
func cardNumbers(s *realm.State, refs ...ruleset.CardRef) ([]ruleset.CardID, error) {
	return ledger.Resolve(s.Rulebook.Known, refs...)
}

// cardNumber is cardNumbers for one card, which is 0 if the body leaves it out.
func cardNumber(s *realm.State, ref ruleset.CardRef) (ruleset.CardID, error) {
	cards, err := cardNumbers(s, ref)
	if err != nil {
		return 0, err
	}
	return cards[0], nil
}

var cardInWords = regexp.MustCompile(`\bcard \d+\b`)

// addTextIDs puts its text id after each card that a refusal names by number.
func addTextIDs(known ruleset.Known, refusal *commit.Refusal) {
	if len(known.ByNumber) == 0 {
		return
	}
	refusal.Detail = cardInWords.ReplaceAllStringFunc(refusal.Detail, func(words string) string {
		ref, _ := ruleset.ParseCardRef(strings.TrimPrefix(words, "card "))
		if text := known.TextID(ref.Number); text != "" {
			return words + " (" + text + ")"
		}
		return words
	})
}
