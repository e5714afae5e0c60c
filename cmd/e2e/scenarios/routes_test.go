package scenarios

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"starledger/api"
)

const documentedRealm = "/v1/realms/{realm}/"

// openAPI is this build's description of the API.
var openAPI = sync.OnceValue(func() gjson.Result {
	document, err := api.OpenAPI()
	if err != nil {
		panic(err)
	}
	return gjson.ParseBytes(document)
})

// documentedReads are the GET operations of a realm, by their paths in it.
var documentedReads = sync.OnceValue(func() map[string]gjson.Result {
	reads := map[string]gjson.Result{}
	for path, item := range openAPI().Get("paths").ForEach {
		if path, inRealm := strings.CutPrefix(path.Str, documentedRealm); inRealm && item.Get("get").Exists() {
			reads[path] = item.Get("get")
		}
	}
	return reads
})

func readPaths() []string { return slices.Sorted(maps.Keys(documentedReads())) }

// samples has a value for each path parameter, by the segment before it.
type samples map[string]string

func newSamples() samples {
	return samples{
		"players":      "ann",
		"staff":        "ann",
		"head-to-head": "bob",
		"hears":        "bob",
		"balances":     "stars",
		"cards":        "1",
		"ladders":      "top",
		"commits":      "2",
		"servers":      "hub",
		"realms":       "main",
	}
}

// sampleQueries are for the reads that need one, or whose answer would otherwise
// grow with each start of the ledger.
var sampleQueries = map[string]string{
	"odds":                     "opponent=1&rank=B&axis=POW",
	"players/{player}/odds":    "opponent=1&rank=B&axis=POW",
	"players/{player}/may-run": "command=msg",
	"commits":                  "order=oldest&to_position=6",
	"ladders/{ladder}/search":  "q=a",
	"player-search":            "q=a",
	"player-names":             "players=ann,bob",
	"sender-names":             "senders=root",
	"actions":                  "positions=1,2",
	"rules/diff":               "from=1",
	"trace":                    "player=ann",
}

var pathParameter = regexp.MustCompile(`([^/]+)/\{\w+\}`)

// fill makes a request of a read's path.
func (s samples) fill(path string) string {
	filled := pathParameter.ReplaceAllStringFunc(path, func(pair string) string {
		before, _, _ := strings.Cut(pair, "/")
		return before + "/" + s[before]
	})
	return strings.TrimSuffix(filled+"?"+sampleQueries[path], "?")
}
