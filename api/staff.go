package api

import (
	"cmp"
	"context"
	"net/http"
	"reflect"

	"github.com/labstack/echo/v4"

	"starledger/aggregates/access"
	"starledger/aggregates/realm"
	"starledger/commands"
	"starledger/projections"
)

// directRead is a read for staff that needs no views, and so also works while
// they are away.
type directRead struct {
	read
	answer func(ctx context.Context, params any, at place) (any, error)
}

// place is what a direct read is given.
type place struct {
	*Server
	realm *commands.Realm
	// head includes every commit that was answered before the request.
	head int64
}

func defineDirectRead[P, R any](entry read, answer func(context.Context, *P, place) (R, error)) *directRead {
	entry.audience, entry.params, entry.result = cmp.Or(entry.audience, staff), reflect.TypeFor[P](), reflect.TypeFor[R]()
	return &directRead{
		read:   entry,
		answer: func(ctx context.Context, params any, at place) (any, error) { return answer(ctx, params.(*P), at) },
	}
}

var directReads = []*directRead{
	defineDirectRead(read{id: "search-commits", path: "/commits", summary: "Search the log, refusals included"}, searchCommits),
	defineDirectRead(read{id: "get-commit", path: "/commits/:position", summary: "One commit"}, getCommit),
	defineDirectRead(read{id: "get-actions", path: "/actions", summary: "Who sent some commits, and why"}, getActions),
	defineDirectRead(read{id: "get-log-terms", path: "/log-terms", summary: "The commands, events and refusals to search for"}, getLogTerms),
	defineDirectRead(read{
		id:       "list-personal-keys",
		path:     "/personal-keys",
		summary:  "The keys to the log's names, inventories and address hashes, which a move needs",
		audience: audience(access.ReadPersonalKeys),
	}, listPersonalKeys),
	defineDirectRead(read{
		id: "get-player-data", path: "/players/:player/data",
		summary: "Everything that is held about one player, without other players' ids. Staff's reasons may still name anybody",
	}, getPlayerData),
	defineDirectRead(read{
		id:      statusID,
		path:    "/status",
		summary: "The health of the realm's log and views, as this node sees it",
	}, getStatus),
	defineDirectRead(read{id: "get-rebuild", path: rebuildPath, summary: "This node's latest rebuild of the realm's views"},
		func(_ context.Context, _ *struct{}, at place) (projections.Rebuild, error) {
			return at.Views.Realm(at.realm.ID()).LastRebuild()
		}),
}

// routeStaff adds the routes with which staff investigate and mend a ledger.
func (s *Server) routeStaff() {
	for _, entry := range directReads {
		s.router.GET(realmPath+entry.path, s.serveDirectRead(entry))
	}
	s.router.POST(realmPath+rebuildPath, s.startRebuild)
	s.router.POST(realmPath+rulesCheckPath, s.checkRules)
	s.router.POST(realmPath+jobPlanPath, s.planJob)
	s.router.POST(realmPath+impactPath, s.forecastImpact)
	s.router.POST(realmPath+correctionPreviewPath, s.previewCorrection)
	s.router.GET(masterKeysPath, s.listMasterKeys, s.rootOnly)
}

func (s *Server) serveDirectRead(entry *directRead) echo.HandlerFunc {
	return func(c echo.Context) error {
		ctx, cancel := context.WithTimeout(c.Request().Context(), projections.MaxWait)
		defer cancel()
		who, r, facts, err := s.admitReader(ctx, c, entry.audience)
		if err != nil && entry.id == statusID && who.isRoot() && r != nil {
			// The root key needs no facts to be checked against, and wants the status most now.
			facts, err = &realm.Facts{}, nil
		}
		if err != nil {
			return err
		}
		params := reflect.New(entry.params).Interface()
		if err := bindParams(c, params); err != nil {
			return err
		}
		var result any
		err = s.readInTurn(ctx, c, who, params, func() (err error) {
			result, err = entry.answer(ctx, params, place{Server: s, realm: r, head: facts.Mark.Position})
			return err
		})
		if err != nil {
			return err
		}
		c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
		return writeJSON(c, http.StatusOK, result)
	}
}
