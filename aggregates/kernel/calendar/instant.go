// Package calendar owns the ledger's notion of time: instants, durations and
// the calendar periods that limits and seasons are counted in. It never reads
// a clock or the host's time zone.
package calendar

import (
	"fmt"
	"time"
)

// Instant is a moment, in milliseconds since 1970 UTC. Milliseconds survive a
// round trip through every client language, JavaScript included.
type Instant int64

// The range of instants that are accepted from outside. It leaves room to add
// any duration of a rule set and still write a four-digit year.
const (
	firstYear = 1970
	lastYear  = 9000
)

// Last is the end of the year 9999, later than any commit or deadline.
const Last Instant = 253_402_300_799_999

// At returns the instant that holds t.
func At(t time.Time) Instant { return Instant(t.UnixMilli()) }

// ParseInstant reads an RFC 3339 time. Digits below a millisecond are dropped.
func ParseInstant(text string) (Instant, error) {
	t, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return 0, fmt.Errorf("%.64q is not an RFC 3339 time such as 2027-01-31T18:00:00Z or 2027-01-31T13:00:00-05:00", text)
	}
	if year := t.UTC().Year(); year < firstYear || year > lastYear {
		return 0, fmt.Errorf("%q is outside the years %d to %d", text, firstYear, lastYear)
	}
	return At(t), nil
}

// Time returns the instant in UTC.
func (i Instant) Time() time.Time { return time.UnixMilli(int64(i)).UTC() }

// Add returns the instant d later.
func (i Instant) Add(d Duration) Instant { return i + Instant(time.Duration(d).Milliseconds()) }

func (i Instant) String() string { return i.Time().Format(time.RFC3339Nano) }

// Append writes RFC 3339 in UTC.
func (i Instant) Append(to []byte) []byte { return i.Time().AppendFormat(to, time.RFC3339Nano) }

// MarshalText writes what Append does.
func (i Instant) MarshalText() ([]byte, error) { return i.Append(make([]byte, 0, 24)), nil }

// UnmarshalText reads RFC 3339 with any offset. It accepts any year, since a
// stored deadline may lie beyond the range of ParseInstant.
func (i *Instant) UnmarshalText(text []byte) error {
	t, err := time.Parse(time.RFC3339, string(text))
	if err != nil {
		_, err = ParseInstant(string(text))
		return err
	}
	*i = At(t)
	return nil
}
