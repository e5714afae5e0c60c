package rules

import (
	"encoding/base64"
	"sync"

	"starledger/aggregates/ruleset"
)

// maxCached bounds the rule sets that are kept unpacked.
const maxCached = 8

// cache keeps unpacked rule sets by digest, which stays right across rebuilds.
type cache struct {
	sets sync.Map
	// unpacking guards count, and lets those who miss a rule set together unpack it once.
	unpacking sync.Mutex
	count     int
}

// get returns nil for a rule set that is not in memory.
func (c *cache) get(digest string) *ruleset.RuleSet {
	found, _ := c.sets.Load(digest)
	set, _ := found.(*ruleset.RuleSet)
	return set
}

// decode is unpack for a rule set as the views store it.
func (c *cache) decode(digest, stored string) (*ruleset.RuleSet, error) {
	packed, err := base64.StdEncoding.DecodeString(stored)
	if err != nil {
		return nil, err
	}
	return c.unpack(digest, packed)
}

func (c *cache) unpack(digest string, packed []byte) (*ruleset.RuleSet, error) {
	c.unpacking.Lock()
	defer c.unpacking.Unlock()
	if set := c.get(digest); set != nil {
		return set, nil
	}
	set, err := ruleset.Unpack(packed)
	if err != nil {
		return nil, err
	}
	if c.count%maxCached == 0 {
		c.sets.Clear()
	}
	c.sets.Store(digest, set)
	c.count++
	return set, nil
}
