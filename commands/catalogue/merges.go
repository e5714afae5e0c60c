package catalogue

import (
	"starledger/aggregates/access"
	"starledger/aggregates/ban"
	"starledger/aggregates/freeze"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/merge"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
	"starledger/aggregates/stash"
)

var mergePlayer = define[mergePlayerBody, mergePlayerResult](Command{
	Name:     "merge-player",
	Summary:  "Close a player's old id, and move its goods, progress, limits and sanctions to their new one",
	Example:  `{"from": "offline-ann", "into": "ann", "reason": "The server moved to online mode"}`,
	Role:     access.Admin,
	Refusals: []commit.Code{player.Unknown, player.Same, ledger.BalanceFull, merge.TooLarge, stash.TooMany, commit.FeatureOff},
	Previews: true,
})

type mergePlayerBody struct {
	From   player.ID `json:"from" doc:"The old id, which is closed for good."`
	Into   player.ID `json:"into" doc:"The id that the player goes on with. It must be registered."`
	Reason string    `json:"reason" maxLength:"1000" doc:"Why the two are one player."`
}

type mergePlayerResult struct {
	merge.Result
	Ban    *ban.Ban       `json:"ban,omitzero" doc:"The ban that the new id gets from the old one, if any."`
	Freeze *freeze.Freeze `json:"freeze,omitzero" doc:"The freeze that it gets, if any."`
}

func (b *mergePlayerBody) check() error { return checkReason(b.Reason) }

func (b *mergePlayerBody) decide(s *realm.State, m realm.Moment) (mergePlayerResult, Outcome, error) {
	merger, err := s.Merge(m, b.From, b.Into, b.Reason)
	return mergePlayerResult{Result: merger.Result, Ban: merger.Ban, Freeze: merger.Freeze}, emit(merger.Events...), err
}
