package browser

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// prefers sets the browser's languages, such as "es-PE,en".
func (b *tab) prefers(languages string) {
	b.Helper()
	params := emulation.SetUserAgentOverrideParams{UserAgent: "test", AcceptLanguage: languages}
	if _, err := chromedp.Call(b.ctx, emulation.SetUserAgentOverride, params); err != nil {
		b.Fatal(err)
	}
}

// texts has the forms of each text, by language and key.
type texts map[string]map[string][]string

var (
	placeholder = regexp.MustCompile(`\{\w+\}`)
	// A hash or an id may spell a word, such as "bad".
	randomDigits = regexp.MustCompile(`[0-9a-f-]{32,}`)
	// A key is used whole, or by its first part with the rest filled in.
	keyInUse = regexp.MustCompile("'(\\w+\\.[\\w-]+)'|`(\\w+\\.)\\$\\{")
)

func valuesOf(forms []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(placeholder.FindAllString(strings.Join(forms, ""), -1))))
}

func noLanguageLacksAText(t *testing.T, all texts) {
	for language, own := range all {
		for other, theirs := range all {
			for key, forms := range own {
				if len(theirs[key]) != len(forms) || slices.Contains(forms, "") || !slices.Equal(valuesOf(forms), valuesOf(theirs[key])) {
					t.Errorf("%s is %q in %s, and %q in %s", key, forms, language, theirs[key], other)
				}
			}
		}
	}
}

// everyTextIsUsed leaves it to the type check that every key in use has a text.
func everyTextIsUsed(t *testing.T, english map[string][]string) {
	assets := os.DirFS("../../../api/console/assets")
	used := map[string]bool{}
	err := fs.WalkDir(assets, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(name, "texts/") {
			return err
		}
		source, err := fs.ReadFile(assets, name)
		for _, match := range keyInUse.FindAllStringSubmatch(string(source), -1) {
			used[match[1]+match[2]] = true
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for key := range english {
		if group, _, _ := strings.Cut(key, "."); !used[key] && !used[group+"."] {
			t.Errorf("nothing uses the text %s", key)
		}
	}
}

// englishWords matches the words that the English texts have and the Spanish ones do not.
func englishWords(all texts, except string) *regexp.Regexp {
	word := regexp.MustCompile(`\pL{3,}`)
	wordsOf := func(language string) (words []string) {
		for _, forms := range all[language] {
			words = append(words, word.FindAllString(strings.ToLower(placeholder.ReplaceAllString(strings.Join(forms, " "), " ")), -1)...)
		}
		return words
	}
	allowed := append(wordsOf("es"), word.FindAllString(strings.ToLower(except), -1)...)
	english := slices.DeleteFunc(wordsOf("en"), func(w string) bool { return slices.Contains(allowed, w) })
	return regexp.MustCompile(`(?i)(^|\PL)(` + strings.Join(slices.Compact(slices.Sorted(slices.Values(english))), "|") + `)(\PL|$)`)
}

func TestThePublicPagesSpeakTheBrowsersLanguage(t *testing.T) {
	t.Parallel()
	l := serve(t, wikiGame)
	l.Register("ann", "bob")
	l.Beat("ann", "bob", `,"mode":"rated"`)
	l.Grant("ann", 70)
	duel := l.WonDuel("ann", 1, "S")
	pack := l.Send("buy-pack", `{"player": "ann", "pack": "winter"}`).OK().Get("result.draw").Str
	b := browse(t, l.URL)
	b.prefers("qu,es-PE,en")
	b.load("/realms/main/")

	all := eval[texts](b, `import('/console/assets/language.js').then(({LANGUAGES}) => {
		const each = (object, change) => Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
		return each(LANGUAGES, (texts) => each(texts, (text) => (typeof text === 'string' ? [text] : [text.one, text.other])));
	})`)
	noLanguageLacksAText(t, all)
	everyTextIsUsed(t, all["en"])

	// The game's own names, and the ids of draws, are not translated.
	english := englishWords(all, "of the long night first plain rated spare fair duel pack")
	pages := [][2]string{
		{"wiki", "Termina el 10 ene. 2027"}, {"rules", "1 día y 12 horas"}, {"odds", "50.00"}, {"packs", "Sobre de bienvenida"},
		{"cards", "Muy rara"}, {"cards/4", "1,234.50"}, {"starter", "Cartas garantizadas"}, {"ladders?ladder=rated&player=ann", "Cerca de ann"},
		{"check?draw=" + duel, "Este sorteo es correcto, en parte"}, {"check?seed=x&draw=" + pack, "no supera la comprobación"},
		{"check?draw=duel-0", "No existe el sorteo"}, {"ladders?season=x", "Eso no se puede mostrar"}, {"nowhere", "Esa página no existe"},
	}
	for _, route := range eval[[]string](b, `import('/console/assets/main.js').then(({routes}) =>
		routes.filter((route) => route[3] === 'public' && !route[0].endsWith('*')).map(([path]) => path))`) {
		if !slices.ContainsFunc(pages, func(page [2]string) bool { return strings.HasPrefix(page[0], route) }) {
			pages = append(pages, [2]string{route, ""})
		}
	}
	for _, page := range pages {
		b.visit(page[0])
		b.sees(page[1])
		b.lacks("undefined", "NaN", "[object", "{")
		read := eval[string](b, `[document.title, document.body.innerText,
			...[...document.querySelectorAll('[aria-label], [placeholder]')].map((e) => e.ariaLabel ?? e.placeholder)].join('\n')`)
		read = randomDigits.ReplaceAllString(read, "")
		if found := english.FindAllString(read, -1); found != nil || eval[string](b, `document.documentElement.lang`) != "es-PE" {
			t.Errorf("the page %s is not all in Spanish: %q", page[0], found)
		}
		b.look("es-" + regexp.MustCompile(`\W.*`).ReplaceAllString(strings.Replace(page[0], "/", "_", 1), ""))
	}

	b.prefers("es-ES")
	b.load("/realms/main/cards/4")
	b.sees("1234,50\u00a0Gold", "25,00")
	b.signIn(l.Key)
	b.sees("FOR PLAYERS")
	b.click("Rules and limits")
	b.sees("Reglas y límites")
	b.prefers("de")
	b.load("/realms/main/rules")
	b.sees("What the terms mean")
}
