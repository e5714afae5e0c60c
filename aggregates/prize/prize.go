// Package prize owns the prizes of live events, and who has had which.
package prize

import (
	"cmp"
	"slices"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/void"
)

// The refusals about prizes.
const (
	UnknownEvent   commit.Code = "unknown_event"
	Unknown        commit.Code = "unknown_prize"
	EventNotOn     commit.Code = "event_not_on"
	AlreadyAwarded commit.Code = "already_awarded"
)

// Awarded gives a player a prize.
type Awarded struct {
	Award  string           `json:"award" doc:"The id of the award, which is the cause of its movements."`
	Player player.ID        `json:"player"`
	Event  string           `json:"event" doc:"The live event's id."`
	Prize  string           `json:"prize" doc:"The id of its prize."`
	Cards  []ruleset.CardID `json:"cards,omitempty" doc:"The cards that were given, with a number for each copy."`
	Stars  int64            `json:"stars,omitzero" doc:"The stars that were paid."`
	// Withheld are the stars that the ceiling had no room for.
	Withheld int64 `json:"withheld,omitzero" doc:"The stars that the ceiling had no room for."`
	// Amounts and WithheldAmounts are the same for the other currencies.
	Amounts         ruleset.Amounts `json:"amounts,omitempty" doc:"What was paid of the other currencies."`
	WithheldAmounts ruleset.Amounts `json:"withheld_amounts,omitempty" doc:"The other currencies that a ceiling had no room for."`
}

// EventType implements commit.Event.
func (*Awarded) EventType() string { return "PrizeAwarded.v1" }

// Format implements commit.Later.
func (e *Awarded) Format() int {
	return commit.SecondFormatIf(len(e.Amounts)+len(e.WithheldAmounts) > 0)
}

// Ends implements void.Ending.
func (e *Awarded) Ends() string { return e.Award }

// Earner returns the player who has the reward.
func (e *Awarded) Earner() player.ID { return e.Player }

// Award is when a player last had a prize.
type Award struct {
	Event, Prize string
	At           calendar.Instant
}

// Awards are those of one player.
type Awards []Award

// Pack implements table.Row.
func (awards Awards) Pack(to table.Writer) table.Writer {
	for _, a := range awards {
		to = to.Text(a.Event).Text(a.Prize).Int(int64(a.At))
	}
	return to
}

// Unpack implements table.Row.
func (Awards) Unpack(from table.Reader) (awards Awards) {
	for from != "" {
		awards = append(awards, Award{Event: from.Text(), Prize: from.Text(), At: calendar.Instant(from.Int())})
	}
	return awards
}

// Prizes is the feature: the prizes that all players have had.
type Prizes struct {
	world  *feature.World
	awards table.Packed[player.ID, Awards]
}

// Declare registers the feature.
func (p *Prizes) Declare(world *feature.World) feature.Declaration {
	p.world = world
	return feature.Declaration{
		Events: []feature.Event{
			{Topic: "purchases", ForServers: true, Fold: feature.On(p.foldAwarded)},
			{Topic: "purchases", ForServers: true, Fold: feature.On(p.foldVoided)},
		},
		Follows: []feature.Fold{feature.On(p.foldMerge)},
		Tables:  []table.Saver{&p.awards},
	}
}

func (p *Prizes) foldAwarded(e *Awarded) {
	awards, _ := p.awards.Get(e.Player)
	others := slices.DeleteFunc(slices.Clone(awards), func(old Award) bool { return old.Event == e.Event && old.Prize == e.Prize })
	p.awards.Set(e.Player, append(others, Award{Event: e.Event, Prize: e.Prize, At: p.world.At}))
}

// foldMerge keeps the awards of both ids, so that the void of one does not free a prize that both had.
func (p *Prizes) foldMerge(e *player.Merge) {
	if old, found := p.awards.Get(e.From); found {
		own, _ := p.awards.Get(e.Into)
		p.awards.Set(e.Into, slices.Concat(own, old))
		p.awards.Set(e.From, nil)
	}
}

// Award decides to give a live event's prize. What does not fit under a ceiling is withheld.
func (p *Prizes) Award(m feature.Moment, id player.ID, eventID, prizeID string) (*Awarded, []commit.Event, error) {
	rules := p.world.Rules()
	due, err := p.due(rules, id, eventID, prizeID, m.Now)
	if err := cmp.Or(p.world.Roster.AllExist(id), err); err != nil {
		return nil, nil, err
	}
	award := p.world.NextID(void.Award)
	plan := p.world.Books.Plan(award, "", m.Now)
	var paid, withheld ledger.Goods
	for _, q := range ledger.BundleOf(due.Reward(), due.Cards...) {
		over := plan.Pay(rules, ledger.Prizes, ledger.Of(id), ledger.Terms{Kind: ledger.Prize}, q)
		paid.Add(q.Asset.Times(q.Amount - over))
		withheld.Add(q.Asset.Times(over))
	}
	awarded := &Awarded{
		Award: award, Player: id, Event: eventID, Prize: prizeID, Cards: due.Cards,
		Stars: paid.Stars, Withheld: withheld.Stars, Amounts: paid.Amounts, WithheldAmounts: withheld.Amounts,
	}
	return awarded, plan.Events(awarded), p.world.Books.CanIssue(ledger.BundleOf(paid.Amounts)...)
}

// due returns a prize that a player can be awarded now, or refuses.
func (p *Prizes) due(rules *ruleset.RuleSet, id player.ID, eventID, prizeID string, now calendar.Instant) (*ruleset.Prize, error) {
	event := ruleset.Find(rules.Events, func(e ruleset.LiveEvent) bool { return e.ID == eventID })
	if event == nil {
		return nil, commit.Refuse(UnknownEvent, "the rule set has no live event %q", eventID)
	}
	prize := ruleset.Find(event.Prizes, func(prize ruleset.Prize) bool { return prize.ID == prizeID })
	if prize == nil {
		return nil, commit.Refuse(Unknown, "live event %s has no prize %q", eventID, prizeID)
	}
	if now < event.From || now >= event.Until {
		return nil, commit.Refuse(EventNotOn, "live event %s runs from %s until %s", eventID, event.From, event.Until)
	}
	awards, _ := p.awards.Get(id)
	for _, had := range awards {
		if had.Event != eventID || had.Prize != prizeID {
			continue
		}
		if prize.Every != ruleset.PerDay {
			return nil, commit.Refuse(AlreadyAwarded, "%s had prize %s at %s, and it is given once", id, prizeID, had.At)
		}
		if today := rules.Timezone.Day(now); today.Contains(had.At) {
			return nil, commit.Refuse(AlreadyAwarded, "%s has had prize %s today; it can be given again from %s", id, prizeID, today.Until)
		}
	}
	return prize, nil
}
