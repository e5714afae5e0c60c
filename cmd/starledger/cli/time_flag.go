package cli

import (
	"errors"
	"time"
)

// timeFlag is a flag for an instant, which shows an example when it is mistyped.
type timeFlag struct{ into *time.Time }

func (timeFlag) Type() string { return "time" }

func (f timeFlag) String() string {
	if f.into == nil || f.into.IsZero() {
		return ""
	}
	return f.into.Format(time.RFC3339)
}

func (f timeFlag) Set(text string) error {
	if f.into.UnmarshalText([]byte(text)) != nil {
		return errors.New("give a date, a time and a zone, as in 2027-01-31T18:00:00Z or 2027-01-31T19:00:00+01:00")
	}
	return nil
}
