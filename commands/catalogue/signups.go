package catalogue

import (
	"cmp"

	"starledger/aggregates/access"
	"starledger/aggregates/duel"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/signup"
	"starledger/aggregates/starter"
)

var registerPlayer = define[registerPlayerBody, registerPlayerResult](Command{
	Name:        "register-player",
	Summary:     "Open an account and deal its starter deck",
	Example:     `{"player": "ann", "name": "Ann", "style": "keeper"}`,
	Role:        access.Server,
	Refusals:    []commit.Code{player.Exists, starter.UnknownStyle},
	WhileFrozen: true,
	Personal:    []string{"name"},
})

type registerPlayerBody struct {
	Player player.ID `json:"player"`
	Name   string    `json:"name,omitzero" maxLength:"100" doc:"A display name."`
	Style  string    `json:"style,omitzero" maxLength:"64" doc:"A starter style of the rule set. The first is the default, unless it has wait_for_style."`
}

type registerPlayerResult struct {
	Player      player.ID        `json:"player"`
	Cards       []ruleset.CardID `json:"cards" doc:"The starter deck: guaranteed cards first, then the others in draw order."`
	Draw        string           `json:"draw,omitzero" doc:"The id of the deal's receipt."`
	WelcomePack *draw.Promise    `json:"welcome_pack,omitzero" doc:"Set if the welcome pack is on offer now."`
	NextPack    *draw.Promise    `json:"next_pack,omitzero" doc:"The commitment for the player's first shop pack."`

	AwaitingStyle bool `json:"awaiting_style,omitzero" doc:"True if no deck is dealt until choose-style."`
}

func (b *registerPlayerBody) check() error { return checkText("name", b.Name, false) }

func (b *registerPlayerBody) decide(s *realm.State, m realm.Moment) (registerPlayerResult, Outcome, error) {
	r, err := s.Signups.Register(m, b.Player, b.Name, b.Style)
	return registerPlayerResult{
		Player: b.Player, Cards: r.Cards, Draw: r.Draw, WelcomePack: r.Welcome.Promise(), NextPack: r.Shop.Promise(),
		AwaitingStyle: r.AwaitingStyle,
	}, emit(r.Events...), err
}

var chooseStyle = define[chooseStyleBody, chooseStyleResult](Command{
	Name:     "choose-style",
	Summary:  "Deal the starter deck of a player whose account was opened without a style",
	Example:  `{"player": "ann", "style": "keeper"}`,
	Role:     access.Server,
	Refusals: []commit.Code{player.Unknown, signup.NotAwaited, starter.UnknownStyle, commit.FeatureOff},
})

type chooseStyleBody struct {
	Player player.ID `json:"player"`
	Style  string    `json:"style" minLength:"1" maxLength:"64" doc:"A starter style of the rule set."`
}

type chooseStyleResult struct {
	Player player.ID        `json:"player"`
	Cards  []ruleset.CardID `json:"cards" doc:"The starter deck: guaranteed cards first, then the others in draw order."`
	Draw   string           `json:"draw" doc:"The id of the deal's receipt."`
}

func (b *chooseStyleBody) decide(s *realm.State, m realm.Moment) (chooseStyleResult, Outcome, error) {
	r, err := s.Signups.ChooseStyle(m, b.Player, b.Style)
	return chooseStyleResult{Player: b.Player, Cards: r.Cards, Draw: r.Draw}, emit(r.Events...), err
}

// MaxImportedCopies is how many copies of cards one imported player may bring, so
// that their movements fit in one commit.
const MaxImportedCopies = 50_000

var importPlayer = define[importPlayerBody, importPlayerResult](Command{
	Name:    "import-player",
	Summary: "Open the account of a player whom the game already has, with no starter deal",
	Example: `{"player": "dee", "stars": 120, "cards": [{"card": 1, "free": 2, "bound": 1}], "created_at": "2025-03-01T12:00:00Z"}`,
	Role:    access.Admin,
	Refusals: []commit.Code{
		player.Exists, player.AlreadyImported, player.FutureDate,
		ledger.UnknownCard, ledger.UnknownCurrency, ledger.BalanceFull, ledger.SupplyExhausted, duel.UnknownOpponent, commit.FeatureOff,
	},
	Previews: true,
	MaxBytes: 1 << 20,
	Personal: []string{"name"},
})

type importPlayerBody struct {
	Player            player.ID            `json:"player"`
	Name              string               `json:"name,omitzero" maxLength:"100" doc:"A display name."`
	Stars             int64                `json:"stars,omitzero" minimum:"0" maximum:"1000000000" doc:"The stars that the player brings."`
	Amounts           ruleset.Amounts      `json:"amounts,omitempty" doc:"The currencies that the player brings, by id."`
	Cards             []signup.Copies      `json:"cards,omitempty" maxItems:"20000" doc:"Each card once, and at most 50,000 copies in all."`
	CreatedAt         *calendar.Instant    `json:"created_at,omitzero" doc:"The account's date. The default is now."`
	Beaten            []ruleset.OpponentID `json:"beaten,omitempty" minimum:"1" maxItems:"10000" uniqueItems:"true" doc:"The opponents beaten in the story."`
	OnlineWins        int                  `json:"online_wins,omitzero" minimum:"0" maximum:"1000000000" doc:"Earlier match wins, which count for the level."`
	WelcomePackOpened bool                 `json:"welcome_pack_opened,omitzero" doc:"True if the player has had the welcome pack."`
}

type importPlayerResult struct {
	Player player.ID `json:"player"`
}

func (b *importPlayerBody) check() error {
	listed := make(map[ruleset.CardRef]bool, len(b.Cards))
	total := 0
	for _, copies := range b.Cards {
		if listed[copies.Card] {
			return malformed("cards: card %s is listed twice", copies.Card)
		}
		listed[copies.Card] = true
		total += copies.Free + copies.Bound
	}
	if total > MaxImportedCopies {
		return malformed("cards: there are %d copies; the most is %d", total, MaxImportedCopies)
	}
	if b.CreatedAt != nil && *b.CreatedAt < 0 {
		return malformed("created_at: %s is before 1970", b.CreatedAt)
	}
	return cmp.Or(checkAmounts(b.Amounts, b.Stars), checkText("name", b.Name, false))
}

func (b *importPlayerBody) decide(s *realm.State, m realm.Moment) (importPlayerResult, Outcome, error) {
	imported := player.Imported{
		Player: b.Player, Since: m.Now, Beaten: b.Beaten, OnlineWins: b.OnlineWins, WelcomeOpened: b.WelcomePackOpened,
	}
	if b.CreatedAt != nil {
		imported.Since = *b.CreatedAt
	}
	events, err := s.Signups.Import(m, signup.Account{Imported: imported, Name: b.Name, Amounts: b.Amounts.WithStars(b.Stars), Cards: b.Cards})
	return importPlayerResult{Player: b.Player}, emit(events...), err
}
