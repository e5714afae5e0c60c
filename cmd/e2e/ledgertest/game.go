package ledgertest

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// Game is the files of a rule set, by name.
type Game map[string]string

// SmallGame returns a game whose draws are easy to reason about. Cards 1 and 2
// are common, 3 is uncommon, 4 is rare and 5 is very rare.
//
// Opponent 1 drops 1 or 2 evenly for B, C and D, always 3 for SA-POW and always 4
// for SA-TEC; once dominated, BCD always drops 4. Opponent 2 drops 5 for BCD,
// and 1 or 5 otherwise, and is repeated after one win.
func SmallGame() Game {
	return Game{
		"rules.yaml": `timezone: America/Lima
season: month
cards: cards.csv
stars: {max_balance: 999999, max_prize: 1000}
duels:
  opponents: opponents.csv
  drops: drops.csv
  expiry: 2h
  tiers: {repeated_at: 10, dominated_at: 12}
  copies: {threshold: 3, divisor: 2}
  stars:
    POW: {S: 5, A: 4, B: 3, C: 2, D: 1}
    TEC: {S: 6, A: 4, B: 3, C: 2, D: 1}
`,
		"cards.csv": `id,name,attack,defence,password,star_cost,rarity,obtainable
1,Pebble,100,100,00000001,10,common,yes
2,Twig,200,100,00000002,20,common,yes
3,Lantern,800,900,00000003,30,uncommon,yes
4,Comet,2000,1500,00000004,400,rare,yes
5,Eclipse,3000,2500,00000005,999999,very_rare,yes
6,Rumour,0,0,00000006,999999,very_rare,no
7,Spare,0,0,00000007,5,common,yes
`,
		"opponents.csv": "id,name,repeated_at\n1,Novice,\n2,Master,1\n",
		"drops.csv": `opponent,tier,pool,card,weight
1,base,BCD,1,50
1,base,BCD,2,50
1,base,SA-POW,3,100
1,base,SA-TEC,4,100
1,dominated,BCD,4,100
2,base,BCD,5,100
2,base,SA-POW,1,50
2,base,SA-POW,5,50
2,base,SA-TEC,1,50
2,base,SA-TEC,5,50
`,
	}
}

// GameIn returns the game whose files are in a folder.
func GameIn(t testing.TB, folder fs.FS) Game {
	t.Helper()
	entries, err := fs.ReadDir(folder, ".")
	if err != nil {
		t.Fatal(err)
	}
	game := Game{}
	for _, entry := range entries {
		content, err := fs.ReadFile(folder, entry.Name())
		if err != nil {
			t.Fatal(err)
		}
		game[entry.Name()] = string(content)
	}
	return game
}

// With returns the game with more lines in its rules.yaml.
func (g Game) With(lines ...string) Game {
	changed := maps.Clone(g)
	changed["rules.yaml"] += strings.Join(lines, "\n") + "\n"
	return changed
}

// Replacing returns the game with a text replaced in every file.
func (g Game) Replacing(old, replacement string) Game {
	changed := Game{}
	for name, content := range g {
		changed[name] = strings.ReplaceAll(content, old, replacement)
	}
	if maps.Equal(g, changed) {
		panic(fmt.Sprintf("the game has no %q", old))
	}
	return changed
}

// WithStarter returns the game with a starter deck of three 1s or 2s, two of
// each at most, and a 3. The style "lucky" guarantees a 2.
func (g Game) WithStarter() Game {
	changed := g.With("starter: {table: starter.csv, size: 4, max_copies: 2, styles: [{id: plain}, {id: lucky, guaranteed: [2]}]}")
	changed["starter.csv"] = "group,draws,card,weight\n1,3,1,9\n1,3,2,1\n2,1,3,10\n"
	return changed
}

// Dir writes the game to a new folder.
func (g Game) Dir(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range g {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// JSON returns the game as the files of a request.
func (g Game) JSON() string {
	var files []string
	for name, content := range g {
		files = append(files, fmt.Sprintf(`{"name":%q,"content":%q}`, name, base64.StdEncoding.EncodeToString([]byte(content))))
	}
	return "[" + strings.Join(files, ",") + "]"
}

// Publish makes a game the realm's current rule set.
func (c Caller) Publish(g Game) Response {
	c.T.Helper()
	return c.Send("publish-rules", `{"files":%s}`, g.JSON()).OK()
}

// CreateRealm makes a realm with a game, and returns the caller in it.
func (c Caller) CreateRealm(id string, g Game) Caller {
	c.T.Helper()
	c.Do(http.MethodPost, "/v1/realms", "", fmt.Sprintf(`{"realm":%q,"files":%s}`, id, g.JSON())).Is(http.StatusCreated)
	return c.In(id)
}

// NewKey returns the caller with a new key of a role.
func (c Caller) NewKey(role string) Caller {
	c.T.Helper()
	return c.As(c.Send("create-key", `{"name":"test","role":%q}`, role).OK().Get("result.key").Str)
}

// Clock moves the test clock.
func (c Caller) Clock(now string) {
	c.T.Helper()
	c.Do(http.MethodPost, "/v1/test-clock", "", fmt.Sprintf(`{"now":%q}`, now)).OK()
}

// Register opens accounts.
func (c Caller) Register(players ...string) {
	c.T.Helper()
	for _, player := range players {
		c.Send("register-player", `{"player":%q}`, player).OK()
	}
}

// Grant gives a player stars.
func (c Caller) Grant(player string, stars int) Response {
	c.T.Helper()
	return c.Send("grant", `{"player":%q,"stars":%d,"reason":"test"}`, player, stars).OK()
}

// GrantCards gives a player copies of cards, such as "[1,1,2]".
func (c Caller) GrantCards(player, cards string) Response {
	c.T.Helper()
	return c.Send("grant", `{"player":%q,"cards":%s,"reason":"test"}`, player, cards).OK()
}

// Stars returns a player's stars.
func (c Caller) Stars(player string) int64 {
	c.T.Helper()
	return c.Get("players/" + player).OK().Get("stars").Int()
}

// StartDuel opens a story duel.
func (c Caller) StartDuel(player string, opponent int) Response {
	c.T.Helper()
	return c.Send("start-duel", `{"player":%q,"opponent":%d,"kind":"story"}`, player, opponent).OK()
}

// Finish wins the duel that a start-duel answer names, at a rank on the POW axis.
func (c Caller) Finish(started Response, rank string) Response {
	c.T.Helper()
	return c.Send("finish-duel", `{"duel":%q,"outcome":"win","rank":%q,"axis":"POW"}`, started.Get("result.duel").Str, rank).OK()
}

// Win starts and wins a duel, and returns the finish-duel answer.
func (c Caller) Win(player string, opponent int, rank string) Response {
	c.T.Helper()
	return c.Finish(c.StartDuel(player, opponent), rank)
}

// WonDuel starts and wins a duel, and returns its id.
func (c Caller) WonDuel(player string, opponent int, rank string) string {
	c.T.Helper()
	started := c.StartDuel(player, opponent)
	c.Finish(started, rank)
	return started.Get("result.duel").Str
}

// List follows a list to its end, a page at a time.
func (c Caller) List(path string, pageSize int) (items []gjson.Result) {
	c.T.Helper()
	for cursor := ""; ; {
		page := c.Get("%s?limit=%d&cursor=%s", path, pageSize, cursor).OK()
		items = append(items, page.Get("items").Array()...)
		if page.Get("next_cursor").Type == gjson.Null {
			return items
		}
		cursor = page.Get("next_cursor").Str
	}
}
