package draws

import (
	"errors"

	"starledger/aggregates/duel"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/limits"
	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/rules"
)

// UnknownDraw is the code for a draw that does not exist.
const UnknownDraw commit.Code = "unknown_draw"

// ReceiptOf returns a draw's receipt. Its tables come from the rule set, and its
// choices are the cards that the player really got. derive gives the secret of a
// welcome pack that was never opened, which no commit has.
func ReceiptOf(r *projections.Reader, id string, derive func(masterKey, id string) draw.Secret) (CompactReceipt, error) {
	receipt := CompactReceipt{Header: Header{Draw: id}}
	for _, fill := range []func(*projections.Reader, *CompactReceipt) (bool, error){duelReceipt, starterReceipt, revealedReceipt} {
		if found, err := fill(r, &receipt); found || err != nil {
			return receipt, err
		}
	}
	if found, err := unrevealedReceipt(r, &receipt, derive); found || err != nil {
		return receipt, err
	}
	return receipt, projections.NotFound(UnknownDraw, "there is no draw %q", id)
}

// reveal gives the receipt of a draw that is over its secret, and no picks yet.
func (r *CompactReceipt) reveal(secret string) error {
	r.Secret = &draw.Secret{}
	r.CompactPicks = noPicks()
	return r.Secret.UnmarshalText([]byte(secret))
}

// rebuildPicks makes a receipt's picks from its rule set. That takes as long as the rule
// set is large, so it runs outside the transaction.
func rebuildPicks(r *projections.Reader, receipt *CompactReceipt, build func(*ruleset.RuleSet) CompactPicks) error {
	version, err := rules.Get(r, receipt.Rules)
	if err != nil {
		return err
	}
	receipt.CompactPicks, err = projections.Compute(r, "picks "+receipt.Draw, func() (CompactPicks, error) {
		return build(version.Rules), nil
	})
	return err
}

func duelReceipt(r *projections.Reader, receipt *CompactReceipt) (bool, error) {
	var commitment, secret, odds, allowed string
	var card int64
	found, err := r.One(`
		select s.rules, s.opponent, s.commitment, coalesce(s.renewed_at, s.at), e.at, coalesce(e.outcome, ''),
			coalesce(e.secret, ''), e.player_seed, coalesce(e.odds, ''), coalesce(e.card, 0),
			coalesce(e.rank, ''), coalesce(e.axis, ''), s.allowance, (select v.at from voids v where v.subject = s.duel)
		from duel_starts s left join duel_ends e on e.duel = s.duel where s.duel = $1`, []any{receipt.Draw},
		&receipt.Rules, &receipt.Opponent, &commitment, &receipt.CommittedAt, &receipt.RevealedAt, &receipt.Outcome,
		&secret, &receipt.PlayerSeed, &odds, &card, &receipt.Rank, &receipt.Axis, &allowed, &receipt.VoidedAt)
	if !found {
		return false, err
	}
	receipt.Kind = "duel"
	if err := receipt.Commitment.UnmarshalText([]byte(commitment)); err != nil || receipt.RevealedAt == nil {
		return true, err
	}
	if err := receipt.reveal(secret); err != nil || receipt.Outcome != duel.Win {
		return true, err
	}
	var allowance limits.Allowance
	err = errors.Join(projections.FromJSON(allowed, &allowance), projections.FromJSON(odds, &receipt.Odds))
	receipt.BlockedBy = allowance.BlockedBy
	if err != nil || card == 0 {
		return true, err
	}
	return true, rebuildPicks(r, receipt, func(rules *ruleset.RuleSet) CompactPicks {
		table := receipt.Odds.Table(rules, rules.Duels.Opponent(receipt.Opponent))
		return separatePicks(draw.Pick{Table: table, Chosen: card})
	})
}

func starterReceipt(r *projections.Reader, receipt *CompactReceipt) (bool, error) {
	var secret, cards string
	found, err := r.One(`select rules, style, at, secret, cards from starter_deals where draw = $1`,
		[]any{receipt.Draw}, &receipt.Rules, &receipt.Style, &receipt.RevealedAt, &secret, &cards)
	if !found {
		return false, err
	}
	var deck []ruleset.CardID
	version, err := rules.Get(r, receipt.Rules)
	if err := errors.Join(err, receipt.reveal(secret), projections.FromJSON(cards, &deck)); err != nil {
		return true, err
	}
	style := version.Rules.Starter.Style(receipt.Style)
	receipt.Kind = "starter"
	receipt.Commitment = draw.Commitment(*receipt.Secret)
	receipt.PlayerSeed = new("")
	receipt.Guaranteed = style.Guaranteed
	return true, rebuildPicks(r, receipt, func(rules *ruleset.RuleSet) CompactPicks {
		return starterPicks(rules.Starter, style, deck)
	})
}

// revealedReceipt is for a pack or wager whose end is in a commit.
func revealedReceipt(r *projections.Reader, receipt *CompactReceipt) (bool, error) {
	var secret, drawn string
	found, err := r.One(`
		select v.kind, v.outcome, v.rules, c.at, v.at, v.secret, v.player_seed, v.pack, v.drawn
		from reveals v left join commitments c on c.draw = v.draw where v.draw = $1`, []any{receipt.Draw},
		&receipt.Kind, &receipt.Outcome, &receipt.Rules, &receipt.CommittedAt, &receipt.RevealedAt,
		&secret, &receipt.PlayerSeed, &receipt.Pack, &drawn)
	if !found {
		return false, err
	}
	if err := receipt.reveal(secret); err != nil {
		return true, err
	}
	receipt.Commitment = draw.Commitment(*receipt.Secret)
	if receipt.Outcome == drawWithdrawn || draw.Kind(receipt.Kind) == draw.Wager {
		var picks []draw.Pick
		err := projections.FromJSON(drawn, &picks)
		receipt.CompactPicks = separatePicks(picks...)
		return true, err
	}
	var cards []ruleset.CardID
	if err := projections.FromJSON(drawn, &cards); err != nil {
		return true, err
	}
	return true, packReceipt(r, receipt, cards)
}

// unrevealedReceipt is for a pack or wager that is still open, or a welcome pack that has closed.
func unrevealedReceipt(r *projections.Reader, receipt *CompactReceipt, derive func(masterKey, id string) draw.Secret) (bool, error) {
	var commitment, masterKey string
	found, err := r.One(`
		select c.kind, c.at, c.commitment, c.master_key,
			(select w.at from welcome_closings w where c.kind = 'welcome' and w.position > c.position order by w.position limit 1)
		from commitments c where c.draw = $1`, []any{receipt.Draw},
		&receipt.Kind, &receipt.CommittedAt, &commitment, &masterKey, &receipt.RevealedAt)
	if !found {
		return false, err
	}
	if receipt.RevealedAt != nil {
		receipt.Outcome = duel.Expired
		receipt.Secret = new(derive(masterKey, receipt.Draw))
		receipt.PlayerSeed = new("")
		receipt.CompactPicks = noPicks()
	}
	return true, receipt.Commitment.UnmarshalText([]byte(commitment))
}
