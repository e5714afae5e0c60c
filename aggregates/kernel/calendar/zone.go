package calendar

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"sync"
	"time"
)

// Zone is the IANA name of a time zone, such as America/Lima. Every node knows
// the same names, whatever zone files its host has.
type Zone string

// UTC is the zone of a rule set that names none.
const UTC Zone = "UTC"

// ParseZone checks that name is a zone of the IANA database, spelled exactly so.
func ParseZone(name string) (Zone, error) {
	switch meant := Zone(name).meaning(); {
	case name == "" || name == "Local" || path.Base(name) == "localtime":
		return "", fmt.Errorf("%.64q would mean the host's time zone; name one such as America/Lima or UTC", name)
	case meant == "":
		return "", fmt.Errorf("%.64q is not a known time zone; use an IANA name such as America/Lima or UTC", name)
	case meant != name:
		return "", fmt.Errorf("%.64q is not an IANA name; did you mean %s?", name, meant)
	}
	return Zone(name), nil
}

// hostZones are names that hosts have had beside today's IANA names, in lower case.
var hostZones = map[string]string{
	"posixrules":               "america/new_york",
	"us/pacific-new":           "america/los_angeles",
	"canada/east-saskatchewan": "america/regina",
	// This was the host's own zone, which no log records. Most servers run on UTC.
	"localtime": "utc",
}

// meaning returns the IANA name that a name stands for, or nothing. The first
// release took any path to one of the host's zone files, such as America//Lima or
// posix/america/lima, and stored rule sets still hold those.
func (z Zone) meaning() string {
	name := path.Clean(strings.ToLower(strings.ReplaceAll(string(z), `\`, "/")))
	for name != "" {
		if zone := zoneNames()[cmp.Or(hostZones[name], name)]; zone != "" {
			return zone
		}
		_, name, _ = strings.Cut(name, "/")
	}
	return ""
}

// Standard returns the IANA name of a stored zone, which is the only one that other programs know.
func (z Zone) Standard() Zone { return cmp.Or(Zone(z.meaning()), z) }

// locations caches Location. It is bounded by the names in published rule sets.
var locations sync.Map

// Location returns the zone's rules, also for a name that only a stored rule set
// can have. The zero Zone is UTC.
func (z Zone) Location() (*time.Location, error) {
	if cached, ok := locations.Load(z); ok {
		return cached.(*time.Location), nil
	}
	meant := cmp.Or(z, UTC).meaning()
	if meant == "" {
		return nil, fmt.Errorf("this build does not know the time zone %.64q; upgrade starledger", z)
	}
	location, err := time.LoadLocation(meant)
	if err != nil {
		return nil, fmt.Errorf("read the time zone %s: %w", meant, err)
	}
	locations.Store(z, location)
	return location, nil
}

// local returns the instant on the zone's wall clock. Zones come from rule sets
// that were checked or unpacked, so an unknown one is a broken invariant.
func (z Zone) local(i Instant) time.Time {
	location, err := z.Location()
	if err != nil {
		panic(err)
	}
	return i.Time().In(location)
}

// offset returns how many seconds the zone is ahead of UTC at an instant.
func (z Zone) offset(i Instant) int {
	_, offset := z.local(i).Zone()
	return offset
}
