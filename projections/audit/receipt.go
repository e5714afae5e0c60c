package audit

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"starledger/aggregates/kernel/charset"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/ruleset"
)

// maxReceiptBytes is as much as the client takes for an answer.
const maxReceiptBytes = 64 << 20

// Receipt is the part of a draw's receipt that can be checked by itself, in the full or
// the compact form.
type Receipt struct {
	Draw       string       `json:"draw"`
	Commitment *commit.Hash `json:"commitment"`
	Secret     *draw.Secret `json:"secret"`
	PlayerSeed string       `json:"player_seed"`
	Kind       string       `json:"kind"`
	Rules      int          `json:"rules"`
	Outcome    string       `json:"outcome"`
	PackTerms
	// Tables is nil in the full form.
	Tables [][]draw.Entry `json:"tables"`
	Picks  []ReceiptPick  `json:"picks"`
}

// PackTerms are what a pack's receipt says that the pack had to hold.
type PackTerms struct {
	Pack string `json:"pack"`
	// Rarities has the name of each id.
	Rarities  []ruleset.Rarity `json:"rarities"`
	Guarantee ruleset.Rarity   `json:"guarantee"`
	Pity      *ReceiptPity     `json:"pity"`
}

// ReceiptPity is a pack's pity, with the player's counter before the pack.
type ReceiptPity struct {
	ruleset.Pity
	Count int `json:"count"`
	// Previous is the draw of the pack that was counted before this one, if any.
	Previous string `json:"previous"`
}

// ReceiptPick is one choice. In the full form it has its own Table. In the compact form it
// has the index of one of the receipt's, and says whether the chosen entry then leaves it.
type ReceiptPick struct {
	Table      []draw.Entry `json:"table"`
	TableIndex *int         `json:"table_index"`
	Chosen     int64        `json:"chosen"`
	Leaves     bool         `json:"leaves"`
}

// ReadReceipt reads a receipt as a shell or an editor saved it.
func ReadReceipt(file io.Reader) (Receipt, error) { return readSaved[Receipt](file, "a receipt") }

// PublishedRules are the answer of the read of one version of the rules.
type PublishedRules struct {
	Version int              `json:"version"`
	Rules   *ruleset.RuleSet `json:"rules"`
}

// ReadRules reads that answer as a shell or an editor saved it.
func ReadRules(file io.Reader) (PublishedRules, error) {
	published, err := readSaved[PublishedRules](file, "a published rule set")
	if err == nil && published.Rules == nil {
		err = errors.New("it is not a published rule set; get one from /v1/realms/REALM/rules?version=N")
	}
	return published, err
}

func readSaved[T any](file io.Reader, what string) (saved T, err error) {
	text, err := io.ReadAll(io.LimitReader(charset.NewReader(file, charset.UTF8), maxReceiptBytes+1))
	if err != nil {
		return saved, err
	}
	if len(text) > maxReceiptBytes {
		return saved, fmt.Errorf("it has more than %d bytes, so it is not %s", maxReceiptBytes, what)
	}
	if err := json.Unmarshal(bytes.TrimRight(text, "\x1a"), &saved, jsontext.AllowInvalidUTF8(true)); err != nil {
		return saved, fmt.Errorf("it is not %s in JSON: %w", what, err)
	}
	return saved, nil
}
