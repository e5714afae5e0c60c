package simulation

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"starledger/aggregates/duel"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/reward"
	"starledger/aggregates/ruleset"
	"starledger/commands"
)

// model is the ledger's rules, written again from the commands and their answers.
// It takes ids, draws, deadlines and the verdicts of limits and ladders from the
// answers, since verify works those out, and computes the rest.
type model struct {
	// versions are the rule sets, oldest first.
	versions []*ruleset.RuleSet
	// waiting is the rule set that takes effect at waitingUntil, or nil.
	waiting      *ruleset.RuleSet
	waitingUntil calendar.Instant
	accounts     map[string]*account
	// open and ended are the duels, trades, matches, sessions and freezes. Exchanges,
	// purchases and awards end at once.
	open, ended map[string]*thing
	challengers map[string]string
	// receipts has the exchange that used each ref.
	receipts map[string]string
	// quotas has the players' limits and the realm's budgets.
	quotas map[quotaKey]*quota
	// reports are by player, and runs by game server.
	reports map[string]*reports
	runs    map[string]serverRun
	// correctsWithDebt is that term of the latest correction.
	correctsWithDebt bool
	// mayLag lets things be overdue that a command does not touch.
	mayLag bool
	flaw   error
}

type account struct {
	money ruleset.Amounts
	// unsettled is the difference of the rewards that a correction has repriced so far.
	unsettled reward.Sum
	debts     ruleset.Amounts
	// staked are stars.
	staked          int64
	free, bound     copies
	in, freeze, ban *thing
	// starter and welcome are the copies that came as those.
	starter, welcome []int64
	mergedInto       *account
	// stranded is true if the loss of their server took the player offline.
	stranded bool
	// server is where the player is online, and opponent whom they last played.
	server, opponent string
	storyWins        copies
	onlineWins       int
	record
	// had is what can be had once: the welcome pack, and prizes.
	had map[string]bool
	// misses has the pity counter of each pack.
	misses      map[string]int64
	awaitsStyle bool
}

// copies counts things by their number. None is counted as 0.
type copies map[int64]int

func (c copies) add(id int64, count int) {
	c[id] += count
	if c[id] == 0 {
		delete(c, id)
	}
}

// thing is something that is or was under way.
type thing struct {
	id      string
	players []string
	// start is the command that began it, under rules.
	start         step
	rules         *ruleset.RuleSet
	server, arena string
	// expires is 0 for never. A doomed thing has lost its server or arena.
	expires calendar.Instant
	doomed  bool
	// steps are a trade's terms, or a match's attempts.
	steps int64
	// cards are a match's stakes, and offers a trade's.
	cards     [2]int64
	offers    [2]goods
	confirmed [2]bool
	// undo takes back what its end did, unless it is nil.
	undo   func(*reversal)
	voided bool
	// worth is that of a reward, and repriced the terms that a correction gave an open duel.
	worth    reward.Worth
	repriced *duel.Repriced
}

// step is a command with its answer.
type step struct {
	*command
	answer       *commands.Answer
	body, result gjson.Result
}

func (s step) text(path string) string { return s.body.Get(path).Str }

func newModel(rules *ruleset.RuleSet) *model {
	return &model{
		versions: []*ruleset.RuleSet{rules}, accounts: map[string]*account{},
		open: map[string]*thing{}, ended: map[string]*thing{}, challengers: map[string]string{},
		receipts: map[string]string{}, quotas: map[quotaKey]*quota{},
		reports: map[string]*reports{}, runs: map[string]serverRun{},
	}
}

// require keeps the first thing that the ledger did and the rules do not allow.
func (m *model) require(holds bool, format string, args ...any) {
	if !holds && m.flaw == nil {
		m.flaw = fmt.Errorf(format, args...)
	}
}

// expect holds a number of an answer to the model's.
func (m *model) expect(s step, path string, want int64) {
	m.require(s.result.Get(path).Int() == want, "the answer's %s should be %d: %s", path, want, s.result)
}

func (m *model) rules() *ruleset.RuleSet { return m.versions[len(m.versions)-1] }

func newAccount() *account {
	return &account{
		money: ruleset.Amounts{}, free: copies{}, bound: copies{}, storyWins: copies{},
		had: map[string]bool{}, misses: map[string]int64{}, unsettled: reward.Sum{}, debts: ruleset.Amounts{},
	}
}

// account returns a player who must exist.
func (m *model) account(id string) *account {
	m.require(m.accounts[id] != nil, "there is no player %s", id)
	if m.accounts[id] == nil {
		return newAccount()
	}
	return m.accounts[id]
}

// active returns a player who must not be frozen, banned or closed.
func (m *model) active(id string) *account {
	a := m.account(id)
	m.require(a.freeze == nil && a.ban == nil && a.mergedInto == nil, "%s is frozen, banned or closed", id)
	return a
}

func instant(value gjson.Result) calendar.Instant {
	if value.Type != gjson.String {
		return 0
	}
	return calendar.At(value.Time())
}

// begin starts a thing whose id is in the answer, and claims its players.
func (m *model) begin(s step, idPath string, players ...string) *thing {
	t := &thing{
		id: s.result.Get(idPath).Str, players: players, start: s, rules: m.rules(),
		arena: s.result.Get("arena").Str, expires: instant(s.result.Get("expires_at")),
	}
	m.require(m.open[t.id] == nil && m.ended[t.id] == nil, "the id %s is not new", t.id)
	for _, id := range players {
		m.require(m.active(id).in == nil, "%s is busy", id)
		m.account(id).in = t
	}
	m.open[t.id] = t
	return t
}

// done notes something that ended as it began, and that a void can undo.
func (m *model) done(s step, idPath string, undo func(*reversal)) *thing {
	t := &thing{id: s.result.Get(idPath).Str, players: []string{s.text("player")}, undo: undo}
	m.require(t.id != "" && m.ended[t.id] == nil, "the id %q is not new", t.id)
	m.ended[t.id] = t
	return t
}

// in continues a command about a thing, which must be open.
func (m *model) in(id string, then func(*thing)) {
	m.require(m.open[id] != nil, "%s is not open", id)
	if m.open[id] != nil {
		then(m.open[id])
	}
}

func (m *model) end(t *thing) {
	for _, id := range t.players {
		if a := m.account(id); a.freeze == t {
			a.freeze = nil
		} else if a.ban == t {
			a.ban = nil
		} else {
			a.in = nil
		}
	}
	delete(m.open, t.id)
	m.ended[t.id] = t
}

// cancel ends a thing with no result.
func (m *model) cancel(t *thing) {
	if t.isMatch() {
		m.returnStakes(t)
	}
	m.end(t)
}

func (t *thing) due(now calendar.Instant) bool { return t.doomed || t.expires != 0 && t.expires <= now }

// expire follows a commit that the ledger made by itself.
func (m *model) expire(id string, now calendar.Instant) {
	if id != "" {
		m.in(id, func(t *thing) {
			m.require(t.due(now), "%s was ended at %s, before it was due", id, now)
			m.cancel(t)
		})
	}
}

// touches reports whether a command names a thing or one of its players, or is about something else of theirs.
func (m *model) touches(s step, t *thing) bool {
	var ids []string
	for _, named := range s.body.Get("[player,from,to,into,challenger,target,staff,players.0,players.1,duel,trade,match]").Array() {
		ids = append(ids, named.Str)
		if about := cmp.Or(m.open[named.Str], m.ended[named.Str]); about != nil && s.answer.Refusal == nil {
			ids = append(ids, about.players...)
		}
	}
	if s.answer.Refusal == nil {
		ids = append(ids, m.challengers[s.text("challenge")])
	}
	return slices.ContainsFunc(ids, func(id string) bool { return id == t.id || slices.Contains(t.players, id) })
}

// follow takes the next command.
func (m *model) follow(c *command, answer *commands.Answer) {
	s := step{command: c, answer: answer, body: gjson.Parse(c.body), result: gjson.ParseBytes(answer.Result)}
	for _, t := range m.open {
		m.require(!t.due(answer.At) || m.mayLag && !m.touches(s, t), "a command was decided while %s was overdue", t.id)
	}
	for id, a := range m.accounts {
		if a.couldRepay() {
			m.require(false, "a command was decided while %s could repay a debt", id)
		}
	}
	if refusal := answer.Refusal; refusal != nil {
		cause := causes[refusal.Code]
		m.require(cause == nil || cause(m, s), "the model sees no cause for the refusal %s: %v", refusal.Code, refusal)
	} else if effect := effects[c.name]; effect != nil {
		effect(m, s)
	}
}

// view returns what a read should give.
func (m *model) view(r reading) view {
	a := m.accounts[r.player]
	if a == nil {
		return view{}
	}
	shown := func(t *thing) string {
		if t == nil || t.expires != 0 && t.expires <= r.now {
			return ""
		}
		return t.id
	}
	v := view{
		Stars: a.stars(), Staked: a.staked, Balances: fmt.Sprint(a.balances(m.rules())), Level: len(a.storyWins),
		Activity: shown(a.in), Freeze: shown(a.freeze), Cards: fmt.Sprint(a.free, a.bound), AwaitsStyle: a.awaitsStyle,
		Debts: fmt.Sprint(a.debts),
		Ban:   shown(a.ban), Merged: a.mergedInto != nil,
	}
	if level := m.rules().Level; level != nil {
		v.Level += a.onlineWins / level.OnlineWinsPerLevel
	}
	if !r.past {
		v.record = a.record
	}
	return v
}

// named returns the players whom a command is about.
func (m *model) named(s step) (ids []string) {
	for _, id := range s.body.Get("[player,from,to,into,challenger,target,staff,players.0,players.1]").Array() {
		ids = append(ids, id.Str)
	}
	other := m.challengers[s.text("challenge")]
	if a := m.accounts[s.text("player")]; a != nil && s.name == "rematch" {
		other = a.opponent
	}
	return slices.Compact(append(ids, cmp.Or(other, ids[0])))
}
