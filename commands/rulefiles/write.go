package rulefiles

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/goccy/go-yaml"

	"starledger/aggregates/ruleset"
	"starledger/commands/tabular"
)

// The names that Write gives to the tables.
const (
	cardsFile     = "cards.csv"
	opponentsFile = "opponents.csv"
	dropsFile     = "drops.csv"
	starterFile   = "starter.csv"
)

// Write returns rules.yaml and tables from which LoadFiles makes the same rule
// set. The files that it first came from are not kept, so their comments are lost.
func Write(r *ruleset.RuleSet) ([]File, error) {
	settings, err := settingsOf(r)
	if err != nil {
		return nil, err
	}
	return filesWith(r, settings)
}

func filesWith(r *ruleset.RuleSet, settings yaml.MapSlice) ([]File, error) {
	return filesOf(r, fileForm(r, settings))
}

// filesOf returns a rules.yaml with the sections, and the rule set's tables.
func filesOf[M yaml.MapSlice | map[string]any](r *ruleset.RuleSet, sections M) ([]File, error) {
	text, err := yaml.MarshalWithOptions(sections,
		yaml.IndentSequence(true), yaml.CustomMarshaler(yamlText), yaml.CustomMarshaler(yamlNumber))
	if err != nil {
		return nil, fmt.Errorf("write %s: %w", RulesFile, err)
	}
	files := []File{{Name: RulesFile, Content: text}}
	if len(r.Cards) > 0 {
		files = append(files, writeCards(r))
	}
	if r.Duels != nil {
		files = append(files, writeDuels(r)...)
	}
	if r.Starter != nil {
		files = append(files, writeStarter(r))
	}
	return files, nil
}

// yamlText quotes every text, so that none is read as a number, a list or a null.
func yamlText(text string) ([]byte, error) { return json.Marshal(text) }

// yamlNumber uses no exponent, since YAML reads 1e-7 as a text.
func yamlNumber(n float64) ([]byte, error) { return strconv.AppendFloat(nil, n, 'f', -1, 64), nil }

// settingsOf returns the settings that can be edited: the JSON form, with the name of a
// file in the place of each table.
func settingsOf(r *ruleset.RuleSet) (settings yaml.MapSlice, err error) {
	bare := *r
	bare.Cards = nil
	if r.Duels != nil {
		bare.Duels = new(*r.Duels)
		bare.Duels.Opponents = nil
	}
	if r.Starter != nil {
		bare.Starter = new(*r.Starter)
		bare.Starter.Groups = nil
	}
	encoded, err := json.Marshal(bare, json.Deterministic(true))
	if err == nil {
		err = yaml.UnmarshalWithOptions(encoded, &settings, yaml.UseOrderedMap())
	}
	if err != nil {
		return nil, fmt.Errorf("write %s: %w", RulesFile, err)
	}
	if len(r.Cards) > 0 {
		settings = with(settings, "cards", cardsFile)
	}
	if duels, ok := valueOf(settings, "duels").(yaml.MapSlice); ok {
		settings = with(settings, "duels", with(with(duels, "opponents", opponentsFile), "drops", dropsFile))
	}
	if starter, ok := valueOf(settings, "starter").(yaml.MapSlice); ok {
		// These three only check the table, and group_weight may be a zero that cannot be written.
		starter = with(with(with(starter, "groups", nil), "size", nil), "group_weight", nil)
		settings = with(settings, "starter", with(starter, "table", starterFile))
	}
	if freeze, ok := valueOf(settings, "freeze").(yaml.MapSlice); ok && len(r.Freeze.Display) > 0 {
		// It may have any shape, so only a JSON reader gets every value right.
		var display any
		err = json.Unmarshal(r.Freeze.Display, &display)
		settings = with(settings, "freeze", with(freeze, "display", display))
	}
	return settings, err
}

func indexOf(m yaml.MapSlice, key string) int {
	return slices.IndexFunc(m, func(item yaml.MapItem) bool { return item.Key == key })
}

// valueOf returns nil for a key that is left out.
func valueOf(m yaml.MapSlice, key string) any {
	if i := indexOf(m, key); i >= 0 {
		return m[i].Value
	}
	return nil
}

// with sets a key, or for a nil value leaves it out. It may change m.
func with(m yaml.MapSlice, key string, value any) yaml.MapSlice {
	switch i := indexOf(m, key); {
	case i >= 0 && value == nil:
		return slices.Delete(m, i, i+1)
	case i >= 0:
		m[i].Value = value
	case value != nil:
		return append(m, yaml.MapItem{Key: key, Value: value})
	}
	return m
}

func writeCards(r *ruleset.RuleSet) File {
	columns := cardColumnsOf(r)
	if len(r.CardNumbers) == 0 {
		columns = columns[:len(columns)-1]
	}
	cards := tabular.NewWriter(columns)
	for _, c := range r.Cards {
		var cost string
		if c.StarCost != nil {
			cost = fmt.Sprint(*c.StarCost)
		}
		cells := []any{c.Label(), c.Name, c.Type, c.Attack, c.Defence, c.Password, cost, c.Rarity, c.Obtainable}
		for _, currency := range r.Currencies {
			cells = append(cells, emptyIfZero(c.CostAmounts[currency.ID]))
		}
		cards.Add(append(cells, c.ID)[:len(columns)]...)
	}
	return File{Name: cardsFile, Content: cards.CSV()}
}

func emptyIfZero[N int | int64](n N) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprint(n)
}

func cardLabel(r *ruleset.RuleSet, id ruleset.CardID) string {
	if card := r.Card(id); card != nil {
		return card.Label()
	}
	return fmt.Sprint(id)
}

func writeDuels(r *ruleset.RuleSet) []File {
	opponents, drops := tabular.NewWriter(opponentColumns), tabular.NewWriter(dropColumns)
	for _, o := range r.Duels.Opponents {
		opponents.Add(o.ID, o.Name, emptyIfZero(o.Tiers.RepeatedAt), emptyIfZero(o.Tiers.DominatedAt))
		for _, pool := range o.Pools {
			for _, drop := range pool.Cards {
				drops.Add(o.ID, pool.Tier, pool.Name, cardLabel(r, drop.Card), drop.Weight)
			}
		}
	}
	return []File{{Name: opponentsFile, Content: opponents.CSV()}, {Name: dropsFile, Content: drops.CSV()}}
}

func writeStarter(r *ruleset.RuleSet) File {
	starter := tabular.NewWriter(starterColumns)
	for _, group := range r.Starter.Groups {
		for _, entry := range group.Cards {
			starter.Add(group.ID, group.Draws, cardLabel(r, entry.Card), entry.Weight)
		}
	}
	return File{Name: starterFile, Content: starter.CSV()}
}
