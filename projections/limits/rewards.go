package limits

import (
	"cmp"
	"slices"

	"starledger/aggregates/duel"
	"starledger/aggregates/player"
	"starledger/aggregates/reward"
	"starledger/aggregates/trade"
	"starledger/projections"
)

// checkpointEvery is how many of a player's rewards lie between two checkpoints, on average.
const checkpointEvery = 64

var (
	checkpointsTable = projections.NewTable("reward_checkpoints", "player text, at timestamptz, position bigint, sums text", "")
	withdrawnTable   = &projections.Table{Name: "withdrawn_rewards"}
)

// These take the duel or trade $1 out of the count, at the instant $2 and the position $3.
const (
	withdrawDuel = `insert into withdrawn_rewards
		select player, at, duel, 0, $2, $3, false, coalesce(card, 0), coalesce(rarity, ''), stars from duel_ends
		where duel = $1 and odds is not null on conflict do nothing`
	withdrawTrade = `insert into withdrawn_rewards
		select c.player, c.at, c.trade, c.number, $2, $3, true, c.card, c.rarity, 0 from trades t cross join traded_copies c
		where t.id = $1 and c.player in (t.player_a, t.player_b) and c.at = t.ended_at and c.trade = t.id`
)

func foldRewards(b *projections.Batch) {
	for c, event := range b.Events() {
		cut := projections.Cut{At: c.At, Position: c.Position}
		switch e := event.(type) {
		case *duel.Ended:
			if e.Loot != nil {
				noteReward(b, e.Player, cut)
			}
		case *trade.Settled:
			noteCopies(b, e.Deal(), cut)
		case *trade.OffersSettled:
			noteCopies(b, e.Deal, cut)
		case *duel.Voided:
			withdraw(b, withdrawDuel, e.Duel, cut)
		case *trade.Voided:
			withdraw(b, withdrawTrade, e.Trade, cut)
		case *trade.OffersVoided:
			withdraw(b, withdrawTrade, e.Trade, cut)
		case *reward.Repriced:
			for _, change := range e.Rewards {
				if change.Kind == reward.Duel {
					withdraw(b, withdrawDuel, change.Reward, cut)
				}
			}
		}
	}
}

func withdraw(b *projections.Batch, statement, cause string, cut projections.Cut) {
	b.Exec(withdrawnTable, statement, cause, cut.At, cut.Position)
}

func noteCopies(b *projections.Batch, deal trade.Deal, cut projections.Cut) {
	for side, id := range deal.Players {
		if len(deal.Received(side, cut.At)) > 0 {
			noteReward(b, id, cut)
		}
	}
}

// noteReward gives a player a checkpoint at their reward, if its position is one that has them.
func noteReward(b *projections.Batch, id player.ID, cut projections.Cut) {
	if !projections.Sampled(cut.Position, checkpointEvery) {
		return
	}
	last, lastErr := checkpointBeside(b.Reader, id, lastWithin, cut)
	won, wonErr := wonBetween(b.Reader, id, last.cut, cut)
	total, err := last.sums()
	if b.Fail(cmp.Or(lastErr, wonErr, err)) {
		return
	}
	for _, reward := range won {
		total.add(reward)
	}
	b.Add(checkpointsTable, string(id), cut.At, cut.Position, projections.ToJSON(total))
	b.Flush(checkpointsTable)
}

// occurrence is a reward of a player, or a void of a subject.
type occurrence struct {
	of  string
	cut projections.Cut
}

func (o *occurrence) scan(row projections.Row) error {
	return row.Scan(&o.of, &o.cut.At, &o.cut.Position)
}

// fillRewards folds what the first release has stored. It had no repricings.
func fillRewards(b *projections.Batch) {
	var sampled []occurrence
	b.Fail(b.Query(`
		select player, at, position from duel_ends where odds is not null
		union all
		select player, at, position from traded_copies where number = 0`, nil, func(row projections.Row) error {
		var won occurrence
		err := won.scan(row)
		if projections.Sampled(won.cut.Position, checkpointEvery) {
			sampled = append(sampled, won)
		}
		return err
	}))
	slices.SortFunc(sampled, func(a, b occurrence) int { return cmp.Compare(a.cut.Position, b.cut.Position) })
	for _, won := range sampled {
		noteReward(b, player.ID(won.of), won.cut)
	}

	voids, err := projections.ReadAll(b.Reader, `select subject, at, position from voids`,
		func(row projections.Row, void *occurrence) error { return void.scan(row) })
	b.Fail(err)
	for _, void := range voids {
		withdraw(b, withdrawDuel, void.of, void.cut)
		withdraw(b, withdrawTrade, void.of, void.cut)
	}
}
