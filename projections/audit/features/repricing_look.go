package features

import (
	"cmp"
	"maps"
	"slices"

	"starledger/aggregates/duel"
	"starledger/aggregates/exchange"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/prize"
	"starledger/aggregates/reprice"
	"starledger/aggregates/reward"
	"starledger/aggregates/ruleset"
	"starledger/projections/audit/replay"
)

// secondLook works out what rewards should have been worth, had the corrected versions been others.
type secondLook struct {
	asIf   map[int]*replay.Version
	unpack func(number int) *replay.Version
	// at and real are the time of the event that is followed, and the version that was in force.
	at   calendar.Instant
	real *replay.Version

	players map[player.ID]*lookedAt
	// budgets are by exchange and currency.
	budgets map[[2]string]*dueCount
	// kept counts, by version, the exchanges that would have been refused but moved cards.
	kept map[int]int64
}

// lookedAt is one player, as they should have fared.
type lookedAt struct {
	// affected is true from their first play under a corrected version.
	affected bool
	// heir is the player whom this one has been merged into, if any.
	heir *lookedAt
	// wins are in order of time.
	wins   []gain
	duel   *lookedAtDuel
	awards []award
	quotas map[string]*dueCount
	// resets are as they should have been, and wrongResets those of them that were otherwise.
	resets, wrongResets resetList

	// rewards are those with the wrong worth, by id, and unsettled is the difference of those that have been put right.
	rewards   map[string]reward.Change
	unsettled signedSum
	// behind is how much more they should own.
	behind signedSum
}

func newSecondLook(corrected map[int]int, unpack func(int) *replay.Version) *secondLook {
	look := &secondLook{
		asIf: map[int]*replay.Version{}, unpack: unpack, real: &replay.Version{},
		players: map[player.ID]*lookedAt{}, budgets: map[[2]string]*dueCount{}, kept: map[int]int64{},
	}
	for paidUnder, asIf := range corrected {
		look.asIf[paidUnder] = unpack(asIf)
	}
	return look
}

func (l *secondLook) player(id player.ID) *lookedAt {
	if l.players[id] == nil {
		l.players[id] = &lookedAt{}
	}
	return l.players[id]
}

func (p *lookedAt) differs() bool {
	return len(p.rewards) > 0 || len(p.unsettled) > 0 || p.duel.misprices() || len(p.wrongResets) > 0
}

func (p *lookedAt) affect() {
	if !p.affected {
		p.affected, p.rewards, p.behind = true, map[string]reward.Change{}, signedSum{}
	}
}

// latest returns the player who has this one's account now.
func (p *lookedAt) latest() *lookedAt {
	for p.heir != nil {
		p = p.heir
	}
	return p
}

// absorb takes over the wins and the difference of an id that is merged into the player's.
func (p *lookedAt) absorb(old *lookedAt) {
	p.wins = append(p.wins, old.wins...)
	slices.SortStableFunc(p.wins, func(a, b gain) int { return cmp.Compare(a.at, b.at) })
	if old.affected {
		p.affect()
		maps.Copy(p.rewards, old.rewards)
		p.unsettled = sumOf(p.unsettled)
		p.unsettled.addAll(old.unsettled)
		p.behind.addAll(old.behind)
	}
	*old = lookedAt{heir: p, quotas: old.quotas}
}

// rulesFor returns the version that a player's reward should follow now, or nil if it stands as it is.
func (l *secondLook) rulesFor(p *lookedAt) *replay.Version {
	other := l.asIf[l.real.Number]
	if other != nil {
		p.affect()
	}
	if other == nil && p.affected {
		return l.real
	}
	return other
}

func (l *secondLook) follow(at calendar.Instant, version int, event commit.Event) {
	l.at = at
	if l.real.Number != version {
		l.real = l.unpack(version)
	}
	switch e := event.(type) {
	case *duel.Started:
		l.startDuel(l.player(e.Player), e)
	case *duel.Repriced:
		l.player(e.Player).duel.promise(e.Allowance, e.Pay)
	case *duel.Ended:
		l.endDuel(l.player(e.Player), e)
	case *prize.Awarded:
		l.award(l.player(e.Player), e)
	case *exchange.Made:
		l.exchange(l.player(e.Player), e)
	case *limits.Reset:
		l.reset(l.player(e.Player), e)
	case *reward.Repriced:
		l.player(e.Player).repriced(e.Rewards)
	case *reprice.Settled:
		p := l.player(e.Player)
		for currency, amount := range p.unsettled {
			p.behind.add(currency, -amount)
		}
		p.unsettled = nil
	case *player.Merge:
		l.player(e.Into).absorb(l.player(e.From))
	case *duel.Voided:
		l.player(e.Player).latest().voidWin(e)
	case *prize.Voided:
		p := l.player(e.Player)
		p.void(e.Award, reward.Worth{})
		p.awards = slices.DeleteFunc(p.awards, func(a award) bool { return a == award{event: e.Event, prize: e.Prize, at: e.AwardedAt} })
	case *exchange.Voided:
		l.voidExchange(l.player(e.Player), e)
	}
}

func sameWorth(a, b reward.Worth) bool {
	return a.Blocked == b.Blocked && a.Stars == b.Stars && maps.Equal(a.Amounts, b.Amounts) && maps.Equal(a.Price, b.Price)
}

// earn notes a reward, whose Now is what it should have been worth.
func (p *lookedAt) earn(c reward.Change) {
	if !sameWorth(c.Was, c.Now) {
		p.rewards[c.Reward] = c
		p.behind.addChange(c, +1)
	}
}

// repriced follows a correction. An earlier one may have given a worth that is not due under this one.
func (p *lookedAt) repriced(changes []reward.Change) {
	p.unsettled = sumOf(p.unsettled)
	for _, made := range changes {
		p.unsettled.addChange(made, +1)
		left := made
		left.Was, left.Now = made.Now, p.dueWorth(made.Reward, made.Was)
		p.rewards[made.Reward] = left
		if sameWorth(left.Was, left.Now) {
			delete(p.rewards, made.Reward)
		}
	}
}

// dueWorth returns what a reward with some worth should be worth.
func (p *lookedAt) dueWorth(id string, worth reward.Worth) reward.Worth {
	if wrong, found := p.rewards[id]; found {
		return wrong.Now
	}
	return worth
}

// void forgets a reward, and returns what it should have been worth.
func (p *lookedAt) void(id string, worth reward.Worth) reward.Worth {
	p = p.latest()
	due := p.dueWorth(id, worth)
	if wrong, found := p.rewards[id]; found {
		p.behind.addChange(wrong, -1)
		delete(p.rewards, id)
	}
	return due
}

// fit trims an amount that is due, for a reward of which a ceiling let only paid through.
func (p *lookedAt) fit(currency ruleset.CurrencyID, due, paid, ceilingRaisedBy int64) int64 {
	return min(due, max(0, paid+ceilingRaisedBy-p.behind[currency]))
}

// worthOf returns the worth of a reward that gives some amounts.
func worthOf(gives signedSum) reward.Worth {
	others := sumOf(gives)
	delete(others, ruleset.StarsID)
	return reward.Worth{Stars: gives[ruleset.StarsID], Amounts: ruleset.Amounts(others)}
}
