// Package importer sends a game's existing players to a ledger, in such a way
// that sending them again doubles nothing.
package importer

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math/big"
	"net/http"

	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/api/client"
	"starledger/cmd/internal/playerfile"
	"starledger/commands/catalogue"
)

const (
	commandName = "import-player"
	// A batch is well within the server's limits of size and time. It ends with the
	// command that passes batchBytes or batchCopies.
	batchCommands = 500
	batchBytes    = 1 << 20
	batchCopies   = 200_000
)

// entry is a player on the way.
type entry struct {
	*playerfile.Player
	body json.RawMessage
	// key leaves the display name out, since a key is permanent and the name could be guessed from it.
	key string
	// refusedAt is the commit that refused the same values before, or 0.
	refusedAt int64
}

func newEntry(p *playerfile.Player) (entry, error) {
	nameless := *p
	nameless.Name = ""
	body, err := json.Marshal(p)
	rest, restErr := json.Marshal(&nameless)
	return entry{Player: p, body: body, key: keyOf(rest)}, cmp.Or(err, restErr)
}

func keyOf(body []byte) string {
	sum := sha256.Sum256(body)
	return fmt.Sprintf("import-%x", sum[:16])
}

// command has a key that follows from the values alone, so any later run with
// those values replays the answer. A refusal would be replayed too, even once its
// cause is mended. So the attempt after it has a key that names that refusal, and
// every run walks the same chain.
func (e entry) command() client.Command {
	key := e.key
	if e.refusedAt > 0 {
		key += fmt.Sprint("-after-", e.refusedAt)
	}
	return client.Command{Name: commandName, Key: key, Body: e.body}
}

// Import is one run. Call Check, and then Compare and Send unless it is a dry run.
type Import struct {
	Client *client.Client
	// Progress is told how many players a step has, and returns what to tell of each batch.
	Progress func(step string, players int) (advance func(players int))

	// Imported counts the players that this run has imported, and Before those
	// that an earlier one had.
	Imported Totals
	Before   int
	Faults   []playerfile.Fault

	// fresh are the players whom the ledger would accept, and known those that it
	// has imported before.
	fresh, known []entry
}

// Totals add players up.
type Totals struct {
	Players, Stars, Free, Bound int64
	// Amounts may pass 64 bits, since each player may have 53.
	Amounts map[ruleset.CurrencyID]*big.Int
}

func (t *Totals) add(p *playerfile.Player) {
	t.Players++
	t.Stars += p.Stars
	for currency, amount := range p.Amounts {
		if t.Amounts == nil {
			t.Amounts = map[ruleset.CurrencyID]*big.Int{}
		}
		sum := cmp.Or(t.Amounts[currency], new(big.Int))
		t.Amounts[currency] = sum.Add(sum, big.NewInt(amount))
	}
	for _, copies := range p.Cards {
		t.Free += copies.Free
		t.Bound += copies.Bound
	}
}

// Fresh adds up the players whom Check found ready to import.
func (i *Import) Fresh() (totals Totals) {
	for _, e := range i.fresh {
		totals.add(e.Player)
	}
	return totals
}

func (i *Import) fault(e entry, detail string) {
	i.Faults = append(i.Faults, playerfile.Fault{Line: e.Line, Message: detail})
}

func (i *Import) refused(e entry, problem *client.Problem) {
	i.fault(e, fmt.Sprintf("%s (%s)", problem.Detail, problem.Code))
}

// Check asks the ledger what it would say to each player. It records nothing.
func (i *Import) Check(ctx context.Context, players []playerfile.Player) error {
	// A body far over the limit would have its whole batch refused.
	maxBodyBytes := int(catalogue.Find(commandName).MaxBytes)
	entries := make([]entry, 0, len(players))
	for n := range players {
		e, err := newEntry(&players[n])
		if err != nil {
			return err
		}
		if len(e.body) > maxBodyBytes {
			i.fault(e, fmt.Sprintf("player %s takes %d bytes as a command, and the most is %d", e.ID, len(e.body), maxBodyBytes))
		} else {
			entries = append(entries, e)
		}
	}
	err := inBatches(ctx, entries, i.Client.PreviewBatch, i.Progress("Checking", len(entries)), func(e entry, outcome client.Outcome) {
		switch {
		case outcome.Problem == nil:
			i.fresh = append(i.fresh, e)
		case outcome.Problem.Code == string(player.AlreadyImported):
			i.known = append(i.known, e)
		default:
			i.refused(e, outcome.Problem)
		}
	})
	i.Before = len(i.known)
	return err
}

// Compare finds the players who were imported before with other values. Only a
// replay can tell, so each of those costs one recorded refusal.
func (i *Import) Compare(ctx context.Context) error {
	i.Before = 0
	return i.send(ctx, "Comparing", i.known)
}

// Send imports the players whom Check found ready.
func (i *Import) Send(ctx context.Context) error { return i.send(ctx, "Importing", i.fresh) }

func (i *Import) send(ctx context.Context, step string, entries []entry) error {
	for len(entries) > 0 {
		var again []entry
		err := inBatches(ctx, entries, i.Client.SendBatch, i.Progress(step, len(entries)), func(e entry, outcome client.Outcome) {
			switch problem := outcome.Problem; {
			case problem == nil && outcome.Replayed:
				i.Before++
			case problem == nil:
				i.Imported.add(e.Player)
			case problem.Code == string(player.AlreadyImported) && i.importedByFirstRelease(ctx, e):
				i.Before++
			// The key is reused if only the name has changed.
			case problem.Code == string(player.AlreadyImported) || problem.Status == http.StatusUnprocessableEntity:
				i.fault(e,
					fmt.Sprintf("player %s was imported before with other values, which the ledger keeps; remove the line (%s)",
						e.ID, player.AlreadyImported))
			case outcome.Replayed && problem.Position > e.refusedAt:
				e.refusedAt = problem.Position
				again = append(again, e)
			default:
				i.refused(e, problem)
			}
		})
		if err != nil {
			return err
		}
		entries = again
	}
	return nil
}

// importedByFirstRelease looks for the key that the first release gave the same values, name included.
func (i *Import) importedByFirstRelease(ctx context.Context, e entry) bool {
	var found struct {
		Items []struct{} `json:"items"`
	}
	return e.Name != "" && i.Client.Read(ctx, "commits?type=PlayerImported&key="+keyOf(e.body), &found) == nil && len(found.Items) > 0
}

type sender func(context.Context, []client.Command) ([]client.Outcome, error)

// inBatches gives each entry its outcome, and stops at one that is no verdict on its player.
func inBatches(ctx context.Context, entries []entry, send sender, advance func(int), each func(entry, client.Outcome)) error {
	for len(entries) > 0 {
		var commands []client.Command
		var load Totals
		for size := 0; len(commands) < min(len(entries), batchCommands) && size < batchBytes && load.Free+load.Bound < batchCopies; {
			e := entries[len(commands)]
			load.add(e.Player)
			commands = append(commands, e.command())
			size += len(e.body)
		}
		outcomes, err := send(ctx, commands)
		if err != nil {
			return err
		}
		if len(outcomes) != len(commands) {
			return fmt.Errorf("the server gave %d answers to %d commands", len(outcomes), len(commands))
		}
		for n, outcome := range outcomes {
			if problem := outcome.Problem; problem == nil || aboutThePlayer(problem) {
				each(entries[n], outcome)
			} else {
				err = problem
			}
		}
		if err != nil {
			return err
		}
		advance(len(commands))
		entries = entries[len(commands):]
	}
	return nil
}

func aboutThePlayer(problem *client.Problem) bool {
	switch problem.Status {
	case http.StatusBadRequest, http.StatusConflict, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		return true
	default:
		return false
	}
}
