package duel

import (
	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/reward"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/void"
)

// Voided undoes a finished duel. What was taken back is in the commit's movements.
type Voided struct {
	Duel     string             `json:"duel" doc:"The id of the duel and of its draw."`
	Player   player.ID          `json:"player"`
	Opponent ruleset.OpponentID `json:"opponent" doc:"The opponent's number in the rule set."`
	EndedAt  calendar.Instant   `json:"ended_at" doc:"When the duel had ended."`
	// Loot is what the duel gave, which no longer counts for any limit.
	Loot *Loot `json:"loot,omitzero" doc:"What it gave, which no longer counts for any limit."`
	// Season is that of a win. SeasonWin is true if the win still counted for the tier.
	Season    string `json:"season,omitzero" doc:"The season of a win."`
	SeasonWin bool   `json:"season_win,omitzero" doc:"True if the win still counted for the tier."`
	StoryWin  bool   `json:"story_win,omitzero" doc:"True if it was a win in the story."`
	// LastStoryWin is true if the opponent no longer counts for the level.
	LastStoryWin bool `json:"last_story_win,omitzero" doc:"True if the opponent no longer counts for the level."`

	Repriced *reward.Worth `json:"repriced,omitzero" doc:"What a correction had made it worth. That, and not what it first gave, is undone."`
	ledger.Void
}

// EventType implements commit.Event.
func (*Voided) EventType() string { return "DuelVoided.v1" }

// Format implements commit.Later.
func (e *Voided) Format() int { return max(e.Void.Format(), commit.SecondFormatIf(e.Repriced != nil)) }

// Win returns the duel as a reward, whose Was is the worth that is undone.
func (e *Voided) Win() reward.Change {
	win := reward.Change{Reward: e.Duel, Kind: reward.Duel, At: e.EndedAt, Was: e.Loot.Worth()}
	if e.Loot != nil {
		win.Card, win.Rarity = e.Loot.Card, e.Loot.Rarity
	}
	if e.Repriced != nil {
		win.Was = *e.Repriced
	}
	return win
}

// Voids implements void.Undoing.
func (e *Voided) Voids() string { return e.Duel }

// Void decides to undo a finished duel.
func (d *Duels) Void(m feature.Moment, id string, order void.Order) (void.Result, error) {
	if _, open := d.open.Get(id); open {
		return void.Result{}, commit.Refuse(NotFinished, "duel %s is still open; only a finished duel can be voided", id)
	}
	ended, reversal, err := void.Begin[*Ended](d.world, m, id, order, commit.Refuse(Unknown, "there is no duel %q", id))
	if err != nil {
		return void.Result{}, err
	}
	voided := &Voided{
		Duel: id, Player: ended.Player, Opponent: ended.Opponent,
		EndedAt: m.Past.Ended.At, Loot: ended.Loot, Season: ended.Season, Repriced: reward.WorthIn(m.Past.Repriced, id),
	}
	if ended.Outcome == Win {
		tally := d.tally(d.world.Roster.Heir(ended.Player), ended.Opponent)
		voided.SeasonWin = tally.In(ended.Season) > 0
		voided.StoryWin = ended.Kind == Story
		voided.LastStoryWin = voided.StoryWin && tally.StoryWins == 1
	}
	win := voided.Win()
	reversal.TakeBack(ended.Player, ledger.Rewards, 0, (&Loot{Card: win.Card, Stars: win.Was.Stars}).goods()...)
	return reversal.Finish(voided, &voided.Void, ended.Player)
}

func (d *Duels) foldVoided(e *Voided) error {
	heir := d.world.Roster.Heir(e.Player)
	win := e.Win()
	d.world.Usage.Undo(heir, Counted(win, win.Was))
	return d.changeTally(heir, e.Opponent, func(tally *Tally) {
		if e.SeasonWin {
			tally.Seasons[ruleset.LengthOf(e.Season)].Wins--
		}
		if e.StoryWin {
			tally.StoryWins--
		}
	})
}
