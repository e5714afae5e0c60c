package features

import (
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"starledger/aggregates/access"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/realm"
	"starledger/projections/audit/replay"
)

// keys replays the API keys, and checks the sender of each command against them.
type keys struct {
	*replay.Engine
	inForce map[string]*apiKey
}

// apiKey outlives its revocation for as long as a key in force descends from it.
type apiKey struct {
	*access.KeyCreated
	// maker is nil for a key that the root key made.
	maker *apiKey
	used  access.CapUsed
}

func newKeys(e *replay.Engine) *keys { return &keys{Engine: e, inForce: map[string]*apiKey{}} }

func (f *keys) Handlers() []replay.Handler {
	return []replay.Handler{
		replay.Command("create-key", replay.ByAdmin, f.create),
		replay.Command("revoke-key", replay.ByAdmin, f.revoke),
		replay.Expiry(f.expire),
		replay.Guard(f.authorise),
	}
}

// permissionsOf returns nil for a key that has them all.
func permissionsOf(key *access.KeyCreated) []access.Permission {
	if key.Permissions == nil {
		return key.Role.Permissions()
	}
	return key.Permissions
}

func (f *keys) allows(held []access.Permission, wanted access.Permission) bool {
	return held == nil || slices.Contains(held, wanted) ||
		wanted == access.Read && slices.Contains(held, access.Inspect) ||
		f.SenderOf(string(wanted)) == replay.ByServer && slices.Contains(held, access.Play)
}

func (f *keys) authorise(by replay.Sender) {
	key := f.inForce[f.Sender]
	switch {
	case f.Sender == commit.SenderRoot:
		return
	case key == nil:
		replay.Fail("%s was sent by %.64q, which is not a key in force", f.Command, f.Sender)
	case key.ExpiresAt != 0 && f.At >= key.ExpiresAt:
		replay.Fail("%s was sent by %.64q, which expired at %s", f.Command, f.Sender, key.ExpiresAt)
	case key.Permissions != nil && !f.allows(key.Permissions, access.Permission(f.Command)):
		replay.Fail("%s was sent by %.64q, whose permissions do not allow it", f.Command, f.Sender)
	case !f.allows(permissionsOf(key.KeyCreated), access.Permission(f.Command)):
		replay.Fail("%s was sent by %.64q, whose role %s does not allow it", f.Command, f.Sender, key.Role)
	}
	if key.Server != "" && slices.Contains(recordTheirServer, f.Command) {
		if named := realm.ServersOf(f.Untaken()); len(named) > 0 && !slices.Contains(named, key.Server) {
			replay.Fail("%s names the server %q, and %.64q is the key of %q", f.Command, named[0], f.Sender, key.Server)
		}
	}
	if key.DailyCap != nil {
		f.charge(key, by)
	}
}

// recordTheirServer are the commands whose events have the server that the request named. In the
// events of any other, it cannot be told from the server that a player happened to be on.
var recordTheirServer = []string{
	"player-joined", "player-left", "server-started", "server-stopped", "freeze", "unfreeze", "toggle-freeze",
	"store-snapshot", "start-duel",
}

func (f *keys) create() {
	e := replay.Take[*access.KeyCreated](f.Commit)
	switch {
	case !slices.Contains(access.Roles, e.Role) || e.ID == commit.SenderRoot || e.ID == commit.SenderLedger:
		replay.Fail("there can be no key %.64q with the role %.64q", e.ID, e.Role)
	case e.Server != "" && e.Role != access.Server:
		replay.Fail("a key with the role %s cannot have a server", e.Role)
	case e.ExpiresAt != 0 && e.ExpiresAt <= f.At:
		replay.Fail("the key would have expired at %s, before it was made", e.ExpiresAt)
	case e.DailyCap == nil && (e.Role == access.Support || e.Role == access.Moderator):
		replay.Fail("a key with the role %s needs a daily cap", e.Role)
	}
	for _, permission := range e.Permissions {
		if !f.allows(e.Role.Permissions(), permission) && !slices.Contains(e.Role.Extras(), permission) {
			replay.Fail("the role %s does not have the permission %.64q", e.Role, permission)
		}
	}
	maker := f.inForce[f.Sender]
	if maker != nil {
		f.noMoreThan(maker.KeyCreated, e)
	}
	f.UsesID(e.ID)
	f.inForce[e.ID] = &apiKey{KeyCreated: e, maker: maker}
}

func (f *keys) noMoreThan(maker, made *access.KeyCreated) {
	held, given := permissionsOf(maker), permissionsOf(made)
	switch {
	case held != nil && given == nil, slices.ContainsFunc(given, func(p access.Permission) bool { return !f.allows(held, p) }):
		replay.Fail("the new key has a permission that its maker lacks")
	case maker.ExpiresAt != 0 && (made.ExpiresAt == 0 || made.ExpiresAt > maker.ExpiresAt):
		replay.Fail("the new key outlives its maker, which expires at %s", maker.ExpiresAt)
	case maker.DailyCap == nil:
		return
	case made.DailyCap == nil:
		replay.Fail("the new key has no daily cap, and its maker has one")
	}
	for asset, most := range made.DailyCap.All() {
		if most > maker.DailyCap[asset] {
			replay.Fail("the new key has a higher daily cap of %.64s than its maker", asset)
		}
	}
}

func (f *keys) revoke() {
	first := replay.Peek[*access.KeyRevoked](f.Commit)
	id := first.With
	if id == "" {
		id = first.ID
	}
	withDescendants := first.With != "" || gjson.GetBytes(f.Result, "descendants").Exists()
	if f.inForce[id] == nil && first.With == "" {
		replay.Fail("it revokes %.64q, which is not a key in force", id)
	}
	if f.inForce[id] != nil {
		replay.Emit(f.Commit, &access.KeyRevoked{ID: id})
		delete(f.inForce, id)
	}
	if !withDescendants {
		return
	}
	for _, other := range slices.Sorted(maps.Keys(f.inForce)) {
		if f.inForce[other].descendsFrom(id) {
			replay.Emit(f.Commit, &access.KeyRevoked{ID: other, With: id})
			delete(f.inForce, other)
		}
	}
}

func (k *apiKey) descendsFrom(id string) bool {
	for maker := k.maker; maker != nil; maker = maker.maker {
		if maker.ID == id {
			return true
		}
	}
	return false
}

func (f *keys) expire(e *access.KeyRevoked) {
	if key := f.inForce[e.ID]; key == nil || key.ExpiresAt == 0 || f.At < key.ExpiresAt {
		replay.Fail("%.64q is not a key whose time is over", e.ID)
	}
	replay.Emit(f.Commit, &access.KeyRevoked{ID: e.ID, Expired: true})
	delete(f.inForce, e.ID)
}
