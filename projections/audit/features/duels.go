package features

import (
	"cmp"
	"slices"
	"strconv"

	"starledger/aggregates/duel"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/ledger"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections/audit/claims"
	"starledger/projections/audit/replay"
)

// duels replays games against the rule set's opponents, and their loot.
type duels struct {
	*replay.Engine
	servers *servers
	draws   *draws
	levels  *Levels
	limits  *rewardLimits
	// table spares each duel an allocation.
	table []draw.Entry
}

func (f *duels) Handlers() []replay.Handler {
	return []replay.Handler{
		replay.Command("start-duel", replay.ByServer, f.start),
		replay.Command("finish-duel", replay.ByServer, f.finish),
		replay.Command("void-duel", replay.ByAdmin, f.void),
		replay.Expiry(func(e *duel.Ended) { f.Open.Expire(e.Duel) }),
		replay.Expiry(f.recommit),
	}
}

type openDuel struct {
	replay.UnderWay
	feature *duels
	started *duel.Started
}

func opponentOf(v *replay.Version, id ruleset.OpponentID) *ruleset.Opponent {
	opponent := replay.Needs(v.Duels, "duels").Opponent(id)
	if opponent == nil {
		replay.Fail("rule-set version %d has no opponent %d", v.Number, id)
	}
	return opponent
}

// duelTerms are the fields of a duel's start that its sender does not choose.
type duelTerms struct {
	Rules     int              `json:"rules"`
	Tier      ruleset.Tier     `json:"tier"`
	Allowance limits.Allowance `json:"allowance"`
	ExpiresAt calendar.Instant `json:"expires_at"`
}

func (f *duels) start() {
	e, v := replay.Take[*duel.Started](f.Commit), f.Version
	p, opponent := f.Players.Free(e.Player), opponentOf(v, e.Opponent)
	if e.Kind != duel.Story && e.Kind != "free" {
		replay.Fail("there is no duel of the kind %.64q", e.Kind)
	}
	replay.Expect(e.EventType(), duelTerms{e.Rules, e.Tier, e.Allowance, e.ExpiresAt}, duelTerms{
		Rules:     v.Number,
		Tier:      v.Duels.TiersOf(opponent).After(f.levels.tally(p, e.Opponent).in(v.CurrentSeason(f.At))),
		Allowance: f.limits.allowance(p),
		ExpiresAt: f.At.Add(v.Duels.Expiry),
	})
	f.Answered("commitment", `"`+e.Commitment.String()+`"`)
	f.Answered("reward", strconv.FormatBool(len(e.Allowance.BlockedBy) == 0))
	f.servers.mustHost(e.Server)
	f.Open.Begin(&openDuel{replay.UnderWay{ID: e.Duel, Version: v, Server: e.Server, HasDraw: true}, f, e}, e.ExpiresAt, p.ID)
	f.draws.promise(e.Commitment)
}

// end frees the player, and returns the duel's end without any win.
func (f *duels) end(d *openDuel, outcome duel.Outcome, count *int64) *duel.Ended {
	s, secret := d.started, replay.Peek[*duel.Ended](f.Commit).Secret
	f.draws.reveal(d.ID, s.Commitment, secret, count)
	f.Open.End(&d.UnderWay)
	return &duel.Ended{Duel: d.ID, Player: s.Player, Opponent: s.Opponent, Kind: s.Kind, Outcome: outcome, Secret: secret}
}

func (d *openDuel) CutShort(cause player.Cause, _ player.ID) {
	f, outcome := d.feature, duel.Expired
	if slices.Contains([]player.Cause{player.ByFreeze, player.ByBan, player.ByClosing, player.ByShutdown}, cause) {
		outcome = duel.Cancelled
	} else if cause != player.ByExpiry {
		replay.Fail("%s ends, but is due for a new commitment", d.ID)
	}
	f.ended(f.end(d, outcome, &f.Summary.Draws.Abandoned))
}

// ended ticks off a duel's end, and keeps what a void would have to quote.
func (f *duels) ended(e *duel.Ended) {
	// This is Emit, in a way that is quicker for the most common event.
	recorded := replay.Take[*duel.Ended](f.Commit)
	if sameLoot(recorded.Loot, e.Loot) {
		e.Loot = recorded.Loot
	}
	if *recorded != *e {
		replay.Expect(e.EventType(), recorded, e)
	}
	f.Claims.Add(claims.Ends, e.Duel, f.Position, duelOutcome(&duel.Voided{
		Player:   e.Player,
		Opponent: e.Opponent,
		EndedAt:  f.At,
		Loot:     e.Loot,
		Season:   e.Season,
		StoryWin: e.Outcome == duel.Win && e.Kind == duel.Story,
	}))
}

func (f *duels) recommit(e *duel.Recommitted) {
	replay.Take[*duel.Recommitted](f.Commit)
	d := replay.Due[*openDuel](f.Open, e.Duel)
	if d.Cause != player.ByRestore || e.Player != d.started.Player {
		replay.Fail("%s gets a new commitment, though no restore calls for one for %s", e.Duel, e.Player)
	}
	f.draws.reveal(d.ID, d.started.Commitment, e.OldSecret, &f.Summary.Draws.Abandoned)
	f.draws.promise(e.Commitment)
	d.started.Commitment = e.Commitment
	d.EndsAt(d.started.ExpiresAt, player.ByExpiry)
}

func (f *duels) finish() {
	e := replay.Peek[*duel.Ended](f.Commit)
	d := replay.Continued[*openDuel](f.Open, e.Duel)
	count := &f.Summary.Draws.Unused
	switch {
	case e.Outcome == "abandoned":
		count = &f.Summary.Draws.Abandoned
	case e.Outcome != duel.Win && e.Outcome != "loss":
		replay.Fail("a game cannot report the outcome %.64q", e.Outcome)
	case e.Loot != nil && e.Loot.Card != 0:
		count = &f.Summary.Draws.Recomputed
	}
	due := f.end(d, e.Outcome, count)
	due.PlayerSeed = e.PlayerSeed
	if e.Outcome == duel.Win {
		due.Rank, due.Axis = e.Rank, e.Axis
		f.win(d, due)
	}
	f.ended(due)
	loot, card := cmp.Or(due.Loot, &duel.Loot{}), "null"
	if loot.Card != 0 {
		card = strconv.Itoa(int(loot.Card))
	}
	f.Answered("card", card)
	f.Answered("stars", strconv.FormatInt(loot.Stars, 10))
}

// win completes the end of a duel that was won.
func (f *duels) win(d *openDuel, due *duel.Ended) {
	if !slices.Contains([]ruleset.Rank{"S", "A", "B", "C", "D"}, due.Rank) || due.Axis != "POW" && due.Axis != "TEC" {
		replay.Fail("a win cannot have the rank %.8q and the axis %.8q", due.Rank, due.Axis)
	}
	t := f.levels.tally(d.Players[0], due.Opponent)
	due.Season = f.Version.CurrentSeason(f.At)
	due.SeasonWins = t.in(due.Season) + 1
	length := ruleset.LengthOf(due.Season)
	t.seasons[length], t.wins[length] = due.Season, due.SeasonWins
	if due.Kind == duel.Story {
		due.FirstStoryWin = t.storyWins == 0
		t.storyWins++
	}
	if len(d.started.Allowance.BlockedBy) == 0 {
		due.Loot = f.payLoot(d, due)
	}
}

// duelOutcome hashes what a void quotes of its duel.
func duelOutcome(e *duel.Voided) claims.Outcome {
	loot := cmp.Or(e.Loot, &duel.Loot{})
	return claims.OutcomeOf(struct {
		player        player.ID
		opponent      ruleset.OpponentID
		season        string
		story, looted bool
		loot          origin
		stars         int64
	}{e.Player, e.Opponent, e.Season, e.StoryWin, e.Loot != nil, origin{at: e.EndedAt, card: loot.Card, rarity: loot.Rarity}, loot.Stars})
}

func (f *duels) void() {
	e := replay.Take[*duel.Voided](f.Commit)
	p := f.Players.Heir(e.Player)
	t := f.levels.tally(p, e.Opponent)
	if wins := t.in(e.Season); e.SeasonWin != (wins > 0) {
		replay.Fail("the void has season_win wrong: %s has %d wins against opponent %d in season %.20q", p.ID, wins, e.Opponent, e.Season)
	}
	if e.LastStoryWin != (e.StoryWin && t.storyWins == 1) {
		replay.Fail("the void has last_story_win wrong: %s has %d story wins against opponent %d", p.ID, t.storyWins, e.Opponent)
	}
	if e.SeasonWin {
		t.wins[ruleset.LengthOf(e.Season)]--
	}
	if e.StoryWin {
		t.storyWins--
	}
	r := reverse(f.Engine, e.Duel, e.Void, duelOutcome(e))
	win := voidedWin(e)
	r.takeBack(p, ledger.Rewards, ledger.Stars, win.Was.Stars, 0)
	if win.Card != 0 {
		r.takeBack(p, ledger.Rewards, ledger.Card(win.Card), 1, 0)
	}
	f.limits.add(p, winAt(win, win.Was, -1))
	r.finish(p)
}
