package commit

import "fmt"

// Code names a refusal. Codes are stable: programs branch on them.
type Code string

// FeatureOff refuses a command whose section the rule set leaves out.
const FeatureOff Code = "feature_off"

// Off refuses a command that needs a section of the rule set.
func Off(section string) error { return Refuse(FeatureOff, "the rule set has no %s section", section) }

// Refusal is the rules saying no. Decisions return it as their error, and it is
// recorded as the only event of its commit.
type Refusal struct {
	Code   Code   `json:"code" doc:"The refusal's stable code, such as insufficient_stars."`
	Detail string `json:"detail" doc:"The cause, for people."`
	// Players and Server are those that the refused command named.
	Players []string `json:"players,omitempty" doc:"The ids of the players whom the command named."`
	Server  string   `json:"server,omitzero" doc:"The game server that the command named, if any."`
	// Job and Step are set if the command was a job's next step, which it has then taken.
	Job  string `json:"job,omitzero" doc:"The job of which the command was a step, if any. The job goes on."`
	Step int64  `json:"step,omitzero" doc:"The number of that step."`

	MergedInto string `json:"merged_into,omitzero" doc:"For player_merged, the id that the player has now."`
}

// Refuse returns a *Refusal.
func Refuse(code Code, format string, args ...any) error {
	return &Refusal{Code: code, Detail: fmt.Sprintf(format, args...)}
}

// EventType implements Event.
func (*Refusal) EventType() string { return "CommandRefused.v1" }

// Format implements Later.
func (r *Refusal) Format() int {
	return SecondFormatIf(r.Job != "" || r.Step != 0 || r.MergedInto != "")
}

func (r *Refusal) Error() string { return string(r.Code) + ": " + r.Detail }
