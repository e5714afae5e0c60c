package limits

import (
	"cmp"
	"math"
	"slices"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections"
)

// sums are some rewards added up.
type sums struct {
	Stars int64 `json:"stars"`
	// Won counts the wins by their card, which is 0 for none, and Traded the copies that trades gave.
	Won    cardCounts `json:"won"`
	Traded cardCounts `json:"traded"`
}

// cardCounts go by the rarity that each card had at the time.
type cardCounts map[ruleset.Rarity]map[ruleset.CardID]int32

func newSums() *sums { return &sums{Won: cardCounts{}, Traded: cardCounts{}} }

func (s *sums) add(reward limits.Reward) {
	s.Stars += reward.Stars
	counts := s.Won
	if reward.Traded {
		counts = s.Traded
	}
	if counts[reward.Rarity] == nil {
		counts[reward.Rarity] = map[ruleset.CardID]int32{}
	}
	counts[reward.Rarity][reward.Card] += reward.Times
}

// rewards lists the sums, or with the sign -1 what takes them off again.
func (s *sums) rewards(sign int32) []limits.Reward {
	list := []limits.Reward{{Stars: int64(sign) * s.Stars}}
	for traded, counts := range map[bool]cardCounts{false: s.Won, true: s.Traded} {
		for rarity, cards := range counts {
			for card, times := range cards {
				list = append(list, limits.Reward{Traded: traded, Rarity: rarity, Card: card, Times: sign * times})
			}
		}
	}
	return list
}

// checkpoint has the sums of all that a player had won by a cut, as it was won.
type checkpoint struct {
	cut    projections.Cut
	stored string
}

func (k checkpoint) sums() (*sums, error) {
	s := newSums()
	return s, projections.FromJSON(k.stored, s)
}

// The ends of a query for the checkpoints of the player $1 on either side of a cut.
const (
	lastWithin = `(at, position) <= ($2, $3) order by at desc, position desc limit 1`
	firstAfter = `(at, position) > ($2, $3) order by at, position limit 1`
)

// checkpointBeside returns an empty checkpoint before all history if there is none on that side.
func checkpointBeside(r *projections.Reader, id player.ID, side string, cut projections.Cut) (k checkpoint, err error) {
	_, err = r.One(`select at, position, sums from reward_checkpoints where player = $1 and `+side,
		[]any{string(id), cut.At, cut.Position}, &k.cut.At, &k.cut.Position, &k.stored)
	return k, err
}

func scanReward(row projections.Row, reward *limits.Reward) error {
	return row.Scan(&reward.Card, &reward.Rarity, &reward.Traded, &reward.Times, &reward.Stars)
}

// wonBetween goes through the rewards after one cut and within another, as they were won.
func wonBetween(r *projections.Reader, id player.ID, after, through projections.Cut) ([]limits.Reward, error) {
	const between = `player = $1 and (at, position) > ($2, $3) and (at, position) <= ($4, $5)`
	return projections.ReadAll(r, `
		select coalesce(card, 0), coalesce(rarity, ''), false, count(*), cast(sum(stars) as bigint) from duel_ends
		where odds is not null and `+between+` group by card, rarity
		union all
		select card, rarity, true, count(*), cast(0 as bigint) from traded_copies where `+between+` group by card, rarity`,
		scanReward, string(id), after.At, after.Position, through.At, through.Position)
}

// wonSince is wonBetween from an instant on. What lies between two checkpoints is their difference.
func wonSince(r *projections.Reader, id player.ID, from calendar.Instant, cut projections.Cut) ([]limits.Reward, error) {
	start := projections.Cut{At: from - 1, Position: math.MaxInt64}
	last, err := checkpointBeside(r, id, lastWithin, cut)
	if err != nil {
		return nil, err
	}
	if last.stored == "" || last.cut.At < from {
		return wonBetween(r, id, start, cut)
	}
	first, err := checkpointBeside(r, id, firstAfter, start)
	if err != nil {
		return nil, err
	}
	head, headErr := wonBetween(r, id, start, first.cut)
	tail, tailErr := wonBetween(r, id, last.cut, cut)
	before, beforeErr := first.sums()
	after, err := last.sums()
	return slices.Concat(head, after.rewards(+1), before.rewards(-1), tail), cmp.Or(headErr, tailErr, beforeErr, err)
}

// amendmentsSince returns what the voids and repricings within a cut change of the rewards since an instant.
func amendmentsSince(r *projections.Reader, id player.ID, from calendar.Instant, cut projections.Cut) ([]limits.Reward, error) {
	const within = `player = $1 and earned_at >= $2 and earned_at <= $3 and at <= $3 and position <= $4`
	return projections.ReadAll(r, `
		select card, rarity, traded, -count(*), -cast(sum(stars) as bigint) from withdrawn_rewards
		where `+within+` group by card, rarity, traded
		union all
		select coalesce(card, 0), coalesce(rarity, ''), false, count(*), cast(sum(stars) as bigint) from repricings r
		where counted and `+within+`
			and not exists (select 1 from voids v where v.subject = r.reward and v.at <= $3 and v.position <= $4)
			and not exists (select 1 from repricings later
				where later.reward = r.reward and later.position > r.position and later.at <= $3 and later.position <= $4)
		group by card, rarity`, scanReward, string(id), from, cut.At, cut.Position)
}

// sumRewards returns what some players' rewards since an instant come to, as of a cut.
// Its entries are sums, of which some are negative, and all have that instant.
func sumRewards(r *projections.Reader, ids []player.ID, from calendar.Instant, cut projections.Cut) (rewards []limits.Reward, _ error) {
	for _, id := range ids {
		won, wonErr := wonSince(r, id, from, cut)
		amendments, err := amendmentsSince(r, id, from, cut)
		if err := cmp.Or(wonErr, err); err != nil {
			return nil, err
		}
		rewards = slices.Concat(rewards, won, amendments)
	}
	for i := range rewards {
		rewards[i].At = from
	}
	return rewards, nil
}
