package rulefiles

import (
	"slices"
	"strconv"
	"time"

	"starledger/aggregates/ruleset"
	"starledger/commands/textfile/spelling"
)

func (l *loader) readMatches(v value) *ruleset.Matches {
	m, ok := v.mapping("formats", "default_format", "allow_even_formats", "default_ticks",
		"challenge_expiry", "challenge_cooldown", "rematch_within", "expiry", "round_delay",
		"result_delay", "max_per_arena", "allowed_commands", "modes", "min_ticks", "max_ticks", "hold_arena")
	if !ok {
		return nil
	}
	matches := &ruleset.Matches{
		// A faulty value reads as true, so that even formats are not blamed for it.
		AllowEvenFormats:  scalar(m.get("allow_even_formats"), "true or false", false, true, parseBool),
		DefaultTicks:      m.get("default_ticks").count(1, ruleset.MaxAmount, 20),
		ChallengeExpiry:   m.get("challenge_expiry").duration(time.Second, 30*time.Second),
		ChallengeCooldown: m.get("challenge_cooldown").duration(0, 0),
		RematchWithin:     m.get("rematch_within").duration(0, time.Minute),
		Expiry:            m.get("expiry").duration(time.Second, 2*time.Hour),
		RoundDelay:        m.get("round_delay").duration(0, 3*time.Second),
		ResultDelay:       m.get("result_delay").duration(0, 5*time.Second),
		MaxPerArena:       m.get("max_per_arena").count(0, ruleset.MaxAmount, 0),
		AllowedCommands:   readAllowedCommands(m.get("allowed_commands")),
		MinTicks:          m.get("min_ticks").count(1, ruleset.MaxAmount, 0),
		MaxTicks:          m.get("max_ticks").count(1, ruleset.MaxAmount, 0),
		HoldArena:         m.get("hold_arena").boolean(false),
	}
	checkTicks(m, matches)
	matches.Formats = readFormats(m.get("formats"), matches.AllowEvenFormats)
	matches.DefaultFormat = readDefaultFormat(m.get("default_format"), matches.Formats, matches.Formats[0])
	matches.Modes = l.readModes(m.get("modes"), matches)
	return matches
}

// checkTicks reports a range of speeds that is empty, or that leaves the default out.
func checkTicks(m mapping, matches *ruleset.Matches) {
	outside := matches.CheckTicks(matches.DefaultTicks)
	switch {
	case slices.Contains([]int{matches.MinTicks, matches.MaxTicks, matches.DefaultTicks}, unknown):
	case matches.MaxTicks > 0 && matches.MaxTicks < matches.MinTicks:
		m.get("max_ticks").fault("%d is below min_ticks, which is %d", matches.MaxTicks, matches.MinTicks)
	case outside != nil:
		m.get("default_ticks").fault("%v", outside)
	}
}

// readFormats returns at least one format. After a fault the first is unknown.
func readFormats(v value, allowEven bool) []int {
	if !v.given() {
		return []int{1, 3, 5, 7}
	}
	if v.emptyList() {
		v.fault("the list is empty; a match needs a format, such as 1 or 3")
	}
	var formats []int
	for _, item := range v.list(ruleset.MaxRounds) {
		format := item.count(1, ruleset.MaxRounds, 0)
		if format%2 == 0 && !allowEven {
			item.fault("%d is even, which needs allow_even_formats: true", format)
		}
		formats = append(formats, format)
	}
	if formats == nil {
		return []int{unknown}
	}
	slices.Sort(formats)
	return slices.Compact(formats)
}

func readDefaultFormat(v value, formats []int, fallback int) int {
	format := v.count(1, ruleset.MaxRounds, fallback)
	if v.given() && format != unknown && formats[0] != unknown && !slices.Contains(formats, format) {
		names := make([]string, len(formats))
		for i, format := range formats {
			names[i] = strconv.Itoa(format)
		}
		v.fault("%d is not among the formats; use %s", format, spelling.List(names, "or"))
	}
	return format
}

func (l *loader) readModes(v value, matches *ruleset.Matches) []ruleset.Mode {
	if !v.given() || v.emptyList() {
		return []ruleset.Mode{{ID: "default", Judge: ruleset.JudgeReported, DefaultFormat: matches.DefaultFormat}}
	}
	var ladders []string
	for _, ladder := range l.rules.Ladders {
		ladders = append(ladders, ladder.ID)
	}
	var modes []ruleset.Mode
	for _, e := range v.entries(ruleset.MaxEntries, "judge", "default_format", "arena", "ladder", "wagers") {
		mode := ruleset.Mode{
			ID:            e.id,
			Judge:         choice(e.get("judge"), ruleset.JudgeReported, ruleset.JudgeReported, ruleset.JudgeReaction),
			DefaultFormat: readDefaultFormat(e.get("default_format"), matches.Formats, matches.DefaultFormat),
			Arena:         e.get("arena").boolean(false),
			Ladder:        l.reference(e.get("ladder"), "ladders", ladders),
			Wagers:        e.get("wagers").boolean(false),
		}
		if mode.Wagers {
			l.needs(e.get("wagers"), "wagers")
		}
		modes = append(modes, mode)
	}
	return modes
}

func (l *loader) readLadders(v value) []ruleset.Ladder {
	var ladders []ruleset.Ladder
	for _, e := range v.entries(ruleset.MaxEntries, "rating", "min_turns", "min_seconds", "pair_wins_per_day",
		"same_ip_streak", "queue_only", "require_replay", "min_matches", "idle_period", "rate_draws", "prizes") {
		l.needs(v, "matches")
		ladder := ruleset.Ladder{
			ID:             e.id,
			Rating:         choice(e.get("rating"), ruleset.Unrated, ruleset.Glicko2, ruleset.Unrated),
			MinTurns:       e.get("min_turns").count(0, ruleset.MaxAmount, 0),
			MinSeconds:     e.get("min_seconds").count(0, ruleset.MaxAmount, 0),
			PairWinsPerDay: e.get("pair_wins_per_day").dailyCap(),
			SameIPStreak:   e.get("same_ip_streak").count(0, ruleset.MaxAmount, 0),
			QueueOnly:      e.get("queue_only").boolean(false),
			RequireReplay:  e.get("require_replay").boolean(false),
			MinMatches:     e.get("min_matches").count(0, ruleset.MaxAmount, 0),
			IdlePeriod:     e.get("idle_period").duration(time.Hour, 0),
			RateDraws:      e.get("rate_draws").boolean(false),
			Prizes:         l.readLadderPrizes(e.get("prizes")),
		}
		if ladder.Rating == ruleset.Unrated && ladder.IdlePeriod > 0 {
			e.get("idle_period").fault("needs rating: glicko2")
		}
		if ladder.Rating == ruleset.Unrated && ladder.RateDraws {
			e.get("rate_draws").fault("needs rating: glicko2")
		}
		ladders = append(ladders, ladder)
	}
	return ladders
}
