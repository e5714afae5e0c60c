// Package ledger owns the assets of a realm. They only ever move by postings from
// one account to another, so every asset sums to zero over all accounts.
package ledger

import (
	"strings"

	"starledger/aggregates/player"
)

// Account is a player's id, or a system account. System accounts start with @,
// which no player id can, and their balances may be negative.
type Account string

// The system accounts.
const (
	Rewards     Account = "@rewards"
	Starters    Account = "@starters"
	Corrections Account = "@corrections"
	Imports     Account = "@imports"
	Shop        Account = "@shop"
	Prizes      Account = "@prizes"
	Fees        Account = "@fees"
	// Escrow holds what is staked. Each thing staked on has an escrow of its own, which
	// the cause of a posting names.
	Escrow Account = "@escrow"
	// Withheld keeps what came from another player and did not fit under a ceiling.
	Withheld Account = "@withheld"
)

// Of returns a player's account.
func Of(id player.ID) Account { return Account(id) }

const exchangePrefix = "@exchange:"

// OfExchange returns the system account that an exchange takes to and gives from.
func OfExchange(id string) Account { return Account(exchangePrefix + id) }

func (a Account) isExchange() bool { return strings.HasPrefix(string(a), exchangePrefix) }

// IsSystem reports whether the account is not a player's.
func (a Account) IsSystem() bool { return strings.HasPrefix(string(a), "@") }

// InPlay reports whether what the account holds counts as existing. Stakes do.
func (a Account) InPlay() bool { return !a.IsSystem() || a == Escrow }

// Kind says why assets moved.
type Kind string

// The kinds of movement.
const (
	StarterDeck Kind = "starter_deck"
	DuelReward  Kind = "duel_reward"
	Grant       Kind = "grant"
	Transfer    Kind = "transfer"
	Removal     Kind = "removal"
	Import      Kind = "import"
	WelcomePack Kind = "welcome_pack"
	PackSale    Kind = "pack_purchase"
	CardSale    Kind = "card_purchase"
	Prize       Kind = "prize"
	Trade       Kind = "trade"
	TradeFee    Kind = "trade_fee"
	Stake       Kind = "stake"
	StakeBack   Kind = "stake_returned"
	Winnings    Kind = "winnings"
	WagerFee    Kind = "wager_fee"
	FeeBack     Kind = "fee_returned"
	Voiding     Kind = "void"
	Refund      Kind = "refund"
	Exchange    Kind = "exchange"
	Payment     Kind = "payment"
	Merge       Kind = "merge"
	Correction  Kind = "correction"
	Repayment   Kind = "debt_repayment"
)
