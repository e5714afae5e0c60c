package rulefiles

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ruleset"
	"starledger/commands/rulefiles/internal/yamltree"
	"starledger/commands/textfile/spelling"
)

var (
	idPattern = regexp.MustCompile(fmt.Sprintf(`^[A-Za-z0-9][A-Za-z0-9_.:-]{0,%d}$`, ruleset.MaxIDLength-1))
	// Three zeros after a point are left out, since 1.000 may mean a thousand.
	wholeNumber   = regexp.MustCompile(`^([+-]?\d[\d_]*)(?:\.00?)?$`)
	withDays      = regexp.MustCompile(`^(\d{1,5})d(.*)$`)
	compactOffset = regexp.MustCompile(`([+-]\d\d)(\d\d)$`)
	// localTime matches a date, or a date and a time without an offset.
	localTime = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d)(:\d\d)?)?$`)
)

// scalar parses a setting. It returns fallback for one that is left out and
// faulty for one that is reported.
func scalar[T any](v value, wanted string, fallback, faulty T, parse func(string) (T, error)) T {
	if !v.given() {
		return fallback
	}
	if !v.is(yamltree.Scalar, wanted) {
		return faulty
	}
	parsed, err := parse(strings.TrimSpace(v.node.Text))
	if err != nil {
		v.fault("%v", err)
		return faulty
	}
	return parsed
}

func (v value) amount(least, most, fallback int64) int64 {
	return scalar(v, "a whole number", fallback, unknown, func(text string) (int64, error) {
		parts := wholeNumber.FindStringSubmatch(text)
		if parts == nil {
			return 0, fmt.Errorf("%s is not a whole number in plain digits", spelling.Quote(text))
		}
		n, err := strconv.ParseInt(strings.ReplaceAll(parts[1], "_", ""), 10, 64)
		if err != nil || n < least || n > most {
			return 0, fmt.Errorf("%.64s is outside %d to %d", text, least, most)
		}
		return n, nil
	})
}

func (v value) count(least, most, fallback int) int {
	return int(v.amount(int64(least), int64(most), int64(fallback)))
}

// dailyCap returns nil for a cap that is left out, since zero allows nothing.
func (v value) dailyCap() *int {
	if !v.given() {
		return nil
	}
	return new(v.count(0, ruleset.MaxAmount, 0))
}

func (v value) boolean(fallback bool) bool {
	return scalar(v, "true or false", fallback, false, parseBool)
}

func parseBool(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	default:
		return false, fmt.Errorf("expected true or false, found %s", spelling.Quote(text))
	}
}

func choice[S ~string](v value, fallback S, options ...S) S {
	return scalar(v, spelling.List(options, "or"), fallback, "", func(text string) (S, error) {
		return parseChoice(text, options)
	})
}

// choices reads a list of some of the options. It is sorted, and has each once.
func choices[S ~string](v value, options ...S) (chosen []S) {
	for _, item := range v.list(ruleset.MaxEntries) {
		chosen = append(chosen, choice(item, "", options...))
	}
	slices.Sort(chosen)
	return slices.Compact(chosen)
}

func parseChoice[S ~string](text string, options []S) (S, error) {
	folded := spelling.Fold(text)
	for _, option := range options {
		if folded == spelling.Fold(string(option)) {
			return option, nil
		}
	}
	return "", fmt.Errorf("%s is not known; %s", spelling.Quote(text), spelling.Hint(text, options))
}

func (v value) id() string {
	return scalar(v, "an id", "", "", func(text string) (string, error) {
		if !idPattern.MatchString(text) {
			return "", fmt.Errorf("%s is not an id: up to %d letters, digits and _ . : -, starting with a letter or digit",
				spelling.Quote(text), ruleset.MaxIDLength)
		}
		return text, nil
	})
}

func (v value) text(most int) string {
	return scalar(v, "text", "", "", func(text string) (string, error) { return text, checkText(text, most) })
}

func checkText(text string, most int) error {
	switch {
	case text == "":
		return errors.New("the text is empty")
	case utf8.RuneCountInString(text) > most:
		return fmt.Errorf("%s is longer than %d characters", spelling.Quote(text), most)
	case strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) }):
		return fmt.Errorf("%s holds a line break or another control character", spelling.Quote(text))
	default:
		return nil
	}
}

func (v value) zone(fallback calendar.Zone) calendar.Zone {
	return scalar(v, "a time zone", fallback, fallback, calendar.ParseZone)
}

func (v value) duration(least, fallback time.Duration) calendar.Duration {
	return scalar(v, "a duration", calendar.Duration(fallback), unknown, func(text string) (calendar.Duration, error) {
		d, err := parseDuration(text)
		if err == nil && d < calendar.Duration(least) {
			err = fmt.Errorf("%s is shorter than %s", d, calendar.Duration(least))
		}
		return d, err
	})
}

// parseDuration also reads days, of 24 hours each.
func parseDuration(text string) (calendar.Duration, error) {
	if parts := withDays.FindStringSubmatch(text); parts != nil {
		if days, err := strconv.Atoi(parts[1]); err == nil {
			text = fmt.Sprintf("%dh%s", days*24, parts[2])
		}
	}
	return calendar.ParseDuration(text)
}

// instant refuses a time without an offset: around a change of daylight saving
// it can mean two moments or none, and a bare date may or may not include its day.
func (v value) instant(fallback calendar.Instant) calendar.Instant {
	return scalar(v, "a time", fallback, unknown, func(text string) (calendar.Instant, error) {
		// YAML's own timestamps may have a space for the T, and one before the offset.
		standard := strings.ToUpper(text)
		if date, clock, spaced := strings.Cut(standard, " "); spaced && len(date) == len(time.DateOnly) {
			standard = date + "T" + strings.ReplaceAll(clock, " ", "")
		}
		if parts := localTime.FindStringSubmatch(standard); parts != nil {
			clock := parts[2] + parts[3]
			clock += "00:00:00"[len(clock):]
			return 0, fmt.Errorf("%[1]s has no offset from UTC; write %[2]sT%[3]sZ for UTC, or an offset as in %[2]sT%[3]s-05:00",
				spelling.Quote(text), parts[1], clock)
		}
		return calendar.ParseInstant(compactOffset.ReplaceAllString(standard, "$1:$2"))
	})
}

// period reads two times, of which the second must be the later.
func period(from, until value, widest calendar.Period) calendar.Period {
	p := calendar.Period{From: from.instant(widest.From), Until: until.instant(widest.Until)}
	if p.From != unknown && p.Until != unknown && p.Until <= p.From {
		until.fault("%s is not after from, which is %s", p.Until, p.From)
	}
	return p
}
