package catalogue

import (
	"starledger/aggregates/access"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/realm"
	"starledger/aggregates/rulebook"
)

// Timing is the part of a publication that says when it takes effect.
type Timing struct {
	EffectiveAt     *calendar.Instant `json:"effective_at,omitzero" doc:"When it becomes the current version. The default is at once."`
	WithdrawWaiting bool              `json:"withdraw_waiting,omitzero" doc:"Withdraw the rule set that is waiting, if any, instead of being refused."`
}

// from returns when the publication takes effect.
func (t Timing) from(now calendar.Instant) calendar.Instant {
	if t.EffectiveAt == nil {
		return now
	}
	return *t.EffectiveAt
}

// schedule returns the events that withdraw the waiting rule set, and that make a draft
// wait, as far as those are asked for.
func (t Timing) schedule(book rulebook.Rulebook, draft rulebook.Draft, now calendar.Instant) (events []commit.Event, _ error) {
	if book.Waiting != nil && !t.WithdrawWaiting {
		return nil, book.NoneWaiting()
	}
	if book.Waiting != nil {
		events = append(events, &rulebook.Withdrawn{Digest: book.Waiting.Digest})
	}
	if t.EffectiveAt == nil {
		return events, nil
	}
	scheduled, err := book.Schedule(draft, *t.EffectiveAt, now)
	return append(events, scheduled), err
}

var withdrawRules = define[withdrawRulesBody, withdrawRulesResult](Command{
	Name:     "withdraw-rules",
	Summary:  "Drop the rule set that is waiting for its effective_at",
	Example:  `{}`,
	Role:     access.Admin,
	Refusals: []commit.Code{rulebook.NothingWaiting},
})

type withdrawRulesBody struct {
	Digest string `json:"digest,omitzero" maxLength:"64" doc:"Refuse unless this is the digest of the one that is waiting."`
}

type withdrawRulesResult struct {
	Digest string `json:"digest" doc:"The digest of the rule set that was withdrawn."`
}

func (b *withdrawRulesBody) decide(s *realm.State, _ realm.Moment) (withdrawRulesResult, Outcome, error) {
	withdrawn, err := s.Rulebook.Withdraw(b.Digest)
	if err != nil {
		return withdrawRulesResult{}, Outcome{}, err
	}
	return withdrawRulesResult{Digest: withdrawn.Digest}, emit(withdrawn), nil
}
