package rulefiles

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"

	"github.com/goccy/go-yaml"

	"starledger/aggregates/ruleset"
	"starledger/commands/textfile/spelling"
)

var rankRange = regexp.MustCompile(`^(\d{1,4})(?: ?[-–] ?(\d{1,4}))?$`)

// parseRanks reads 1 or 2-10 into a prize that gives nothing yet.
func parseRanks(text string) (prize ruleset.LadderPrize, _ error) {
	if parts := rankRange.FindStringSubmatch(text); parts != nil {
		// Both have four digits at most.
		prize.FromRank, _ = strconv.Atoi(parts[1])
		prize.ToRank, _ = strconv.Atoi(cmp.Or(parts[2], parts[1]))
	}
	if prize.FromRank < 1 || prize.ToRank < prize.FromRank || prize.ToRank > ruleset.MaxFinalRanks {
		return prize, fmt.Errorf("%s is not a rank from 1 to %d, or a range of them such as 2-10", spelling.Quote(text), ruleset.MaxFinalRanks)
	}
	return prize, nil
}

// rankForm joins a stored prize's two ranks.
func rankForm(prize yaml.MapSlice) yaml.MapSlice {
	from, to := valueOf(prize, "from_rank"), valueOf(prize, "to_rank")
	ranks := fmt.Sprint(from)
	if to != from {
		ranks = fmt.Sprintf("%v-%v", from, to)
	}
	return append(yaml.MapSlice{{Key: "rank", Value: ranks}}, with(with(prize, "from_rank", nil), "to_rank", nil)...)
}

func (l *loader) readLadderPrizes(v value) (prizes []ruleset.LadderPrize) {
	lastRank := 0
	for i, item := range v.list(ruleset.MaxEntries) {
		item.path = fmt.Sprintf("%s[#%d]", v.path, i+1)
		m, ok := item.mapping("rank", "stars", "amounts", "cards")
		if !ok {
			continue
		}
		faults := len(l.faults)
		prize := scalar(m.get("rank").required(), "a rank", ruleset.LadderPrize{}, ruleset.LadderPrize{}, parseRanks)
		goods := l.readPrizeGoods(m)
		prize.Stars, prize.Amounts, prize.Cards = goods.Stars, goods.Amounts, goods.Cards
		switch {
		case len(l.faults) > faults:
		case prize.FromRank <= lastRank:
			m.get("rank").fault("the prize before goes to rank %d; list them from the best rank down, without overlap", lastRank)
		case len(prize.Reward())+len(prize.Cards) == 0:
			m.fault("it gives nothing; add stars, amounts or cards")
		}
		lastRank = max(lastRank, prize.ToRank)
		prizes = append(prizes, prize)
	}
	return prizes
}
