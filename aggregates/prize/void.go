package prize

import (
	"cmp"
	"slices"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/reward"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/void"
)

// UnknownAward refuses the void of a prize that was never given.
const UnknownAward commit.Code = "unknown_award"

// Voided undoes an award. What was taken back is in the commit's movements.
type Voided struct {
	Award     string           `json:"award" doc:"The id of the award, which is the cause of its movements."`
	Player    player.ID        `json:"player"`
	Event     string           `json:"event" doc:"The live event's id."`
	Prize     string           `json:"prize" doc:"The id of its prize."`
	Cards     []ruleset.CardID `json:"cards,omitempty" doc:"The cards that were given, with a number for each copy."`
	Stars     int64            `json:"stars,omitzero" doc:"The stars that were paid."`
	Amounts   ruleset.Amounts  `json:"amounts,omitempty" doc:"What was paid of the other currencies."`
	AwardedAt calendar.Instant `json:"awarded_at" doc:"When the prize had been awarded."`
	Repriced  *reward.Worth    `json:"repriced,omitzero" doc:"What a correction had made it worth. That, and not what it first gave, is undone."`
	ledger.Void
}

// EventType implements commit.Event.
func (*Voided) EventType() string { return "PrizeVoided.v1" }

// Format implements commit.Later.
func (*Voided) Format() int { return commit.SecondFormat }

// Voids implements void.Undoing.
func (e *Voided) Voids() string { return e.Award }

// Void decides to take back what an award paid.
func (p *Prizes) Void(m feature.Moment, id string, order void.Order) (void.Result, error) {
	e, reversal, err := void.Begin[*Awarded](p.world, m, id, order, commit.Refuse(UnknownAward, "no prize was awarded as %q", id))
	if err != nil {
		return void.Result{}, err
	}
	voided := &Voided{
		Award: id, Player: e.Player, Event: e.Event, Prize: e.Prize,
		Cards: e.Cards, Stars: e.Stars, Amounts: e.Amounts, AwardedAt: m.Past.Ended.At, Repriced: reward.WorthIn(m.Past.Repriced, id),
	}
	worth := cmp.Or(voided.Repriced, &reward.Worth{Stars: e.Stars, Amounts: e.Amounts})
	reversal.TakeBack(e.Player, ledger.Prizes, 0, ledger.BundleOf(worth.Gives(), e.Cards...)...)
	return reversal.Finish(voided, &voided.Void, e.Player)
}

// foldVoided lets the prize be awarded again, unless the player has had it since.
func (p *Prizes) foldVoided(e *Voided) {
	heir := p.world.Roster.Heir(e.Player)
	awards, _ := p.awards.Get(heir)
	if i := slices.Index(awards, Award{Event: e.Event, Prize: e.Prize, At: e.AwardedAt}); i >= 0 {
		p.awards.Set(heir, slices.Delete(slices.Clone(awards), i, i+1))
	}
}
