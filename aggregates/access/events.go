package access

import (
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ruleset"
)

// KeyCreated puts a key in force.
type KeyCreated struct {
	ID        string      `json:"id" doc:"Names the key as a commit's sender. It is no secret."`
	Name      string      `json:"name" doc:"Who or what the key is for."`
	Role      Role        `json:"role" doc:"server, admin, auditor, support, moderator or designer."`
	Hash      commit.Hash `json:"hash" doc:"SHA-256 of the key's text."`
	MasterKey string      `json:"master_key" doc:"The id of the master key that the key derives from."`
	Scope
}

// KeyRevoked ends a key for good.
type KeyRevoked struct {
	ID      string `json:"id" doc:"The id of the key."`
	With    string `json:"with,omitzero" doc:"The key that was revoked with its descendants, if this is one of them."`
	Expired bool   `json:"expired,omitzero" doc:"True if the key reached its expires_at."`
}

// CapUsed counts what its commit moved against the daily cap of the sender, or of a key above it.
type CapUsed struct {
	ID    string           `json:"id" doc:"The id of the key whose cap it is."`
	Used  ruleset.Amounts  `json:"used" doc:"The day's total so far, by currency, and under cards for copies."`
	Until calendar.Instant `json:"until" doc:"When the day ends, and the count starts again."`
}

// EventType implements commit.Event.
func (*KeyCreated) EventType() string { return "KeyCreated.v1" }

// EventType implements commit.Event.
func (*KeyRevoked) EventType() string { return "KeyRevoked.v1" }

// EventType implements commit.Event.
func (*CapUsed) EventType() string { return "KeyCapUsed.v1" }

// Format implements commit.Later.
func (e *KeyCreated) Format() int {
	newRole := e.Role == Support || e.Role == Moderator || e.Role == Designer
	return commit.SecondFormatIf(newRole || e.Permissions != nil || e.ExpiresAt != 0 || e.DailyCap != nil || e.Server != "")
}

// Format implements commit.Later.
func (e *KeyRevoked) Format() int { return commit.SecondFormatIf(e.With != "" || e.Expired) }

// Format implements commit.Later.
func (*CapUsed) Format() int { return commit.SecondFormat }
