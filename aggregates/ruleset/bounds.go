package ruleset

// The size limits of a rule set.
const (
	// MaxUploadBytes is the most that rules.yaml and its tables may hold together.
	MaxUploadBytes = 8 << 20
	// MaxPackedBytes is the most that Pack may return. As base64, that still fits
	// in one commit.
	MaxPackedBytes = 600 << 10
	// MaxFaults is how many faults are listed. One more entry counts the rest.
	MaxFaults = 100

	maxRulesFileBytes = 256 << 10
	// maxJSONBytes bounds what Unpack inflates. It can never be lowered, since
	// stored rule sets must keep opening.
	maxJSONBytes    = 32 << 20
	maxDisplayBytes = 16 << 10
)

// The limits of a rule set's values.
const (
	// maxAmount bounds ids, stars, weights and counts.
	maxAmount = 1_000_000_000
	// maxTotalWeight times maxDivisor is below 2^53, so that a draw's weights are
	// exact in every client language.
	maxTotalWeight = 1_000_000_000_000
	maxDivisor     = 1_000
	// maxCardsAtOnce bounds a deck, a pack and a prize, each dealt in one commit.
	maxCardsAtOnce = 1_000
	// maxEntries bounds the lists of rules.yaml that have no bound of their own.
	maxEntries       = 1_000
	maxStarterGroups = 100
	maxStyles        = 100
	maxRounds        = 99

	maxIDLength      = 64
	maxNameLength    = 200
	maxCommandLength = 500
	maxPathLength    = 255
)
