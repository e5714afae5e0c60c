package features

import (
	"starledger/aggregates/kernel/checkpoint"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
	"starledger/projections/audit/replay"
)

// lifecycle replays what happens to the realm as a whole.
type lifecycle struct {
	*replay.Engine
	packs    *packs
	rules    *ruleSets
	webhooks *webhooks
}

func (f *lifecycle) Handlers() []replay.Handler {
	return []replay.Handler{
		replay.Command("create-realm", replay.ByRoot, f.create),
		replay.Command("move-clock", replay.ByRoot, f.moveClock),
		replay.Command("elect-writer", replay.ByLedger, f.electWriter),
		replay.Command("restore", replay.ByLedger, f.restore),
		replay.Command("upgrade-format", replay.ByAdmin, f.upgradeFormat),
	}
}

func (f *lifecycle) create() {
	e := replay.Take[*realm.Created](f.Commit)
	if err := realm.CheckID(e.Realm); err != nil {
		replay.Fail("%v", err)
	}
	if err := checkpoint.CheckKey(e.PublicKey); err != nil && e.PublicKey != "" {
		replay.Fail("%v", err)
	}
	f.Summary.Created, f.Summary.From = *e, f.At
	f.rules.publish()
	f.electWriter()
}

func (f *lifecycle) moveClock() {
	replay.Take[*realm.ClockMoved](f.Commit)
	if !f.Summary.Test {
		replay.Fail("the test clock is moved in a real realm")
	}
}

func (f *lifecycle) electWriter() { replay.Take[*realm.WriterElected](f.Commit) }

func (f *lifecycle) upgradeFormat() { replay.Emit(f.Commit, &realm.FormatRaised{To: f.Format}) }

// restore makes every open commitment due to be replaced. It may come at any
// position, even before the last one's replacements are done.
func (f *lifecycle) restore() {
	replay.Take[*realm.Restored](f.Commit)
	f.Summary.Restores++
	f.Open.Interrupt(player.ByRestore, func(u *replay.UnderWay) bool { return u.HasDraw })
	f.packs.startSweep(true)
	f.webhooks.pauseAll()
}
