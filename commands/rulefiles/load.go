// Package rulefiles reads a rule set from its files, rules.yaml and its tables,
// and writes one back to them. Whatever fails a check is reported with its file
// and line.
package rulefiles

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/charset"
	"starledger/aggregates/ruleset"
	"starledger/commands/rulefiles/internal/yamltree"
)

// Loaded is the outcome of reading a rule set. After a failed check it has only
// Notices, which may explain the faults.
type Loaded struct {
	Rules *ruleset.RuleSet
	// Files are rules.yaml and the tables that it names, fit to be uploaded.
	Files []File
	// Notices has a sentence for each file that was not UTF-8, or has unread columns.
	Notices []string
}

// Load reads rules.yaml and the tables that it names, and checks them. Its
// error is always Faults.
//
// No path in rules.yaml leaves files, but whether symbolic links do is up to
// files: those of an os.Root do not.
func Load(files fs.FS) (*ruleset.RuleSet, error) {
	loaded, err := newLoader(readFrom(files)).load()
	return loaded.Rules, err
}

// LoadFolder is Load for a user's folder. No table is read from outside it, even
// through a link. An encoding takes the place of the one that rules.yaml names.
func LoadFolder(dir string, encoding charset.Encoding) (Loaded, error) {
	if info, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return Loaded{}, fmt.Errorf("there is no folder %s; `starledger rules init DIR` makes one to start from", dir)
	} else if err == nil && !info.IsDir() {
		return Loaded{}, fmt.Errorf("%s is a file; give the folder that holds rules.yaml, such as %s", dir, filepath.Dir(dir))
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return Loaded{}, err
	}
	defer func() { _ = root.Close() }()
	l := newLoader(readFrom(root.FS()))
	l.override = encoding
	loaded, err := l.load()
	if err != nil {
		err = fmt.Errorf("the rule set in %s fails its checks:\n%w", dir, err)
	}
	return loaded, err
}

// LoadUpload is Load for an upload. Files that rules.yaml does not name are
// ignored, but count towards MaxUploadBytes.
func LoadUpload(files []File) (Loaded, error) { return LoadNext(files, ruleset.Known{}) }

// LoadNext is LoadUpload for the next version of a realm's rule set, whose cards
// keep the numbers that they are known by.
func LoadNext(files []File, known ruleset.Known) (Loaded, error) {
	read, err := readUpload(files)
	if err != nil {
		return Loaded{}, err
	}
	l := newLoader(read)
	l.known = known
	return l.load()
}

// LoadFiles is LoadUpload for files of the program's own, which need no notices.
func LoadFiles(files []File) (*ruleset.RuleSet, error) {
	loaded, err := LoadUpload(files)
	return loaded.Rules, err
}

// loader reads and checks in one pass, each section after those it refers to.
//
// It goes on after a fault. A number that could not be read becomes unknown and
// a text becomes empty, and checks that need such a value are left out, so that
// one mistake gives one fault.
type loader struct {
	folder folder
	faults Faults
	// sections are the keys of rules.yaml, set before any is read.
	sections mapping
	rules    ruleset.RuleSet
	cards    cardIndex
	known    ruleset.Known
	// encoding is the one that rules.yaml names, and override the caller's.
	encoding, override charset.Encoding
	notices            []string
}

// unknown stands for a number that was reported as a fault.
const unknown = -1

func newLoader(read readFunc) *loader { return &loader{folder: folder{read: read}} }

func (l *loader) load() (Loaded, error) {
	l.ruleSet()
	if len(l.faults) > 0 {
		return Loaded{Notices: l.notices}, l.faults.listed()
	}
	// A copy lets the loader be collected.
	rules := l.rules
	if _, err := rules.Pack(); err != nil {
		return Loaded{Notices: l.notices}, Faults{{File: RulesFile, Line: 1, Message: err.Error()}}
	}
	return Loaded{Rules: &rules, Files: l.folder.files, Notices: l.notices}, nil
}

func (l *loader) ruleSet() {
	sections, ok := l.rulesFile().mapping(
		"timezone", "encoding", "season", "public", "cards", "stars", "duels", "limits", "events", "starter",
		"welcome_pack", "shop", "level", "trades", "matches", "wagers", "ladders", "freeze",
		"currencies", "rarities", "exchanges", "deck", "snapshots", "hidden")
	if !ok {
		return
	}
	l.sections = sections
	l.encoding = sections.get("encoding").encoding()
	r := &l.rules
	r.Timezone = sections.get("timezone").zone(calendar.UTC)
	r.Season = choice(sections.get("season"), ruleset.Monthly, ruleset.Monthly, ruleset.Weekly, ruleset.NoSeasons)
	r.Public = sections.get("public").boolean(false)
	r.Hidden = choices(sections.get("hidden"), ruleset.SameIPStreak, ruleset.QuitCommands)
	r.Stars = readStars(sections.get("stars"))
	r.Currencies = readCurrencies(sections.get("currencies"))
	r.OwnRarities = readRarities(sections.get("rarities"))
	r.Cards = l.readCards(sections.get("cards"))
	r.IndexCards()
	r.Exchanges = l.readExchanges(sections.get("exchanges"))
	r.Duels = l.readDuels(sections.get("duels"))
	r.Events = l.readEvents(sections.get("events"))
	r.Limits = l.readLimits(sections.get("limits"))
	r.Starter = l.readStarter(sections.get("starter"))
	r.Deck = l.readDeck(sections.get("deck"))
	r.WelcomePack = l.readWelcomePack(sections.get("welcome_pack"))
	r.Shop = l.readShop(sections.get("shop"))
	r.Level = readLevel(sections.get("level"))
	r.Trades = l.readTrades(sections.get("trades"))
	r.Ladders = l.readLadders(sections.get("ladders"))
	r.Matches = l.readMatches(sections.get("matches"))
	r.Wagers = l.readWagers(sections.get("wagers"))
	r.Freeze = readFreeze(sections.get("freeze"))
	r.Snapshots = readSnapshots(sections.get("snapshots"))
}

func (l *loader) rulesFile() value {
	root := value{place: place{faults: &l.faults, file: RulesFile, line: 1}}
	content, err := l.folder.open(RulesFile)
	if err != nil {
		root.fault("this file %v", err)
		return root
	}
	l.encoding = ownEncoding(content)
	text, ok := l.decode(RulesFile, content)
	if !ok {
		return root
	}
	tree, problems := yamltree.Parse(text)
	for _, problem := range problems {
		root.atLine(problem.Line).fault("%s", problem.Message)
	}
	root.node = tree
	if tree != nil && !root.given() {
		root.fault("the file is empty; a rule set needs at least one key, such as timezone")
	}
	return root
}

// needs reports a setting that cannot work without a section. It names each
// missing section once, since one edit mends all such faults.
func (l *loader) needs(v value, section string) {
	if l.sections.get(section).given() {
		return
	}
	v.fault("needs the %s section, which is left out", section)
	l.sections.fields[section] = value{node: &yamltree.Node{Kind: yamltree.Invalid}}
}

func readLevel(v value) *ruleset.Level {
	m, ok := v.mapping("online_wins_per_level")
	if !ok {
		return nil
	}
	return &ruleset.Level{OnlineWinsPerLevel: m.get("online_wins_per_level").count(1, ruleset.MaxAmount, 5)}
}
