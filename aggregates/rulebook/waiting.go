package rulebook

import (
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ruleset"
)

// The refusals about a rule set that waits for its time.
const (
	RulesWaiting   commit.Code = "rules_waiting"
	NothingWaiting commit.Code = "nothing_waiting"
	TimePassed     commit.Code = "time_passed"
)

// Scheduled makes a rule set wait for its time. No other can be published meanwhile,
// so it follows the very version that its sender compared it with.
type Scheduled struct {
	Digest      string           `json:"digest" doc:"SHA-256 of the rule set's canonical JSON, in hex."`
	EffectiveAt calendar.Instant `json:"effective_at" doc:"When the ledger will publish it."`
	BasedOn     int              `json:"based_on" doc:"The version that it will follow."`
	Packed      []byte           `json:"packed" doc:"The rule set's canonical JSON, gzipped and in base64."`
}

// Withdrawn ends the wait of a rule set, which is then never published.
type Withdrawn struct {
	Digest string `json:"digest" doc:"The digest of the rule set that was waiting."`
}

// EventType implements commit.Event.
func (*Scheduled) EventType() string { return "RulesScheduled.v1" }

// EventType implements commit.Event.
func (*Withdrawn) EventType() string { return "RulesWithdrawn.v1" }

// Format implements commit.Later.
func (*Scheduled) Format() int { return commit.SecondFormat }

// Format implements commit.Later.
func (*Withdrawn) Format() int { return commit.SecondFormat }

// Draft unpacks the waiting rule set.
func (e *Scheduled) Draft() (Draft, error) {
	rules, err := ruleset.Unpack(e.Packed)
	return Draft{Rules: rules, Digest: e.Digest, Packed: e.Packed}, err
}

// NoneWaiting refuses a publication while another waits, which would undo it unseen.
func (r Rulebook) NoneWaiting() error {
	if r.Waiting == nil {
		return nil
	}
	return commit.Refuse(RulesWaiting, "another rule set is waiting to take effect at %s, and would undo this one; "+
		"withdraw it first, or publish with withdraw_waiting (the flag --withdraw-waiting)", r.Waiting.EffectiveAt)
}

// Schedule decides to make a draft wait until a time.
func (r Rulebook) Schedule(draft Draft, at, now calendar.Instant) (*Scheduled, error) {
	if at <= now {
		return nil, commit.Refuse(TimePassed, "effective_at: %s has passed, since it is %s; leave it out to publish at once", at, now)
	}
	current := r.Current()
	// By then, players may hold any currency that they can earn now.
	earned := func(id ruleset.CurrencyID) bool {
		_, found := current.Rules.Currency(id)
		return found
	}
	return &Scheduled{Digest: draft.Digest, EffectiveAt: at, BasedOn: current.Version, Packed: draft.Packed},
		r.KeepsBalances(draft.Rules, earned)
}

// Withdraw decides to drop the waiting rule set. digest, unless it is empty, says which is meant.
func (r Rulebook) Withdraw(digest string) (*Withdrawn, error) {
	switch {
	case r.Waiting == nil:
		return nil, commit.Refuse(NothingWaiting, "no rule set is waiting; version %d is in force", r.Current().Version)
	case digest != "" && digest != r.Waiting.Digest:
		return nil, commit.Refuse(NothingWaiting, "that rule set is not waiting; another is, until %s", r.Waiting.EffectiveAt)
	}
	return &Withdrawn{Digest: r.Waiting.Digest}, nil
}
