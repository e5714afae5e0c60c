package freeze

import "starledger/aggregates/player"

// Voice is what decides whom a player hears, and who hears them.
type Voice struct {
	Player player.ID
	// Staff is true for a player with the freeze permission.
	Staff  bool
	Frozen bool
	// FrozenBy is empty unless a staff member holds the player.
	FrozenBy player.ID
	// Holding is true if the player holds someone frozen.
	Holding bool
}

// Hears reports whether a listener gets what a speaker says, outside the global chat.
func Hears(listener, speaker Voice) bool {
	switch {
	case listener.Player == speaker.Player:
		return true
	case listener.Frozen && !speaker.Staff, speaker.Frozen && !listener.Staff:
		return false
	case listener.Holding && listener.Staff && !listener.Frozen:
		return speaker.FrozenBy == listener.Player
	}
	return true
}
