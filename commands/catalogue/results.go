package catalogue

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
	"starledger/aggregates/stash"
)

// inventoryReference stands for an inventory in a stored result. An inventory comes back in
// answer after answer until it is restored, and the log needs it only once.
type inventoryReference struct {
	Snapshot string `json:"snapshot"`
	StoredIn int64  `json:"stored_in"`
	// Player and With are set for an owner with merged ids, since the stored event may name an old id and its freeze.
	Player player.ID `json:"player,omitzero"`
	With   string    `json:"with,omitzero"`
}

// inventoriesField is where every result that has inventories lists them.
const inventoriesField = "snapshots"

// inventoriesOf returns a result's list of them. Few results have one, and a search is quicker than a parse.
func inventoriesOf(result []byte) gjson.Result {
	if !bytes.Contains(result, []byte(inventoriesField)) {
		return gjson.Result{}
	}
	return gjson.GetBytes(result, inventoriesField)
}

// StoredResult returns the result as the log keeps it, given the state that it was decided on.
// A node of the first format replays a stored result as it is, so there it stays whole.
func (o Outcome) StoredResult(s *realm.State) (jsontext.Value, error) {
	whole, err := s.Rulebook.Known.MarshalAnswer(o.Result)
	if err != nil || max(s.Format, commit.FormatOf(o.Events...)) == commit.FirstFormat {
		return whole, err
	}
	list := inventoriesOf(whole)
	var references []inventoryReference
	for _, inventory := range list.Array() {
		id, owner := inventory.Get("snapshot").Str, player.ID(inventory.Get("player").Str)
		reference := inventoryReference{Snapshot: id, StoredIn: s.Stashes.StoredIn(owner, id)}
		if len(s.MergedInto(owner)) > 0 {
			reference.Player, reference.With = owner, inventory.Get("with").Str
		}
		references = append(references, reference)
	}
	if len(references) == 0 {
		return whole, nil
	}
	return replaced(whole, list, references)
}

// replaced returns a result with another list in the place of one that was found in it.
func replaced[T any](result []byte, old gjson.Result, list []T) (jsontext.Value, error) {
	encoded, err := json.Marshal(list)
	return slices.Concat(result[:old.Index], encoded, result[old.Index+len(old.Raw):]), err
}

// ResultOf returns the result to answer a sender with, from the command's commit.
func (c *Command) ResultOf(
	ctx context.Context, done *commit.Commit, sender string, history History, secrets realm.Secrets,
) (jsontext.Value, error) {
	if c.reveal != nil {
		return json.Marshal(c.reveal(done, sender, history.Facts(), secrets), json.Deterministic(true))
	}
	return withInventories(ctx, done.Result, history)
}

// withInventories puts the inventories in the place of a stored result's references.
func withInventories(ctx context.Context, stored jsontext.Value, history History) (jsontext.Value, error) {
	list := inventoriesOf(stored)
	if !list.Get("0.stored_in").Exists() {
		return stored, nil
	}
	var references []inventoryReference
	if err := json.Unmarshal([]byte(list.Raw), &references); err != nil {
		return nil, err
	}
	inventories := make([]*stash.Inventory, len(references))
	for i, reference := range references {
		c, err := history.Commit(ctx, reference.StoredIn)
		if err != nil {
			return nil, err
		}
		inventory, found := c.Events[0].(*stash.Inventory)
		if !found || inventory.Snapshot != reference.Snapshot {
			return nil, commit.Damaged(c.Position, "it does not store %s, as a later answer says", reference.Snapshot)
		}
		inventories[i] = new(*inventory)
		inventories[i].Player = cmp.Or(reference.Player, inventory.Player)
		inventories[i].With = cmp.Or(reference.With, inventory.With)
	}
	return replaced(stored, list, inventories)
}
