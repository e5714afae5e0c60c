package reprice

import (
	"fmt"
	"slices"
	"strconv"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/limits"
	"starledger/aggregates/rulebook"
	"starledger/aggregates/ruleset"
)

// The refusals about corrections.
const (
	StillInForce     commit.Code = "version_in_force"
	AlreadyCorrected commit.Code = "already_corrected"
	Unfinished       commit.Code = "correction_unfinished"
	NoDifference     commit.Code = "nothing_to_correct"
	Unknown          commit.Code = "unknown_correction"
)

// IDOf returns the id of a version's correction.
func IDOf(version int) string { return "correct-v" + strconv.Itoa(version) }

// Correction is the state of one correction.
type Correction struct {
	Started
	Finished bool
}

// Corrected lists a realm's corrections, of which only the last may be unfinished. It is
// read by many goroutines, so a fold returns a new one.
type Corrected []Correction

// Unfinished returns the correction that is not finished, or nil.
func (c Corrected) Unfinished() *Correction {
	if len(c) == 0 || c[len(c)-1].Finished {
		return nil
	}
	return &c[len(c)-1]
}

// With returns the list with a correction in the place of any unfinished one.
func (c Corrected) With(next Correction) Corrected {
	return append(slices.DeleteFunc(slices.Clone(c), func(old Correction) bool { return !old.Finished }), next)
}

// Allows refuses terms that no correction can have while a version is current.
func (c Corrected) Allows(terms Terms, current int) error {
	earlier := ruleset.Find(c, func(old Correction) bool { return old.PaidUnder == terms.PaidUnder })
	switch unfinished := c.Unfinished(); {
	case max(terms.PaidUnder, terms.AsIf) > current:
		return commit.Refuse(rulebook.UnknownVersion, "version %d has not been published; the current one is %d",
			max(terms.PaidUnder, terms.AsIf), current)
	case terms.PaidUnder == current:
		return commit.Refuse(StillInForce, "version %d is still in force and paying; publish or roll back to a good one first", current)
	case earlier != nil && earlier.Finished:
		return commit.Refuse(AlreadyCorrected, "what version %d paid has been corrected as if by version %d, in %s",
			terms.PaidUnder, earlier.AsIf, earlier.Correction)
	case unfinished != nil && earlier == nil:
		return commit.Refuse(Unfinished, "the correction of version %d is not finished; finish it first", unfinished.PaidUnder)
	}
	return nil
}

// Scope is all that a replay depends on, beside the log.
type Scope struct {
	Since calendar.Instant
	// AsIf has the version to price each corrected one by.
	AsIf map[int]int
}

// Scope returns the scope of the last correction. It takes in all the others, since
// their settlements are part of what players have been paid.
func (c Corrected) Scope() Scope {
	scope := Scope{Since: c[len(c)-1].Since, AsIf: map[int]int{}}
	for _, correction := range c {
		scope.AsIf[correction.PaidUnder] = correction.AsIf
	}
	return scope
}

// String is the same for two scopes that give the same replay.
func (s Scope) String() string { return fmt.Sprint(s.AsIf, " since ", s.Since) }

// Since returns from when play must be replayed to correct a version that was published
// at some time: far enough back to count every limit, and to take in earlier corrections.
func (c Corrected) Since(paidUnder, asIf *rulebook.Version, published calendar.Instant) calendar.Instant {
	horizon := limits.Horizon(published)
	since := max(0, horizon)
	for _, earlier := range c {
		since = min(since, earlier.Since)
	}
	for _, event := range slices.Concat(paidUnder.LiveEvents, asIf.LiveEvents) {
		if event.Until > horizon {
			since = min(since, event.CountsFrom)
		}
	}
	// An exchange records its tallies, so only those that the ledger did not keep need history.
	for _, due := range asIf.Rules.Exchanges {
		real := paidUnder.Rules.Exchange(due.ID)
		if real != nil && due.Limit != nil && (real.Limit == nil || real.Limit.Per != due.Limit.Per) {
			since = min(since, asIf.Rules.Period(due.Limit.Per, published).From)
		}
		if real != nil && due.Budget != nil && (real.Budget == nil || real.Budget.Per != due.Budget.Per) {
			since = min(since, asIf.Rules.Period(due.Budget.Per, published).From)
		}
	}
	return since
}
