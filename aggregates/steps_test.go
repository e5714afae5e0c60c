package aggregates_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/goccy/go-yaml"
	"github.com/tidwall/gjson"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/rulebook"
	"starledger/aggregates/ruleset"
	"starledger/commands/playtest"
)

// run is one rule of a table while it is played.
type run struct {
	*sandbox
	steps map[string]*block
	at    line
	// changes are those made to the rule set so far.
	changes []string
	// names are the latest text of each field of an answer, for $name.
	names map[string]string

	// The rest is what the last "when" did.
	since   int
	answer  any
	refusal *commit.Refusal
}

func (r *run) play(b *block) {
	if b == nil {
		return
	}
	for _, r.at = range b.lines {
		text := os.Expand(r.at.text, func(name string) string { return r.names[name] })
		switch word, rest, _ := strings.Cut(text, " "); word {
		case "given":
			r.given(rest)
		case "when":
			r.since = len(r.log)
			r.do(rest)
		case "then":
			r.expect(rest)
		default:
			r.Fatal("a line starts with given, when or then")
		}
	}
}

func groups(pattern, text string) []string {
	return regexp.MustCompile("^" + pattern + "$").FindStringSubmatch(text)
}

func (r *run) given(action string) {
	if m := groups(`(\d+) times (.*)`, action); m != nil {
		// A long repetition only sets the scene, so nobody watches it.
		defer func(observe observer) { r.observe = observe }(r.observe)
		r.observe = justDecide
		times, _ := strconv.Atoi(m[1])
		for n := range times {
			r.given(strings.ReplaceAll(m[2], "<n>", strconv.Itoa(n+1)))
		}
		return
	}
	r.do(action)
	if r.refusal != nil {
		r.Fatal(r.refusal)
	}
}

func (r *run) do(action string) {
	r.answer, r.refusal = nil, nil
	first, rest, _ := strings.Cut(action, " ")
	switch {
	case r.steps[action] != nil:
		r.play(r.steps[action])
	case rest == "pass":
		wait, err := time.ParseDuration(first)
		must(r, err)
		r.Wait(wait)
	case action == "a restore":
		r.restore()
	case action == "rules with only cards":
		rules := sampleWith(r, nil).Rules
		draft, err := rulebook.NewDraft(&ruleset.RuleSet{Timezone: rules.Timezone, Season: rules.Season, Cards: rules.Cards[1:]})
		must(r, err)
		r.Publish(playtest.Game{Draft: draft})
	case action == "card 1 has no price":
		rules := *sampleWith(r, nil).Rules
		rules.Cards = slices.Clone(rules.Cards)
		rules.Cards[0].StarCost = nil
		draft, err := rulebook.NewDraft(&rules)
		must(r, err)
		r.Publish(playtest.Game{Draft: draft})
	case strings.HasPrefix(action, "rules add "):
		r.changes = append(r.changes, "", strings.TrimPrefix(action, "rules add ")+"\n")
		r.Publish(sampleWith(r, r.changes))
	case first == "rules":
		r.changes = append(r.changes, strings.Split(rest, " => ")...)
		r.Publish(sampleWith(r, r.changes))
	case strings.HasPrefix(rest, "sends "):
		r.sender = first
		r.do(strings.TrimPrefix(rest, "sends "))
		r.sender = ""
	case strings.HasPrefix(rest, "with "):
		r.importPlayer(first, rest)
	default:
		r.command(first, r.toJSON(rest))
	}
}

// importPlayer reads "with 100 stars and cards 1 2 2", which are free copies.
func (r *run) importPlayer(id, goods string) {
	m := groups(`with (\d+) stars(?: and cards (.*))?`, goods)
	if m == nil {
		r.Fatal("a player comes with some stars, and perhaps cards")
	}
	copies := map[string]int{}
	for card := range strings.FieldsSeq(m[2]) {
		copies[card]++
	}
	var cards []string
	for _, card := range slices.Sorted(maps.Keys(copies)) {
		cards = append(cards, fmt.Sprintf(`{"card":%s,"free":%d}`, card, copies[card]))
	}
	r.command("import-player", fmt.Appendf(nil, `{"player":%q,"stars":%s,"cards":[%s]}`, id, m[1], strings.Join(cards, ",")))
}

func (r *run) command(name string, body []byte) {
	var result []byte
	result, r.refusal = r.send(name, body)
	r.answer = gjson.ParseBytes(result).Value()
	for field, value := range gjson.ParseBytes(result).Map() {
		r.names[field] = value.String()
	}
	if name == "create-key" {
		r.names[gjson.GetBytes(body, "name").Str] = r.names["id"]
	}
}

func (r *run) toJSON(flow string) []byte {
	converted, err := yaml.YAMLToJSON([]byte(flow))
	must(r, err)
	return converted
}

func (r *run) expect(claim string) {
	word, rest, _ := strings.Cut(claim, " ")
	if word == "refused" {
		code, detail, _ := strings.Cut(rest, ": ")
		if r.refusal == nil || string(r.refusal.Code) != code || !strings.Contains(r.refusal.Detail, detail) {
			r.Fatalf("the refusal is %v, and the answer %v", r.refusal, r.answer)
		}
		return
	}
	if m := groups(`(\w+) has (\d+) (?:(\w+)|of card (\d+)( in the vault)?)`, claim); m != nil {
		r.equal(fmt.Sprint(r.amount(player.ID(m[1]), m[3], m[4], m[5] != "")), m[2])
		return
	}
	if r.refusal != nil {
		r.Fatal(r.refusal)
	}
	switch word {
	case "answer":
		if !holds(r.answer, gjson.ParseBytes(r.toJSON(rest)).Value()) {
			r.Fatalf("the answer is %v", r.answer)
		}
	case "events":
		r.equal(cmp.Or(strings.Join(r.eventNames(), " "), "none"), rest)
	case "event":
		r.expectEvent(rest)
	case "postings":
		r.equal(cmp.Or(strings.Join(r.postings(), "; "), "none"), rest)
	default:
		r.Fatal("that is nothing which can be expected")
	}
}

func (r *run) equal(got, want string) {
	if got != want {
		r.Fatalf("got %s", got)
	}
}

func (r *run) amount(id player.ID, currency, card string, inVault bool) int64 {
	book := r.state.Book(id)
	number, _ := strconv.Atoi(card)
	switch {
	case card == "":
		return book.Amount(ledger.Money(ledger.Currency(currency)))
	case inVault:
		return int64(book.Vault(ruleset.CardID(number), r.now))
	}
	return book.Amount(ledger.Card(ruleset.CardID(number)))
}

// events returns all that the last "when" led to, expiries included.
func (r *run) events() (events []commit.Event) {
	for _, c := range r.log[r.since:] {
		events = append(events, c.Events...)
	}
	return events
}

func (r *run) eventNames() (names []string) {
	for _, event := range r.events() {
		name, _, _ := strings.Cut(event.EventType(), ".")
		names = append(names, name)
	}
	return names
}

func (r *run) expectEvent(claim string) {
	name, fields, _ := strings.Cut(claim, " ")
	i := slices.Index(r.eventNames(), name)
	if i < 0 {
		r.Fatalf("the events are %v", r.eventNames())
	}
	stored, err := json.Marshal(r.events()[i])
	must(r, err)
	if !holds(gjson.ParseBytes(stored).Value(), gjson.ParseBytes(r.toJSON(fields)).Value()) {
		r.Fatalf("the event is %s", stored)
	}
}

func (r *run) postings() (postings []string) {
	for _, event := range r.events() {
		for p := range ledger.PostingsOf(event) {
			text := fmt.Sprintf("%s > %s %d %s", p.From, p.To, p.Amount, p.Asset)
			if p.Bound {
				text += " bound"
			}
			postings = append(postings, text)
		}
	}
	return postings
}

// holds reports whether a JSON value has all that is wanted. An object may have more fields.
func holds(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		fields, isObject := got.(map[string]any)
		for name, value := range want {
			if !holds(fields[name], value) {
				return false
			}
		}
		return isObject
	case []any:
		items, isList := got.([]any)
		return isList && slices.EqualFunc(items, want, holds)
	}
	return got == want
}
