package feature

import (
	"cmp"
	"fmt"
	"strconv"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/rulebook"
	"starledger/aggregates/ruleset"
)

// World is what the features of a realm share.
type World struct {
	// UUID is the realm's. Format, Position, At and Sender are those of the last commit,
	// which during a fold is the one that is being folded.
	UUID     string
	Format   int
	Position int64
	At       calendar.Instant
	Sender   string
	Rulebook *rulebook.Rulebook

	Roster player.Roster
	Books  ledger.Books
	Usage  limits.Usage
	Daily  limits.Daily
	Quotas limits.Quotas
	// Deadlines are those of players' own things, of which any number may be due at once. Each
	// has a player's id, or that of their activity or challenge. Urgent ones precede every command.
	Deadlines, Urgent Deadlines
	Waits             Waits

	// MayPlay refuses if one of some players is closed, banned or frozen.
	MayPlay func(ids ...player.ID) error
}

// Declare registers the roster and the ledger.
func (w *World) Declare() Declaration {
	return Declaration{
		Events: []Event{
			{Topic: "players", ForServers: true, Fold: Checked(w.foldRegistered)},
			{Topic: "players", ForServers: true, Fold: Checked(w.foldNamed)},
			{Topic: "players", ForServers: true, Fold: Checked(w.foldImported)},
			{Topic: "players", ForServers: true, Fold: Checked(w.Roster.Close)},
			{Topic: "players", ForServers: true, Fold: On(w.Usage.Merge)},
			{Topic: "books", ForServers: true, Fold: Checked(w.foldMoved)},
			{Topic: "books", ForServers: true, Fold: Checked(w.foldCurrencyMoved)},
		},
		Tables: append(w.Books.Tables(),
			&w.Roster.Players, &w.Roster.Closures, &w.Roster.OldIDs,
			&w.Usage.Players, &w.Usage.Lapsed, &w.Usage.Resets, &w.Daily.Players, &w.Quotas.Tallies,
			&w.Deadlines.queue, &w.Deadlines.keys, &w.Urgent.queue, &w.Urgent.keys, &w.Waits.all),
		Tidy: w.tidy,
	}
}

func (w *World) tidy() {
	var events []limits.LiveEvent
	for _, version := range w.Rulebook.Kept {
		events = append(events, version.LiveEvents...)
	}
	w.Usage.Tidy(events, w.At)
	w.Daily.Tidy(w.At)
}

func (w *World) foldRegistered(e *player.Registered) error { return w.Roster.Register(e, w.At) }

func (w *World) foldNamed(e *player.Named) error {
	return w.Roster.Change(e.Player, func(p *player.Player) { p.Name = e.Name })
}

func (w *World) foldImported(e *player.Imported) error {
	return w.Roster.Change(e.Player, func(p *player.Player) {
		p.Imported, p.Since, p.OnlineWins = true, e.Since, e.OnlineWins
	})
}

func (w *World) foldMoved(e *ledger.Moved) error {
	return cmp.Or(w.checkAccounts(e.From, e.To), w.Books.Fold(e, w.At))
}

func (w *World) foldCurrencyMoved(e *ledger.CurrencyMoved) error {
	return cmp.Or(w.checkAccounts(e.From, e.To), w.Books.FoldCurrency(e))
}

func (w *World) checkAccounts(accounts ...ledger.Account) error {
	for _, account := range accounts {
		if !account.IsSystem() && w.Roster.AllExist(player.ID(account)) != nil {
			return fmt.Errorf("assets move through %s, which is not an account", account)
		}
	}
	return nil
}

// CanTransfer refuses unless some of a currency can pass from one player to another.
func (w *World) CanTransfer(from, to player.ID, q ledger.Quantity) error {
	err := w.Roster.AllExist(from, to)
	if err == nil && from == to {
		err = commit.Refuse(player.Same, "%s cannot be on both sides of a transfer", from)
	}
	return cmp.Or(err,
		ledger.Known(w.Rules(), q.Asset),
		ledger.Afford(from, w.Books.Purse(from).Amount(q.Asset), q),
		w.Books.Purse(to).CanTake(w.Rules(), to, q),
	)
}

// Rules returns the current rule set.
func (w *World) Rules() *ruleset.RuleSet { return w.Rulebook.Current().Rules }

// NextID names something after the commit that it will be in.
func (w *World) NextID(kind string) string { return kind + "-" + strconv.FormatInt(w.Position+1, 10) }

// Claim folds the start of an activity, which ends by itself when it expires and keeps
// a rule-set version in use until then. A player who may not play is in none,
// whatever a decision may have forgotten.
func (w *World) Claim(activity player.Activity, rules int, ids ...player.ID) error {
	for _, id := range ids {
		if w.MayPlay(id) != nil {
			return fmt.Errorf("%s enters %s while frozen, banned or closed", id, activity.ID)
		}
		if err := w.Roster.Claim(id, activity); err != nil {
			return err
		}
	}
	w.Deadlines.Set(activity.Kind, activity.ID, activity.ExpiresAt, rules)
	return nil
}

// Release folds the end of an activity.
func (w *World) Release(kind player.ActivityKind, activityID string, ids ...player.ID) error {
	for _, id := range ids {
		if err := w.Roster.Release(id, activityID); err != nil {
			return err
		}
	}
	w.Deadlines.Remove(kind, activityID)
	return nil
}

// Evict folds that a thing has lost its server or arena, and is due at once. To a command, one
// that was to end already is over. The ledger's own commits come in their turn among the deadlines.
func (w *World) Evict(kind Kind, id string, cause player.Cause) {
	old := w.Deadlines.get(kind, id)
	if old.At > w.At || old.Cause == player.ByRestore || w.Sender == commit.SenderLedger {
		w.Deadlines.Hasten(kind, id, w.At, cause)
	}
}

// RecordReward folds something that the rule set's limits count.
func (w *World) RecordReward(id player.ID, reward limits.Reward) {
	w.Usage.Record(id, reward, w.Rulebook.Current().LiveEvents)
}
