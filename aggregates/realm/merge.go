package realm

import (
	"cmp"
	"slices"

	"starledger/aggregates/ban"
	"starledger/aggregates/freeze"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/merge"
	"starledger/aggregates/player"
)

// Merger is a decided merge.
type Merger struct {
	merge.Result
	// Ban and Freeze are those that the new id gets from the old one, or nil.
	Ban    *ban.Ban
	Freeze *freeze.Freeze
	Events []commit.Event
}

// Merge decides to close a player's old id, and to hand its goods, progress and sanctions to their new one.
func (s *State) Merge(m Moment, from, into player.ID, reason string) (merger Merger, err error) {
	if from == into {
		return merger, commit.Refuse(player.Same, "%s cannot be merged into itself", from)
	}
	closing, err := s.Close(m, &player.Closed{Player: from, Standing: player.Merged, Into: into, Reason: reason})
	if err := cmp.Or(err, s.world.Roster.AllExist(into), s.NoneClosed(into)); err != nil {
		return merger, err
	}
	earlier := slices.Concat(closing, s.carrySanctions(m, &merger, from, into))
	var frozenBy string
	if merger.Freeze != nil {
		frozenBy = merger.Freeze.Freeze
	} else if own := s.Freezes.Of(into); own != nil {
		frozenBy = own.Freeze
	}
	var handover []commit.Event
	merger.Result, handover, err = s.Merges.Merge(m, from, into, frozenBy, earlier)
	merger.Events = append(earlier, handover...)
	return merger, err
}

// carrySanctions decides that the new id gets the old one's ban and freeze, unless its own last as long.
func (s *State) carrySanctions(m Moment, merger *Merger, from, into player.ID) (events []commit.Event) {
	var cause player.Cause
	if old, own := s.Freezes.Of(from), s.Freezes.Of(into); old != nil && (own == nil || outlasts(old.Until, own.Until)) {
		if own != nil {
			events = append(events, own.Release("", own.Server, ""))
		}
		frozen := *old
		frozen.Freeze, frozen.Player, frozen.Since = "freeze-"+m.NewID(), into, m.Now
		events = append(events, &frozen)
		merger.Freeze, cause = frozen.Shown(s.world.Rules().Freeze), player.ByFreeze
	}
	if old, own := s.Bans.Of(from), s.Bans.Of(into); old != nil && (own == nil || outlasts(old.Until, own.Until)) {
		banned := &ban.Banned{Ban: s.world.NextID("ban"), Player: into, Reason: old.Reason, Until: old.Until, Since: m.Now}
		events = append(events, banned)
		merger.Ban, cause = banned.Shown(), player.ByBan
	}
	if cause == "" {
		return nil
	}
	return append(events, s.cutShort(m, cause, into, from)...)
}

// outlasts compares the ends of two sanctions, of which 0 is never.
func outlasts(a, b calendar.Instant) bool { return cmp.Or(a, calendar.Last) > cmp.Or(b, calendar.Last) }
