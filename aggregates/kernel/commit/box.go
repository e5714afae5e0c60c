package commit

// Box is personal data that was taken out of a commit and encrypted. It is part of
// the header, so the hash covers it, and stays the same when its keys are destroyed.
type Box struct {
	// Keys has a key of each player whom the data is about. It opens only with all of them.
	Keys []BoxKey `json:"keys"`
	Data []byte   `json:"data"`
}

// BoxKey names a key of a box.
type BoxKey struct {
	KeyName
	// New is true in the first commit that needs the key.
	New bool `json:"new,omitzero"`
}

// KeyName identifies a personal key.
type KeyName struct {
	Player string `json:"player" doc:"The id of the player whose data the key opens."`
	// ID starts with the position of the key's first commit, so ids sort by age.
	ID string `json:"id" doc:"Tells the key from the player's others."`
}

// KeyBytes is the length of a personal key's secret.
const KeyBytes = 32

// PersonalKey opens the boxes about one player. It is random, and is kept beside the log, where it can be destroyed.
type PersonalKey struct {
	KeyName
	Secret []byte `json:"secret" doc:"The key itself, in base64."`
}

// NewKeys returns the names of the keys that the commit is the first to need.
func (h *Header) NewKeys() (names []KeyName) {
	for _, box := range h.Sealed {
		for _, key := range box.Keys {
			if key.New {
				names = append(names, key.KeyName)
			}
		}
	}
	return names
}

// KeysOf returns the new keys of some records.
func KeysOf(records []Record) (keys []PersonalKey) {
	for _, record := range records {
		keys = append(keys, record.Keys...)
	}
	return keys
}
