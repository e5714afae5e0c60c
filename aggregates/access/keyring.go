package access

import (
	"cmp"
	"maps"
	"slices"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/table"
)

// The refusals about keys.
const (
	UnknownKey   commit.Code = "unknown_key"
	TooManyKeys  commit.Code = "too_many_keys"
	ExpiryPassed commit.Code = "expiry_passed"
)

const (
	// MaxKeys is how many keys of a realm can be in force at once.
	MaxKeys = 1000
	// maxCapped is how many caps one command can count against. Each takes an event.
	maxCapped = 10

	keyExpiry feature.Kind = "key"
)

// Keyring is the feature.
type Keyring struct {
	world *feature.World
	// inForce is among the realm's facts, since every request is checked against it.
	inForce *Keys
	// makers has each key that has made another. It keeps one that has ended, whose cap
	// still holds for its descendants, and which they can still be revoked by.
	makers table.Table[string, Key]
	used   table.Table[string, CapUsed]
}

// Declare registers the feature.
func (r *Keyring) Declare(world *feature.World, inForce *Keys) feature.Declaration {
	r.world, r.inForce = world, inForce
	return feature.Declaration{
		Events: []feature.Event{
			{Topic: "keys", Fold: feature.On(r.foldCreated)},
			{Topic: "keys", Fold: feature.On(r.foldRevoked)},
			{Topic: "keys", Fold: feature.On(func(e *CapUsed) { r.used.Set(e.ID, *e) })},
		},
		Tables: []table.Saver{&r.makers, &r.used},
		Ends: feature.Ends{keyExpiry: func(_ feature.Moment, d feature.Deadline) []commit.Event {
			return []commit.Event{&KeyRevoked{ID: d.ID, Expired: true}}
		}},
	}
}

func (r *Keyring) foldCreated(e *KeyCreated) {
	next := Keys{e.ID: {KeyCreated: *e, Maker: r.world.Sender}}
	maps.Copy(next, *r.inForce)
	if maker := next[r.world.Sender]; maker != nil {
		r.makers.Set(maker.ID, *maker)
	}
	if e.ExpiresAt != 0 {
		r.world.Urgent.Set(keyExpiry, e.ID, e.ExpiresAt, feature.NoRules)
	}
	*r.inForce = next
}

func (r *Keyring) foldRevoked(e *KeyRevoked) {
	next := maps.Clone(*r.inForce)
	delete(next, e.ID)
	*r.inForce = next
	r.world.Urgent.Remove(keyExpiry, e.ID)
	if _, isMaker := r.makers.Get(e.ID); !isMaker {
		r.used.Delete(e.ID)
	}
}

// line returns a key in force, then the key that made it, and so on up to the root key, which is left out.
func (r *Keyring) line(id string) []Key {
	first := (*r.inForce)[id]
	if first == nil {
		return nil
	}
	var line []Key
	for key, found := *first, true; found; key, found = r.makers.Get(key.Maker) {
		line = append(line, key)
	}
	return line
}

// Order is a key that is asked for.
type Order struct {
	Name string
	Role Role
	Scope
	// NeedOf knows which permissions are those of play commands.
	NeedOf func(Permission) Need
}

// Create decides to put a key in force.
func (r *Keyring) Create(m feature.Moment, order Order, token Token) (*KeyCreated, error) {
	made := &KeyCreated{
		ID: token.ID, Name: order.Name, Role: order.Role, Hash: token.hash(), MasterKey: m.Secrets.Current(), Scope: order.Scope,
	}
	if made.DailyCap == nil && made.Role.alwaysCapped() {
		made.DailyCap = defaultCap(r.world.Rules())
	}
	maker := cmp.Or((*r.inForce)[m.Sender], Root)
	if made.Permissions == nil && maker.Permissions != nil {
		// A later release may give the role something that the maker lacks.
		made.Permissions = made.Role.Permissions()
	}
	if err := maker.covers(made, order.NeedOf); err != nil {
		return nil, err
	}
	switch {
	case len(*r.inForce) >= MaxKeys:
		return nil, commit.Refuse(TooManyKeys, "the realm has %d keys in force, which is the most; revoke one first", MaxKeys)
	case len(r.capsOn(m.Sender)) >= maxCapped:
		return nil, commit.Refuse(TooManyKeys, "a key counts against at most %d daily caps; make it with a key further up", maxCapped)
	case made.ExpiredAt(m.Now):
		return nil, commit.Refuse(ExpiryPassed, "expires_at is %s, and it is now %s", made.ExpiresAt, m.Now)
	}
	return made, checkCap(r.world.Rules(), made.DailyCap)
}

// Revoke decides to end a key.
func (r *Keyring) Revoke(id string) (*KeyRevoked, error) {
	if (*r.inForce)[id] == nil {
		return nil, commit.Refuse(UnknownKey, "no key in force has the id %q", id)
	}
	return &KeyRevoked{ID: id}, nil
}

// RevokeWithDescendants decides to end a key, those that it made, those that they made and
// so on, in order of id. The key itself may have ended already.
func (r *Keyring) RevokeWithDescendants(id string) ([]*KeyRevoked, error) {
	var revoked []*KeyRevoked
	if (*r.inForce)[id] != nil {
		revoked = append(revoked, &KeyRevoked{ID: id})
	}
	for _, other := range slices.Sorted(maps.Keys(*r.inForce)) {
		if slices.ContainsFunc(r.line(other)[1:], func(maker Key) bool { return maker.ID == id }) {
			revoked = append(revoked, &KeyRevoked{ID: other, With: id})
		}
	}
	if revoked == nil {
		return nil, commit.Refuse(UnknownKey, "no key in force has the id %q, or descends from it", id)
	}
	return revoked, nil
}
