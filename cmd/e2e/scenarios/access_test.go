package scenarios

import (
	"bufio"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"starledger/aggregates/access"
	"starledger/cmd/e2e/ledgertest"
	"starledger/commands/catalogue"
)

// reach names the callers of a walk who get an answer to the request itself. Of the
// others, one who cannot be identified gets 401, and any other 403.
type reach string

const (
	rootOnly    reach = "root"
	admins            = rootOnly + " admin"
	support           = admins + " support"
	moderators        = admins + " moderator"
	designers         = admins + " designer"
	players           = admins + " server"
	freezers          = players + " moderator"
	jobStarters       = support + " moderator"
	// The key that is narrowed has set-arena alone.
	arenaSetters = admins + " narrowed"
	commanders   = players + " support moderator designer narrowed"
	staffOnly    = admins + " auditor support moderator designer"
	keyHolders   = staffOnly + " server"
	// The requests are about ann.
	owner    = keyHolders + " anns-token"
	anyToken = owner + " bobs-token"
	ifPublic = keyHolders + " narrowed nobody"
	anyone   = anyToken + " narrowed other-realm " + unidentified
	// The console's own pages send a header that no key stands in for, so everyone gets 403.
	ownPages reach = "none"

	unidentified reach = "nobody wrong revoked expired ended-token"
)

func (r reach) has(caller string) bool { return slices.Contains(strings.Fields(string(r)), caller) }

// ownReads take a player's token, and so a browser's preflight.
const ownReads = `players/{player} ~/cards ~/movements ~/limits ~/odds ~/deck ~/packs ~/trading ~/trades ~/duels ~/purchases
	~/challenges ~/profile ~/profiles ~/matches ~/stars ~/balances/{currency} ~/exchanges ~/receipts`

// routesByReach has every route. A path with no leading slash is in the realm, and a
// method is GET unless it is given before a colon.
var routesByReach = map[reach]string{
	anyone: `/ /healthz HEAD:/healthz /readyz HEAD:/readyz /metrics /openapi.json /reference
		HEAD:/ /realms/* HEAD:/realms/* /console/assets/* HEAD:/console/assets/* OPTIONS:feed OPTIONS:` +
		strings.Join(strings.Fields(ownReads), " OPTIONS:"),
	ownPages: `/console/session POST:/console/session DELETE:/console/session /console/api/v1/realms* POST:/console/api/v1/realms*`,
	ifPublic: `rules rules/versions odds draws/{draw} draws/{draw}/compact packs cards cards/{card} currencies
		ladders ladders/{ladder} ladders/{ladder}/seasons/{season} ladders/{ladder}/players/{player} ladders/{ladder}/search calendar cards/{card}/odds`,
	anyToken: `feed`,
	owner:    ownReads,
	keyHolders: `duels/{id} trades trades/{id} challenges/{id} matches matches/{id} cards/{card}/holders flows freezes arenas servers
		staff/{player}/freezes ~/head-to-head/{opponent} ~/presence ~/opponents ~/may-run ~/hears/{speaker} ~/audience
		~/snapshots ~/freezes ~/statement player-names days receipts/{id} bans ~/bans ~/merges`,
	staffOnly: `keys roles flags export checkpoint commits commits/{position} rebuild trace one-way-pairs players player-search ` +
		`actions log-terms sender-names status rules/diff rules/files rules/settings ` +
		`corrections corrections/{id} corrections/{id}/players ` +
		`jobs jobs/{job} jobs/{job}/refusals ~/void-plan ~/data metrics webhooks webhooks/{id}/deliveries rules/waiting`,
	commanders:  `POST:commands POST:previews`,
	players:     `POST:commands/{name} POST:previews/{name} POST:servers/{server}/heartbeat POST:~/tokens`,
	designers:   `POST:rules/check POST:rules/impact`,
	jobStarters: `POST:jobs/plan`,
	admins:      `personal-keys POST:rebuild POST:correction-previews`,
	rootOnly: `/v1/realms POST:/v1/realms POST:/v1/test-clock /v1/master-keys
		POST:/v1/peer/realms/{realm}/clock POST:/v1/peer/realms/{realm}/hand-over`,
}

var commandsByReach = map[reach]string{
	players: `register-player set-deck start-duel finish-duel open-welcome-pack buy-pack buy-card award-prize
		exchange pay offer open-trade offer-card confirm-trade cancel-trade challenge rematch accept-challenge decline-challenge cancel-challenge
		choose-style abort-match
		start-match record-round finish-match start-training end-training mark-busy clear-busy
		player-joined player-left update-presence server-started server-stopped
		store-snapshot confirm-restored`,
	freezers:     `freeze unfreeze toggle-freeze`,
	support:      `grant remove transfer-stars`,
	moderators:   `cancel-match void-duel void-trade void-match void-exchange void-purchase void-prize ban-player unban-player`,
	jobStarters:  `start-job`,
	designers:    `publish-rules withdraw-rules`,
	arenaSetters: `set-arena`,
	admins: `import-player delete-arena create-key revoke-key upgrade-format cancel-job reset-counter merge-player erase-player
		correct correct-player
		create-webhook delete-webhook pause-webhook resume-webhook rotate-webhook-secret test-webhook`,
}

// expectations returns the reach of each name, and ends the test unless it has just those that exist.
func expectations(t *testing.T, table map[reach]string, existing []string) map[string]reach {
	reaches := map[string]reach{}
	for want, names := range table {
		for name := range strings.FieldsSeq(strings.ReplaceAll(names, "~", "players/{player}")) {
			reaches[name] = want
			if !slices.Contains(existing, name) {
				t.Fatalf("%s has an expectation, and does not exist", name)
			}
		}
	}
	if lacking := slices.DeleteFunc(existing, func(name string) bool { return reaches[name] != "" }); len(lacking) > 0 {
		t.Fatalf("say in access_test.go who may use %v", lacking)
	}
	return reaches
}

var routerParameter = regexp.MustCompile(`:(\w+)`)

// routesOf spells a router's routes as routesByReach does.
func routesOf(l *ledgertest.Node) (routes []string) {
	for _, route := range l.Routes() {
		method, path, _ := strings.Cut(route, " ")
		path = strings.TrimPrefix(routerParameter.ReplaceAllString(path, "{$1}"), documentedRealm)
		routes = append(routes, strings.TrimPrefix(method+":"+path, "GET:"))
	}
	return routes
}

// walk is a ledger with everything in it, and one caller of each kind.
type walk struct {
	*recorder
	callers map[string]ledgertest.Caller
}

func TestEveryRouteAndCommandWithEveryKindOfKey(t *testing.T) {
	// Only a node on a shared log has the routes for other nodes.
	w := walk{recorder: played(t, ledgertest.Setup{Log: ledgertest.ESDBDouble, Views: ledgertest.SQLite})}
	w.Options.Limits.FailureRate = 10_000
	w.Options.Limits.PlayerRate = 10_000
	w.Restart()
	w.callers = everyCaller(w.Caller, w.serverKey)
	w.samples["commands"], w.samples["previews"] = "start-duel", "start-duel"
	w.Do("POST", "rebuild", "", "").Is(202)
	for _, public := range []bool{true, false} {
		w.Publish(goldenGameWithPacks().Replacing("public: true", fmt.Sprintf("public:  %t", public)))
		before := w.Send("transfer-stars", `{"from":"ann","to":"bob","amount":1,"reason":"r"}`).OK().Get("position").Int()
		w.routes(t, public, before)
		w.commands(t)
		w.secrets(t, before)
		if after := position(w.Caller); after != before {
			t.Errorf("the walk made %d commits", after-before)
		}
	}
	w.check(t, "a realm that does not exist", rootOnly, func(c ledgertest.Caller) int {
		if status := c.In("nowhere").Get("rules").Status; status != http.StatusNotFound {
			return status
		}
		return http.StatusOK
	})
}

func everyCaller(root ledgertest.Caller, serverKey string) map[string]ledgertest.Caller {
	revoked, revokedID := keyWith(root, `"role":"admin"`)
	callers := map[string]ledgertest.Caller{
		"root": root, "nobody": root.As(""), "wrong": root.As(serverKey + "0"), "revoked": revoked, "ended-token": tokenOf(revoked, "ann"),
		"other-realm": root.CreateRealm("other", small).NewKey("admin").In("main"),
	}
	soon := root.Send("revoke-key", `{"id":%q}`, revokedID).OK().Get("at").Time().Add(time.Second).Format(time.RFC3339)
	callers["expired"], _ = keyWith(root, `"role":"admin","expires_at":%q`, soon)
	root.Clock(soon)
	for _, role := range access.Roles {
		callers[string(role)] = root.NewKey(string(role))
	}
	callers["narrowed"], _ = keyWith(root, `"role":"server","permissions":["set-arena"]`)
	callers["anns-token"], callers["bobs-token"] = tokenOf(callers["server"], "ann"), tokenOf(callers["server"], "bob")
	return callers
}

func (w walk) check(t *testing.T, what string, in reach, status func(ledgertest.Caller) int) {
	for name, caller := range w.callers {
		want := []int{http.StatusForbidden}
		if in.has(name) {
			want = []int{200, 202, 204, 400, 409}
		} else if unidentified.has(name) && in != ownPages {
			want = []int{http.StatusUnauthorized}
		}
		if got := status(caller); !slices.Contains(want, got) {
			t.Errorf("%s answers %s with %d, want one of %v", what, name, got, want)
		}
	}
}

func (w walk) routes(t *testing.T, public bool, head int64) {
	for route, want := range expectations(t, routesByReach, routesOf(w.Node)) {
		method, path, found := strings.Cut(route, ":")
		if !found {
			method, path = http.MethodGet, route
		}
		if want == ifPublic && !public {
			want = keyHolders
		}
		w.check(t, fmt.Sprintf("%s (public: %t)", route, public), want, func(c ledgertest.Caller) int {
			if route == "feed" {
				status, _ := feedUntil(c, head)
				return status
			}
			return c.Do(method, strings.Replace(w.samples.fill(path), "/*", "/api.js", 1), "", "").Status
		})
	}
}

// commands repeats those of the script, so a caller who gets in is given a stored answer.
func (w walk) commands(t *testing.T) {
	var names []string
	for _, command := range catalogue.Commands {
		names = append(names, command.Name)
	}
	for name, want := range expectations(t, commandsByReach, names) {
		i := slices.IndexFunc(w.exchanges, func(e exchange) bool { return e.Path == "commands/"+name })
		if i < 0 {
			t.Errorf("playGolden never sends %s", name)
			continue
		}
		e := w.exchanges[i]
		for _, route := range []string{"commands", "previews"} {
			w.check(t, route+"/"+name, want, func(c ledgertest.Caller) int { return c.Do("POST", route+"/"+name, e.Key, e.Body).Status })
			w.check(t, name+" in a batch of "+route, want, func(c ledgertest.Caller) int {
				answer := c.Do("POST", route, "", batchOf(fmt.Sprintf(`{"name":%q,"key":%q,"body":%s}`, name, e.Key, e.Body)))
				if answer.Status != 200 {
					return answer.Status
				}
				return int(answer.Get("results.0.status").Int())
			})
		}
	}
}

// secrets looks for what only staff may see in all that each caller can get.
func (w walk) secrets(t *testing.T, head int64) {
	log := w.Get("commits?limit=1000").OK().Get("items").Raw
	stored := func(event, field string) []string {
		values := texts(gjson.Get(log, fmt.Sprintf(`#.events|@flatten|#(type%%"%s.*")#.data.%s`, event, field)))
		// What was erased is blank.
		values = slices.DeleteFunc(values, func(value string) bool { return value == "" })
		if len(values) == 0 {
			t.Fatalf("no %s has %s", event, field)
		}
		for i, value := range values {
			values[i] = value[:min(len(value), 64)]
		}
		return values
	}
	var passwords []string
	for card := 1; card <= 7; card++ {
		passwords = append(passwords, fmt.Sprintf(`"%08d`, card), fmt.Sprintf(" %08d", card), fmt.Sprintf(",%08d", card))
	}
	forStaff := map[string][]string{
		"shop passwords": passwords,
		"packed rules":   stored("Rules*", "packed"), "rule-set digests": stored("Rules*", "digest"),
		"key hashes": stored("KeyCreated", "hash"), "address hashes": stored("AddressSeen", "address"),
	}
	for who, caller := range w.callers {
		_, feed := feedUntil(caller, head)
		answers := []string{feed}
		paths := slices.Concat(w.reads, []string{"rules?version=2", "matches/" + w.samples["matches"]})
		for _, path := range slices.DeleteFunc(readPaths(), func(path string) bool { return path == "feed" }) {
			paths = append(paths, w.samples.fill(path))
		}
		for _, path := range paths {
			answers = append(answers, caller.Get(path).Body)
		}
		if seen := strings.Join(answers, ""); strings.Contains(seen, "192.0.2.1") || strings.Contains(seen, w.serverKey) {
			t.Errorf("%s can read an IP address or an API key", who)
		}
		for _, e := range w.exchanges {
			answers = append(answers, caller.Do(e.Method, e.Path, e.Key, e.Body).Body)
		}
		seen := strings.Join(answers, "")
		for name, secrets := range forStaff {
			sees := slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(seen, secret) })
			if sees != staffOnly.has(who) {
				t.Errorf("%s sees %s: %t, but all staff must, and no others", who, name, sees)
			}
		}
	}
}

// feedUntil returns a feed from its start, up to the commit at head.
func feedUntil(c ledgertest.Caller, head int64) (status int, text string) {
	request, err := http.NewRequest(http.MethodGet, c.URL+"/v1/realms/main/feed?after=0", nil)
	must(c.T, err)
	request.Header.Set("Authorization", "Bearer "+c.Key)
	response, err := ledgertest.Client.Do(request)
	must(c.T, err)
	defer func() { _ = response.Body.Close() }()
	var all strings.Builder
	lines := bufio.NewScanner(response.Body)
	for lines.Scan() && lines.Text() != fmt.Sprint("id: ", head) {
		all.WriteString(lines.Text() + "\n")
	}
	must(c.T, lines.Err())
	return response.StatusCode, all.String()
}
