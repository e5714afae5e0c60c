package draws

import (
	_ "embed"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/limits"
	"starledger/aggregates/pack"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/rules"
)

//go:embed packs.sql
var packsSchema string

var (
	pitiesTable = projections.NewTable("pack_pities",
		"player text, pack text, position bigint, draw text, count_before bigint, count_after bigint", "")
	limitsTable = projections.NewTable("pack_limits", "player text, pack text, since timestamptz, used bigint",
		"on conflict (player, pack) do update set since = excluded.since, used = excluded.used")
)

// addCounts records what a pack did to its player's pity counter and purchase limit.
func addCounts(b *projections.Batch, c *commit.Commit, e *pack.Opened) {
	if e.Pity != nil {
		b.Add(pitiesTable, string(e.Player), e.Pack, c.Position, e.Draw, int64(e.Pity.Before), int64(e.Pity.After))
	}
	if e.Limit != nil {
		setBought(b, e.Player, e.Pack, *e.Limit)
	}
}

func setBought(b *projections.Batch, id player.ID, packID string, tally limits.Tally) {
	b.Set(limitsTable, string(id)+" "+packID, string(id), packID, tally.Since, tally.Used)
}

// PityCounter returns a player's counter for a shop pack.
func PityCounter(r *projections.Reader, id player.ID, packID string) (count int, err error) {
	_, err = r.One(`select count_after from pack_pities where player = $1 and pack = $2 order by position desc limit 1`,
		[]any{string(id), packID}, &count)
	return count, err
}

// Bought returns how many of a shop pack its limit has counted for a player.
func Bought(r *projections.Reader, id player.ID, packID string) (tally limits.Tally, err error) {
	_, err = r.One(`select since, used from pack_limits where player = $1 and pack = $2`,
		[]any{string(id), packID}, &tally.Since, &tally.Used)
	return tally, err
}

// packReceipt gives the receipt of an opened pack its terms and its picks.
func packReceipt(r *projections.Reader, receipt *CompactReceipt, cards []ruleset.CardID) error {
	version, err := rules.Get(r, receipt.Rules)
	if err != nil {
		return err
	}
	sold := packOf(version.Rules, receipt.Pack)
	receipt.Guarantee = sold.Guarantee
	if len(version.Rules.OwnRarities) > 0 || sold.Guarantee != "" || sold.Pity != nil {
		receipt.Rarities = version.Rules.PackRarities()
	}
	counter := 0
	if sold.Pity != nil {
		if receipt.Pity, err = pityOf(r, receipt.Draw, *sold.Pity); err != nil {
			return err
		}
		counter = receipt.Pity.Count
	}
	return rebuildPicks(r, receipt, func(rules *ruleset.RuleSet) CompactPicks {
		return packPicks(pack.Shelves(rules, sold.PackContents), pack.Owes(rules, sold, counter), cards)
	})
}

// packOf returns a shop pack, or for an empty id the contents of the welcome pack.
func packOf(rules *ruleset.RuleSet, id string) ruleset.ShopPack {
	if sold, err := pack.Find(rules, id); err == nil {
		return *sold
	}
	return ruleset.ShopPack{PackContents: rules.WelcomePack.PackContents}
}

func pityOf(r *projections.Reader, drawID string, rule ruleset.Pity) (*Pity, error) {
	pity := &Pity{Pity: rule}
	_, err := r.One(`
		select p.count_before, coalesce((
			select e.draw from pack_pities e where e.player = p.player and e.pack = p.pack and e.position < p.position
			order by e.position desc limit 1), '')
		from reveals v join commitments c on c.draw = v.draw
		join pack_pities p on p.player = c.player and p.pack = v.pack and p.position = v.position
		where v.draw = $1`, []any{drawID}, &pity.Count, &pity.Previous)
	return pity, err
}
