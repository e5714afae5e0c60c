package api

import (
	"net/http"
	"reflect"

	"github.com/labstack/echo/v4"

	"starledger/aggregates/access"
	"starledger/aggregates/reprice"
	"starledger/api/openapi"
	"starledger/commands"
	"starledger/commands/bulk"
	"starledger/commands/catalogue"
	"starledger/projections"
	"starledger/projections/rules"
)

// otherRoutes describes the routes that are not a command, a read or the feed.
var otherRoutes = []openapi.Route{{
	ID: "send-batch", Method: http.MethodPost, Path: realmPath + "/commands", Tag: "commands",
	Summary: "Send commands that are decided in order, each on its own",
	Body:    reflect.TypeFor[batchRequest](), Answer: reflect.TypeFor[batchResponse](),
}, {
	ID: "send-heartbeat", Method: http.MethodPost, Path: heartbeatPath, Tag: "commands",
	Summary:     "Keep a game server alive",
	Description: openapi.Needs("server-started") + " It has no body and no idempotency key, and is not recorded.",
	Params:      reflect.TypeFor[serverParams](), Answer: reflect.TypeFor[commands.Beat](),
	Conflict: "server_not_alive: send server-started, and then player-joined for each of the server's players.",
}, {
	ID: "preview-batch", Method: http.MethodPost, Path: realmPath + "/previews", Tag: "previews",
	Summary: "What each command would answer now, with nothing recorded",
	Body:    reflect.TypeFor[batchRequest](), Answer: reflect.TypeFor[batchResponse](),
}, {
	ID: "check-rules", Method: http.MethodPost, Path: realmPath + rulesCheckPath, Tag: "previews",
	Summary:     "What publish-rules would change, with nothing recorded",
	Description: openapi.Needs(publishRules) + " Send the answer's from as based_on, to publish exactly these changes.",
	Body:        catalogue.Find(publishRules).Body, Answer: reflect.TypeFor[rules.Difference](),
}, {
	ID: "plan-job", Method: http.MethodPost, Path: realmPath + jobPlanPath, Tag: "previews",
	Summary:     "The steps of a bulk grant, removal or void, from a CSV file, with nothing recorded",
	Description: "It needs the permission start-job. Send start-job, and then the steps in batches.",
	Body:        reflect.TypeFor[planRequest](), Answer: reflect.TypeFor[bulk.JobPlan](),
}, {
	ID: "get-rules-impact", Method: http.MethodPost, Path: realmPath + impactPath, Tag: "previews",
	Summary:     "What recent play would have paid under the rule set that publish-rules would publish",
	Description: "It needs the permission publish-rules. " + stillReading,
	Body:        reflect.TypeFor[catalogue.ImpactRequest](), Answer: reflect.TypeFor[reprice.Impact](),
}, {
	ID: "preview-correction", Method: http.MethodPost, Path: realmPath + correctionPreviewPath, Tag: "previews",
	Summary:     "What a correction would pay, take back and write off now, with nothing recorded",
	Description: "It needs the permission correct. " + stillReading,
	Body:        reflect.TypeFor[reprice.Terms](), Answer: reflect.TypeFor[reprice.Preview](),
	Conflict: "The command correct would refuse these terms.",
}, {
	ID: "get-checkpoint", Method: http.MethodGet, Path: realmPath + "/checkpoint", Tag: "reads",
	Summary: "A signed note of the realm, its position and its hash", Description: forStaff,
	Text: echo.MIMETextPlain, AnswerDescription: "An Ed25519 signed note.",
}, {
	ID: "get-metrics", Method: http.MethodGet, Path: realmMetricsPath, Tag: "operations",
	Summary: "The realm's economy and webhooks, for Prometheus", Description: forStaff,
	Text: echo.MIMETextPlain, AnswerDescription: "Metrics in the text format of Prometheus.",
}, {
	ID: "export-log", Method: http.MethodGet, Path: realmPath + "/export", Tag: "reads",
	Summary: "The log as JSON Lines, one commit a line", Description: forStaff,
	Params: reflect.TypeFor[exportParams](), Text: exportType,
	AnswerDescription: "The commits in order. The stream is complete only if its last line is the commit at " + untilHeader + ".",
	Counts:            map[string]string{untilHeader: "The position of the last commit."},
}, {
	ID: "start-rebuild", Method: http.MethodPost, Path: realmPath + rebuildPath, Tag: "operations",
	Summary:     "Rebuild the realm's views from its log, while it serves",
	Description: openapi.Needs(access.Rebuild) + " It answers at once; get-rebuild on the same node says how it goes.",
	Status:      http.StatusAccepted, Answer: reflect.TypeFor[projections.Rebuild](),
}, {
	ID: "create-token", Method: http.MethodPost, Path: tokensPath, Tag: "operations",
	Summary:     "Make a token with which one player's client reads their own account and feed",
	Description: openapi.Needs(access.CreateToken) + " It has no idempotency key, and is not recorded. The body may be left out.",
	Params:      reflect.TypeFor[playerParams](), Body: reflect.TypeFor[tokenRequest](), Answer: reflect.TypeFor[playerToken](),
}, {
	ID: "list-realms", Method: http.MethodGet, Path: "/v1/realms", Tag: "root",
	Summary: "Every realm",
	Answer:  reflect.TypeFor[realmList](),
}, {
	ID: "create-realm", Method: http.MethodPost, Path: "/v1/realms", Tag: "root",
	Summary: "Create a realm",
	Body:    reflect.TypeFor[newRealm](), Status: http.StatusCreated, Answer: reflect.TypeFor[realmInfo](),
}, {
	ID: "move-test-clock", Method: http.MethodPost, Path: "/v1/test-clock", Tag: "root",
	Summary: "Move the test clock forward, and expire what is due",
	Body:    reflect.TypeFor[testClock](), Answer: reflect.TypeFor[testClock](),
}, {
	ID: "list-master-keys", Method: http.MethodGet, Path: masterKeysPath, Tag: "root",
	Summary: "The ids of the master keys that this node holds",
	Answer:  reflect.TypeFor[MasterKeys](),
}, {
	ID: "get-health", Method: http.MethodGet, Path: "/healthz", Tag: "health", Access: openapi.NoKey,
	Summary: "Whether the process is alive",
	Answer:  reflect.TypeFor[health](),
}, {
	ID: "get-readiness", Method: http.MethodGet, Path: "/readyz", Tag: "health", Access: openapi.NoKey,
	Summary: "Whether the node can serve",
	Answer:  reflect.TypeFor[health](),
}}
