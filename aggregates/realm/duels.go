package realm

import (
	"starledger/aggregates/commit"
	"starledger/aggregates/draw"
	"starledger/aggregates/duel"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

func (s *State) drawSecret(m Moment, masterKey, id string) draw.Secret {
	return m.Secrets.Derive(masterKey, ForDraw, s.UUID, []byte(id))
}

// StartDuel decides to open a duel. The returned start is among the events.
func (s *State) StartDuel(m Moment, id player.ID, opponentID ruleset.OpponentID, kind duel.Kind) (*duel.Started, []commit.Event, error) {
	events, err := s.claimable(m, id)
	if err != nil {
		return nil, nil, err
	}
	current := s.Rulebook.Current()
	rules := current.Rules
	opponent, err := duel.FindOpponent(rules, opponentID)
	if err != nil {
		return nil, nil, err
	}
	started := &duel.Started{
		Duel:      "duel-" + m.NewID(),
		Player:    id,
		Opponent:  opponentID,
		Kind:      kind,
		Rules:     current.Version,
		Tier:      rules.Duels.TiersOf(opponent).After(s.duels.Wins(id, opponentID, rules.SeasonAt(m.Now))),
		Allowance: s.usage.Allowance(id, rules, current.LiveEvents, m.Now),
		MasterKey: m.Secrets.Current(),
		ExpiresAt: m.Now.Add(rules.Duels.Expiry),
	}
	started.Commitment = draw.Commitment(s.drawSecret(m, started.MasterKey, started.Duel))
	return started, append(events, started), nil
}

// DuelReport is a game server's word on how a duel ended.
type DuelReport struct {
	Duel       string
	Outcome    duel.Outcome
	Rank       ruleset.Rank
	Axis       ruleset.Axis
	PlayerSeed string
}

// DuelResult is the decided end of a duel.
type DuelResult struct {
	*duel.Ended
	// Rules is the rule-set version that the duel began with.
	Rules  int
	Events []commit.Event
}

// FinishDuel decides to close a duel, and to pay a win what was promised.
func (s *State) FinishDuel(m Moment, report DuelReport) (DuelResult, error) {
	started, err := s.duels.FindOpen(report.Duel, m.Now)
	if err != nil {
		return DuelResult{}, err
	}
	ended := started.Close(report.Outcome, s.drawSecret(m, started.MasterKey, started.Duel))
	ended.PlayerSeed = report.PlayerSeed
	if report.Outcome == duel.Win {
		ended.Rank, ended.Axis = report.Rank, report.Axis
		// The win counts for later duels, so it goes to the season that they see.
		ended.Season = s.Rulebook.Current().Rules.SeasonAt(m.Now)
		ended.SeasonWins = s.duels.Wins(started.Player, started.Opponent, ended.Season) + 1
		ended.Loot = started.DrawLoot(s.Rulebook.Rules(started.Rules), ended, s.books.Book(started.Player))
	}
	result := DuelResult{Ended: ended, Rules: started.Rules, Events: []commit.Event{ended}}
	if payment := ended.Payment(); payment != nil {
		result.Events = append(result.Events, payment)
	}
	return result, nil
}

func (s *State) expireDuel(m Moment, id string) []commit.Event {
	started, _ := s.duels.Open.Get(id)
	return []commit.Event{started.Close(duel.Expired, s.drawSecret(m, started.MasterKey, id))}
}
