package duel

import (
	"fmt"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/reward"
	"starledger/aggregates/ruleset"
)

// Pay is what a rule set says of the stars for a win.
type Pay struct {
	Stars      ruleset.DuelStars `json:"stars" doc:"The stars for a win, by axis and rank."`
	MaxBalance int64             `json:"max_balance" doc:"The ceiling that trims them."`
}

// PayOf returns the pay under a rule set, which is nothing if that has no duels.
func PayOf(rules *ruleset.RuleSet) Pay {
	if rules.Duels == nil || rules.Stars == nil {
		return Pay{}
	}
	return Pay{Stars: rules.Duels.Stars, MaxBalance: rules.Stars.MaxBalance}
}

// Repriced changes what a duel that is still open will pay. Its draw stays as it was promised.
type Repriced struct {
	Correction string           `json:"correction" doc:"The correction's id."`
	Duel       string           `json:"duel" doc:"The id of the duel and of its draw."`
	Player     player.ID        `json:"player"`
	Allowance  limits.Allowance `json:"allowance,omitzero" doc:"What limits now hold back of a win. Absent if none applies."`
	Pay
}

// EventType implements commit.Event.
func (*Repriced) EventType() string { return "DuelRepriced.v1" }

// Format implements commit.Later.
func (*Repriced) Format() int { return commit.SecondFormat }

func (d *Duels) foldRepriced(e *Repriced) error {
	old, open := d.open.Get(e.Duel)
	if !open {
		return fmt.Errorf("%s is repriced without being open", e.Duel)
	}
	started := *old
	started.Allowance, started.Repriced = e.Allowance, &e.Pay
	d.open.Set(e.Duel, &started)
	return nil
}

// paying returns the rule set that a duel began with, as any correction has changed its pay.
func (s *Started) paying(rules *ruleset.RuleSet) *ruleset.RuleSet {
	if s.Repriced == nil {
		return rules
	}
	changed, duels := *rules, *rules.Duels
	duels.Stars = s.Repriced.Stars
	changed.Duels, changed.Stars = &duels, &ruleset.Stars{MaxBalance: s.Repriced.MaxBalance}
	return &changed
}

// foldRewardsRepriced makes the limits count each win at its new worth.
func (d *Duels) foldRewardsRepriced(e *reward.Repriced) {
	var wins []limits.Replacement
	for _, change := range e.Rewards {
		if change.Kind == reward.Duel {
			wins = append(wins, limits.Replacement{Was: Counted(change, change.Was), Now: Counted(change, change.Now)})
		}
	}
	d.world.Usage.Replace(e.Player, wins...)
}

// Counted returns what limits count of a win at some worth. Its Times is 0 if it was blocked.
func Counted(win reward.Change, worth reward.Worth) limits.Reward {
	counted := limits.Reward{At: win.At, Card: win.Card, Rarity: win.Rarity, Stars: worth.Stars}
	if !worth.Blocked {
		counted.Times = 1
	}
	return counted
}

// Worth returns the worth of a win with this loot. A nil loot was blocked.
func (l *Loot) Worth() reward.Worth {
	if l == nil {
		return reward.Worth{Blocked: true}
	}
	return reward.Worth{Stars: l.Stars}
}
