package duel

import (
	"cmp"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/ledger"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/aggregates/ruleset"
)

// The refusals about duels.
const (
	UnknownOpponent commit.Code = "unknown_opponent"
	NotOpen         commit.Code = "duel_not_open"
	Unknown         commit.Code = "unknown_duel"
	NotFinished     commit.Code = "duel_not_finished"
)

// FindOpponent returns an opponent of the rule set, or refuses.
func FindOpponent(rules *ruleset.RuleSet, id ruleset.OpponentID) (*ruleset.Opponent, error) {
	if rules.Duels == nil {
		return nil, commit.Off("duels")
	}
	opponent := rules.Duels.Opponent(id)
	if opponent == nil {
		return nil, commit.Refuse(UnknownOpponent, "the rule set has no opponent %d", id)
	}
	return opponent, nil
}

// Start decides to open a duel, on a server or on none.
func (d *Duels) Start(m feature.Moment, id player.ID, opponentID ruleset.OpponentID, kind Kind, server presence.Server) (*Started, error) {
	current := d.world.Rulebook.Current()
	rules := current.Rules
	opponent, err := FindOpponent(rules, opponentID)
	if err := cmp.Or(d.world.Roster.AllFree(id), err); err != nil {
		return nil, err
	}
	started := &Started{
		Duel:      "duel-" + m.NewID(),
		Player:    id,
		Opponent:  opponentID,
		Kind:      kind,
		Rules:     current.Version,
		Tier:      rules.Duels.TiersOf(opponent).After(d.tally(id, opponentID).In(rules.SeasonAt(m.Now))),
		Allowance: limits.Allow(d.world.Usage.Counters(id, rules, current.LiveEvents, m.Now)),
		MasterKey: m.Secrets.Current(),
		ExpiresAt: m.Now.Add(rules.Duels.Expiry),
		Server:    server,
	}
	started.Commitment = draw.Commitment(d.secret(m, started))
	return started, nil
}

func (d *Duels) secret(m feature.Moment, started *Started) draw.Secret {
	return d.world.DrawSecret(m, started.MasterKey, started.Duel+started.Nonce)
}

// Report is a game server's word on how a duel ended.
type Report struct {
	Duel       string
	Outcome    Outcome
	Rank       ruleset.Rank
	Axis       ruleset.Axis
	PlayerSeed string
}

// Result is the decided end of a duel.
type Result struct {
	*Ended
	// Rules is the rule-set version that the duel began with.
	Rules  int
	Events []commit.Event
}

// Finish decides to close a duel, and to pay a win what was promised.
func (d *Duels) Finish(m feature.Moment, report Report) (Result, error) {
	started, open := d.open.Get(report.Duel)
	if !open {
		return Result{}, commit.Refuse(NotOpen,
			"duel %q is not open: it has ended, expired or been cancelled, or was never started", report.Duel)
	}
	ended := d.close(m, started, report.Outcome)
	ended.PlayerSeed = report.PlayerSeed
	if report.Outcome == Win {
		ended.Rank, ended.Axis = report.Rank, report.Axis
		// The win counts for later duels, so it goes to the season that they see.
		ended.Season = d.world.Rules().SeasonAt(m.Now)
		tally := d.tally(started.Player, started.Opponent)
		ended.SeasonWins = tally.In(ended.Season) + 1
		ended.FirstStoryWin = started.Kind == Story && tally.StoryWins == 0
		ended.Loot = started.DrawLoot(started.paying(d.world.Rulebook.Rules(started.Rules)), ended, d.world.Books.Book(started.Player))
	}
	terms := ledger.Terms{Kind: ledger.DuelReward, Cause: ended.Duel}
	payment := ledger.Move(ledger.Rewards, ledger.Of(ended.Player), terms, ended.Loot.goods()...)
	return Result{Ended: ended, Rules: started.Rules, Events: append([]commit.Event{ended}, payment...)}, nil
}

// close returns the end of a duel, without any win or loot.
func (d *Duels) close(m feature.Moment, s *Started, outcome Outcome) *Ended {
	return &Ended{Duel: s.Duel, Player: s.Player, Opponent: s.Opponent, Kind: s.Kind, Outcome: outcome, Secret: d.secret(m, s)}
}

// end decides the end of a duel that has expired or is cut short. After a restore
// the duel goes on, with a new secret.
func (d *Duels) end(m feature.Moment, due feature.Deadline) []commit.Event {
	started, _ := d.open.Get(due.ID)
	switch due.Cause {
	case player.ByExpiry:
		return []commit.Event{d.close(m, started, Expired)}
	case player.ByRestore:
		e := &Recommitted{
			Duel: due.ID, Player: started.Player, OldSecret: d.secret(m, started),
			Nonce: m.NewID(), MasterKey: m.Secrets.Current(),
		}
		e.Commitment = draw.Commitment(d.world.DrawSecret(m, e.MasterKey, e.Duel+e.Nonce))
		return []commit.Event{e}
	default:
		return []commit.Event{d.close(m, started, Cancelled)}
	}
}
