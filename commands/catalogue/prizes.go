package catalogue

import (
	"starledger/aggregates/access"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/prize"
	"starledger/aggregates/realm"
	"starledger/aggregates/ruleset"
)

var awardPrize = define[awardPrizeBody, awardPrizeResult](Command{
	Name:    "award-prize",
	Summary: "Give a player a live event's prize",
	Example: `{"player": "ann", "event": "long-watch", "prize": "champion"}`,
	Role:    access.Server,
	Refusals: []commit.Code{
		player.Unknown, prize.UnknownEvent, prize.Unknown, prize.EventNotOn, prize.AlreadyAwarded, ledger.SupplyExhausted,
	},
})

type awardPrizeBody struct {
	Player player.ID `json:"player"`
	Event  string    `json:"event" minLength:"1" maxLength:"64" doc:"The id of a live event that is on."`
	Prize  string    `json:"prize" minLength:"1" maxLength:"64" doc:"The id of one of its prizes."`
}

type awardPrizeResult struct {
	Award         string           `json:"award" doc:"The id to void the award by."`
	Cards         []ruleset.CardID `json:"cards" doc:"The cards that were given, with a number for each copy."`
	Stars         int64            `json:"stars" doc:"The stars that were paid."`
	StarsWithheld int64            `json:"stars_withheld" doc:"The part that did not fit under the ceiling."`

	Amounts         ruleset.Amounts `json:"amounts,omitempty" doc:"What was paid of the other currencies."`
	AmountsWithheld ruleset.Amounts `json:"amounts_withheld,omitempty" doc:"The part of them that did not fit."`
}

func (b *awardPrizeBody) decide(s *realm.State, m realm.Moment) (awardPrizeResult, Outcome, error) {
	awarded, events, err := s.Prizes.Award(m, b.Player, b.Event, b.Prize)
	if err != nil {
		return awardPrizeResult{}, Outcome{}, err
	}
	return awardPrizeResult{
		Award: awarded.Award, Cards: awarded.Cards, Stars: awarded.Stars, StarsWithheld: awarded.Withheld,
		Amounts: awarded.Amounts, AmountsWithheld: awarded.WithheldAmounts,
	}, emit(events...), nil
}

var voidPrize = define[voidPrizeBody, voidResult](voidCommand(
	"void-prize", "Take a prize back, so that it can be awarded again",
	`{"award": "award-412", "reason": "Given to the wrong player"}`,
	prize.UnknownAward,
))

type voidPrizeBody struct {
	Award string `json:"award" minLength:"1" maxLength:"128" doc:"The id that award-prize answered."`
	VoidTerms
}

func (b *voidPrizeBody) subject() string { return b.Award }

func (b *voidPrizeBody) decide(s *realm.State, m realm.Moment) (voidResult, Outcome, error) {
	return undone(s.Prizes.Void(m, b.Award, b.order()))
}
