package access

import (
	"cmp"
	"slices"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/presence"
	"starledger/aggregates/ruleset"
)

// Scope holds a key to less than its role. The zero Scope holds it to nothing.
type Scope struct {
	Permissions []Permission     `json:"permissions,omitzero" maxItems:"200" doc:"All that the key may do: names of commands, and read, inspect, play, create-token or rebuild. Absent, it has those of its role."`
	ExpiresAt   calendar.Instant `json:"expires_at,omitzero" doc:"When the key ends by itself. Absent if it does not."`
	DailyCap    ruleset.Amounts  `json:"daily_cap,omitzero" doc:"The most that the key and those that it makes can move in a day, by currency, and under cards for copies. What it leaves out cannot be moved."`
	Server      presence.Server  `json:"server,omitzero" doc:"The only game server that a server key may name. Absent, it may name any."`
}

// held returns the key's permissions, or nil for an admin who has them all.
func (k *KeyCreated) held() []Permission {
	if k.Permissions != nil {
		return k.Permissions
	}
	return k.Role.Permissions()
}

// Meets reports whether the key has one of the permissions that are needed.
func (k *KeyCreated) Meets(need Need) bool {
	return k.Role == Admin && k.Permissions == nil || need.metBy(k.held())
}

// SendsCommands reports whether the key has the permission for any command.
func (k *KeyCreated) SendsCommands() bool {
	return k.Meets(Need{Play}) || slices.ContainsFunc(k.held(), func(p Permission) bool { return !slices.Contains(Others, p) })
}

// ExpiredAt reports whether the key's time is over, whether or not the log says so yet.
func (k *KeyCreated) ExpiredAt(now calendar.Instant) bool {
	return k.ExpiresAt != 0 && now >= k.ExpiresAt
}

// MayName denies a game server that is not the key's own.
func (k *KeyCreated) MayName(servers ...presence.Server) error {
	for _, server := range servers {
		if k.Server != "" && server != k.Server {
			return deny(Forbidden, "this key is for the game server %q, and the request names %q", k.Server, server)
		}
	}
	return nil
}

// covers denies a new key that would have more than this one.
func (k *KeyCreated) covers(made *KeyCreated, needOf func(Permission) Need) error {
	return cmp.Or(k.coversPermissions(made, needOf), k.coversTime(made), k.coversCap(made))
}

func (k *KeyCreated) coversPermissions(made *KeyCreated, needOf func(Permission) Need) error {
	if made.held() == nil && k.held() != nil {
		return deny(Forbidden, "this key has only some permissions, so it cannot make a key with all; list them in permissions")
	}
	for _, permission := range made.held() {
		if !k.Meets(needOf(permission)) {
			return deny(Forbidden, "this key lacks the permission %s, so it cannot make a key that has it", permission)
		}
	}
	return nil
}

func (k *KeyCreated) coversTime(made *KeyCreated) error {
	if k.ExpiresAt != 0 && (made.ExpiresAt == 0 || made.ExpiresAt > k.ExpiresAt) {
		return deny(Forbidden, "this key expires at %s, so a key that it makes needs an expires_at that is no later", k.ExpiresAt)
	}
	return nil
}

func (k *KeyCreated) coversCap(made *KeyCreated) error {
	if k.DailyCap == nil {
		return nil
	}
	if made.DailyCap == nil {
		return deny(Forbidden, "this key has a daily cap, so a key that it makes needs a daily_cap too")
	}
	for asset, most := range made.DailyCap.All() {
		if most > k.DailyCap[asset] {
			return deny(Forbidden, "this key may move %d %s a day, so it cannot make a key with a daily_cap of %d",
				k.DailyCap[asset], asset, most)
		}
	}
	return nil
}
