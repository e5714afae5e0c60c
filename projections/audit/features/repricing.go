package features

import (
	"slices"
	"strconv"
	"strings"

	"starledger/aggregates/duel"
	"starledger/aggregates/exchange"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/ledger"
	"starledger/aggregates/prize"
	"starledger/aggregates/reprice"
	"starledger/aggregates/reward"
	"starledger/aggregates/rulebook"
	"starledger/aggregates/ruleset"
	"starledger/projections/audit/replay"
)

// repricing replays corrections. It notes every reward in the journal. When a correction
// starts it takes a second look at them, and holds each step to what that finds.
type repricing struct {
	*replay.Engine
	jobs   *jobs
	debts  *debts
	limits *rewardLimits
	caps   exchangeCaps

	// published has each version, from 1, still packed.
	published []publication
	// corrected has the version to price each corrected one by, and since the earliest start of a replay.
	corrected map[int]int
	since     calendar.Instant
	// open and look are those of the correction that is not finished, if there is one.
	open *reprice.Started
	look *secondLook
	// finishedJobs may have steps over, which do nothing.
	finishedJobs []string
	// worths has the worth of each repriced reward, which a void must quote.
	worths map[string]reward.Worth
	// note spares each event an allocation.
	note table.Writer
}

type publication struct {
	*rulebook.Published
	at calendar.Instant
}

func newRepricing(e *replay.Engine, jobs *jobs, debts *debts, limits *rewardLimits, caps exchangeCaps) *repricing {
	return &repricing{
		Engine: e, jobs: jobs, debts: debts, limits: limits, caps: caps,
		corrected: map[int]int{}, since: calendar.Last, worths: map[string]reward.Worth{},
	}
}

func (f *repricing) Handlers() []replay.Handler {
	return []replay.Handler{
		replay.Command("correct", replay.ByAdmin, f.start),
		replay.Command("correct-player", replay.ByAdmin, f.step),
		replay.Observer(f.observe),
	}
}

func (f *repricing) observe(event commit.Event) {
	switch e := event.(type) {
	case *rulebook.Published:
		f.published = append(f.published, publication{e, f.At})
	case *duel.Voided:
		f.needsWorth(e.Duel, e.Repriced)
	case *prize.Voided:
		f.needsWorth(e.Award, e.Repriced)
	case *exchange.Voided:
		f.needsWorth(e.Receipt, e.Repriced)
	}
	f.record(event)
}

// needsWorth fails unless a void undoes a reward at the worth that corrections have left it.
func (f *repricing) needsWorth(id string, quoted *reward.Worth) {
	var due *reward.Worth
	if worth, repriced := f.worths[id]; repriced {
		due = &worth
	}
	type void struct {
		Repriced *reward.Worth `json:"repriced"`
	}
	replay.Expect("the void", void{quoted}, void{due})
	delete(f.worths, id)
}

// version unpacks a version that was checked when it was published.
func (f *repricing) version(number int) *replay.Version {
	e := f.published[number-1]
	unpacked, err := rulebook.Unpack(e.Published)
	if err != nil {
		replay.Fail("version %d is unreadable: %v", number, err)
	}
	return &replay.Version{RuleSet: unpacked.Rules, Number: number, Counted: e.LiveEvents}
}

func (f *repricing) start() {
	e, work := replay.Peek[*reprice.Started](f.Commit), f.jobs.start()
	_, again := f.corrected[e.PaidUnder]
	switch {
	case min(e.PaidUnder, e.AsIf) < 1 || e.PaidUnder >= f.Version.Number || e.AsIf > f.Version.Number:
		replay.Fail("version %d cannot be corrected as if by %d while version %d is in force", e.PaidUnder, e.AsIf, f.Version.Number)
	case f.open == nil && again:
		replay.Fail("version %d is corrected a second time", e.PaidUnder)
	case f.open != nil && (f.open.PaidUnder != e.PaidUnder || f.jobs.open[f.open.Job] != nil):
		replay.Fail("a correction starts while %s is under way", f.open.Correction)
	case work.Kind != "correct":
		replay.Fail("the job of a correction has the kind %.64q", work.Kind)
	}
	f.since = min(f.since, f.lookBack(e.PaidUnder, e.AsIf))
	replay.Emit(f.Commit, &reprice.Started{
		Correction: "correct-v" + strconv.Itoa(e.PaidUnder), Job: work.Job, Terms: e.Terms, Reason: work.Reason, Since: f.since,
	})
	f.corrected[e.PaidUnder] = e.AsIf
	f.open, f.look = e, f.lookAgain(f.since)
}

// lookBack returns how far back the limits of a corrected version, and of the one in its place, can count.
func (f *repricing) lookBack(paidUnder, asIf int) calendar.Instant {
	real, due, published := f.version(paidUnder), f.version(asIf), f.published[paidUnder-1].at
	starts := []calendar.Instant{max(0, published.Add(-exactFor))}
	for _, event := range slices.Concat(real.Counted, due.Counted) {
		if event.Until > published.Add(-exactFor) {
			starts = append(starts, event.CountsFrom)
		}
	}
	for _, rule := range real.Exchanges {
		other := due.Exchange(rule.ID)
		if other != nil && other.Limit != nil && (rule.Limit == nil || rule.Limit.Per != other.Limit.Per) {
			starts = append(starts, due.Start(other.Limit.Per, published))
		}
		if other != nil && other.Budget != nil && (rule.Budget == nil || rule.Budget.Per != other.Budget.Per) {
			starts = append(starts, due.Start(other.Budget.Per, published))
		}
	}
	return slices.Min(starts)
}

func (f *repricing) step() {
	switch name := f.jobs.stepping; {
	case slices.Contains(f.finishedJobs, name):
	case f.open == nil || f.open.Job != name:
		replay.Fail("this correct-player is no step of a correction that is under way")
	case replay.Has[*reprice.Finished](f.Commit):
		f.finish()
	case replay.Has[*reward.Repriced](f.Commit):
		f.reprice(replay.Take[*reward.Repriced](f.Commit))
	default:
		id := replay.Peek[*reprice.Settled](f.Commit).Player
		found := f.look.player(id)
		if len(found.rewards) > 0 || !found.differs() {
			replay.Fail("%.64s is settled, but has %d rewards to reprice first, or no difference", id, len(found.rewards))
		}
		f.settle(f.Players.Get(id), found.unsettled)
	}
}

func (f *repricing) finish() {
	var left []string
	for id, p := range f.look.players {
		if p.differs() {
			left = append(left, string(id))
		}
	}
	if len(left) > 0 {
		slices.Sort(left)
		replay.Fail("%s finishes, but %d players still have a difference: %.200s", f.open.Correction, len(left), strings.Join(left, ", "))
	}
	replay.Emit(f.Commit, &reprice.Finished{Correction: f.open.Correction, ExchangesKept: f.look.kept[f.open.PaidUnder]})
	f.finishedJobs = append(f.finishedJobs, f.open.Job)
	f.open, f.look = nil, nil
}

// reprice replays some of a player's rewards. If those are the last, the player must be settled.
func (f *repricing) reprice(e *reward.Repriced) {
	p, found := f.Players.Get(e.Player), f.look.player(e.Player)
	if e.Correction != f.open.Correction || len(e.Rewards) == 0 {
		replay.Fail("%s reprices nothing, or under the name %.64q", f.open.Correction, e.Correction)
	}
	difference, seen := sumOf(found.unsettled), map[string]bool{}
	for _, change := range e.Rewards {
		due, differs := found.rewards[change.Reward]
		if !differs || seen[change.Reward] {
			replay.Fail("%.64q is repriced, but is no reward of %s that has the wrong worth", change.Reward, p.ID)
		}
		replay.Expect("the repricing of "+due.Reward, change, due)
		seen[due.Reward], f.worths[due.Reward] = true, due.Now
		difference.addChange(due, +1)
		if due.Kind == reward.Duel {
			f.limits.add(p, winAt(due, due.Was, -1))
			f.limits.add(p, winAt(due, due.Now, +1))
		}
	}
	for _, recounted := range f.caps.recount(p.ID, e.Rewards) {
		replay.Emit(f.Commit, recounted)
	}
	if len(e.Rewards) == len(found.rewards) {
		f.settle(p, difference)
	}
}

// winAt returns what limits count of a win at some worth, or with the sign -1 its undoing.
func winAt(win reward.Change, worth reward.Worth, sign int64) gain {
	g := gain{origin: origin{at: win.At, card: win.Card, rarity: win.Rarity}}
	if !worth.Blocked {
		g.amounts = amounts{times: sign, stars: sign * worth.Stars}
	}
	return g
}

// settle replays the end of a player's correction: their resets, their open duel, and their difference.
func (f *repricing) settle(p *replay.Player, difference signedSum) {
	found := f.look.player(p.ID)
	for _, wrong := range found.wrongResets {
		due, used := *wrong, f.limits.usageOf(p)
		due.Correction, due.Reason = f.open.Correction, f.open.Reason
		replay.Emit(f.Commit, &due)
		used.resets = append(used.resets.without(due.Limit), &due)
	}
	if found.duel.misprices() {
		open := p.Busy.(*openDuel)
		due := &duel.Repriced{Correction: f.open.Correction, Duel: open.ID, Player: p.ID, Allowance: found.duel.due, Pay: found.duel.duePay}
		due.Allowance.CardLimits = open.started.Allowance.CardLimits
		replay.Emit(f.Commit, due)
		open.reprice(due)
	}
	terms := ledger.Terms{Kind: ledger.Correction, Cause: f.open.Correction, Reason: f.open.Reason}
	paid, withheld, taken, gone := signedSum{}, signedSum{}, signedSum{}, signedSum{}
	for currency, amount := range ruleset.Amounts(difference).All() {
		asset := ledger.Money(currency)
		if amount < 0 {
			taken.add(currency, min(-amount, p.Holding(asset).Amount))
			gone.add(currency, -amount-taken[currency])
			f.Books.Post(p.Account(), ledger.Corrections, asset, taken[currency], terms)
			continue
		}
		if f.Books.CanIssue(ledger.Quantity{Asset: asset, Amount: amount}) {
			paid.add(currency, amount-f.Books.Pay(f.Version, ledger.Corrections, p.Account(), asset, amount, terms))
		}
		withheld.add(currency, amount-paid[currency])
	}
	due := reprice.Outcome{Paid: ruleset.Amounts(paid), Withheld: ruleset.Amounts(withheld), Taken: ruleset.Amounts(taken)}
	if f.open.Debt {
		due.Owed = ruleset.Amounts(gone)
		f.debts.incur(p, f.open.Correction, gone)
	} else {
		due.WrittenOff = ruleset.Amounts(gone)
	}
	replay.Emit(f.Commit, &reprice.Settled{Correction: f.open.Correction, Player: p.ID, Outcome: due})
}
