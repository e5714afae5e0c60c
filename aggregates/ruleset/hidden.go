package ruleset

import (
	"slices"
	"strings"
)

// Setting names a setting that would help a cheat, and that a rule set can therefore hide.
type Setting string

// The settings that can be hidden.
const (
	SameIPStreak Setting = "same_ip_streak"
	QuitCommands Setting = "quit_commands"
)

// Hiding returns the rule set with some settings emptied, and named in Hidden.
func (r *RuleSet) Hiding(settings []Setting) *RuleSet {
	shown := *r
	shown.Hidden = settings
	if slices.Contains(settings, SameIPStreak) {
		shown.Ladders = slices.Clone(r.Ladders)
		for i := range shown.Ladders {
			shown.Ladders[i].SameIPStreak = 0
		}
	}
	if slices.Contains(settings, QuitCommands) && r.Freeze != nil {
		shown.Freeze = new(*r.Freeze)
		shown.Freeze.QuitCommands = nil
	}
	return &shown
}

// Hiding returns the change without its values, if it is of one of some settings, or
// adds or removes a section that has one.
func (c Change) Hiding(settings []Setting) Change {
	for _, setting := range settings {
		for _, value := range []*string{&c.Before, &c.After} {
			if strings.HasSuffix(c.Path, "."+string(setting)) || strings.Contains(*value, string(setting)+": ") {
				*value = hidden
			}
		}
	}
	return c
}
