package player

import (
	"fmt"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
)

// Activity is something under way that a player can be in only one of.
type Activity struct {
	Kind      ActivityKind     `json:"kind" enum:"duel,trade,match,training,busy" doc:"What the player is in."`
	ID        string           `json:"id" doc:"The id of the duel, trade, match, training or busy mark."`
	ExpiresAt calendar.Instant `json:"expires_at" doc:"When it ends by itself."`
	Reason    string           `json:"reason,omitzero" doc:"A game server's words, for the kind busy."`
}

// ActivityKind says what an activity is.
type ActivityKind string

// The kinds of activity.
const (
	InDuel     ActivityKind = "duel"
	InTrade    ActivityKind = "trade"
	InMatch    ActivityKind = "match"
	InTraining ActivityKind = "training"
	// Elsewhere is a game server's mark that the player is busy with its own things.
	Elsewhere ActivityKind = "busy"
)

// In reports whether the player is in an activity of a kind.
func (p Player) In(kind ActivityKind) bool { return p.Activity != nil && p.Activity.Kind == kind }

// Claim folds the start of an activity.
func (r *Roster) Claim(id ID, activity Activity) error {
	p, exists := r.Players.Get(id)
	if !exists || p.Activity != nil {
		return fmt.Errorf("player %s enters %s, but is unknown or busy", id, activity.ID)
	}
	p.Activity = &activity
	r.Players.Set(id, p)
	return nil
}

// Release folds the end of an activity.
func (r *Roster) Release(id ID, activityID string) error {
	p, _ := r.Players.Get(id)
	if p.Activity == nil || p.Activity.ID != activityID {
		return fmt.Errorf("player %s leaves %s without being in it", id, activityID)
	}
	p.Activity = nil
	r.Players.Set(id, p)
	return nil
}

// AllFree refuses the first player who is unknown, named twice or busy.
func (r *Roster) AllFree(ids ...ID) error {
	if len(ids) == 2 && ids[0] == ids[1] {
		return commit.Refuse(Same, "%s cannot be on both sides", ids[0])
	}
	if err := r.AllExist(ids...); err != nil {
		return err
	}
	for _, id := range ids {
		if p, _ := r.Players.Get(id); p.Activity != nil {
			return p.Activity.Refuse(id)
		}
	}
	return nil
}

// Refuse says that the activity keeps a player from starting another.
func (a *Activity) Refuse(id ID) error {
	if a.Kind == Elsewhere {
		return commit.Refuse(Busy, "%s is marked as busy (%s) until %s", id, a.Reason, a.ExpiresAt)
	}
	return commit.Refuse(Busy, "%s is in %s %q, which expires at %s; finish it first", id, a.Kind, a.ID, a.ExpiresAt)
}

// Pair is the two players of a trade or a match.
type Pair [2]ID

// Side returns a player's place in the pair, or -1.
func (p Pair) Side(id ID) int {
	for side := range p {
		if p[side] == id {
			return side
		}
	}
	return -1
}

// Other returns the one who is not id.
func (p Pair) Other(id ID) ID { return p[1-p.Side(id)] }

// Cause says why an activity or a challenge was cut short.
type Cause string

// The causes.
const (
	ByPlayer   Cause = "player"
	ByAdmin    Cause = "admin"
	ByExpiry   Cause = "expiry"
	ByFreeze   Cause = "freeze"
	ByShutdown Cause = "shutdown"
	ByBan      Cause = "ban"
	// ByClosing is an account that was merged or erased.
	ByClosing Cause = "closed"
	// ByArena is an arena that was disabled or deleted.
	ByArena Cause = "arena"
	// ByDraws is three drawn attempts in a row.
	ByDraws Cause = "draws"
	// ByAbort is a game server that failed to start a match.
	ByAbort Cause = "aborted"
	// ByRestore is a commitment that a restored log can no longer stand by.
	ByRestore Cause = "restore"
)
