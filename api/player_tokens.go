package api

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"starledger/aggregates/access"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
	"starledger/api/admission"
	"starledger/api/feed"
	"starledger/commands"
	"starledger/commands/catalogue"
	"starledger/projections"
	"starledger/projections/players"
)

const (
	tokensPath = realmPath + "/players/:player/tokens"

	defaultTokenLife = calendar.Duration(15 * time.Minute)
	maxTokenLife     = calendar.Duration(time.Hour)
)

var errBadToken = newProblem(http.StatusUnauthorized, "unauthorized",
	"the player token is not valid, has expired, or ended with the key that made it; ask the game server for a new one")

type tokenRequest struct {
	Duration calendar.Duration `json:"duration,omitzero" doc:"How long the token lasts: 15m by default, and 1h at most."`
}

type playerToken struct {
	Token     string           `json:"token" doc:"A bearer token for the player's own client."`
	Player    player.ID        `json:"player"`
	ExpiresAt calendar.Instant `json:"expires_at" doc:"When it ends, unless the key that made it ends first."`
}

// createToken needs no idempotency key, since it records nothing. Any node answers it.
func (s *Server) createToken(c echo.Context) error {
	ctx, cancel := context.WithTimeout(c.Request().Context(), projections.MaxWait)
	defer cancel()
	who, r, facts, err := s.admitReader(ctx, c, audience(access.CreateToken))
	if err != nil {
		return err
	}
	var params playerParams
	// A key could otherwise read, through its tokens, what it may not read itself.
	if err := cmp.Or(who.require(access.Read), bindParams(c, &params)); err != nil {
		return err
	}
	life, err := readTokenLife(c)
	if err != nil {
		return err
	}
	if err := s.mayHaveToken(ctx, c, r, facts.Mark.Position, params.Player); err != nil {
		return err
	}
	token := access.PlayerToken{
		Realm: r.ID(), Player: params.Player, Maker: who.sender, MasterKey: s.Node.Secrets().Current(),
		ExpiresAt: min(r.Now().Add(life), cmp.Or(who.key.ExpiresAt, calendar.Last)),
	}
	c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
	return writeJSON(c, http.StatusOK, playerToken{
		Token: token.Text(s.Node.Secrets(), facts.UUID, s.hashOf(who.key)), Player: token.Player, ExpiresAt: token.ExpiresAt,
	})
}

func readTokenLife(c echo.Context) (calendar.Duration, error) {
	var request tokenRequest
	body, err := readBody(c, smallBody)
	if err == nil && len(body) > 0 {
		err = catalogue.Decode(body, &request)
	}
	if err == nil && request.Duration > maxTokenLife {
		err = newProblem(http.StatusBadRequest, "invalid_request", "duration is %s; a token lasts at most %s", request.Duration, maxTokenLife)
	}
	return cmp.Or(request.Duration, defaultTokenLife), err
}

func (s *Server) mayHaveToken(ctx context.Context, c echo.Context, r *commands.Realm, head int64, id player.ID) error {
	views := s.Views.Realm(r.ID())
	if err := views.Await(ctx, head); err != nil {
		return err
	}
	return passOf(c).inTurn(ctx, &s.limiters.reads, func() error {
		return views.Read(ctx, head, func(reader *projections.Reader) error {
			account, err := players.Find(reader, id)
			switch account.Standing {
			case player.Merged:
				return projections.NotFound(player.IsMerged, "%s was merged into %s; ask for that player's token", id, account.MergedInto)
			case player.Erased:
				return projections.NotFound(player.IsErased, "the account of %s was erased", id)
			default:
				return err
			}
		})
	})
}

func (s *Server) hashOf(key *access.Key) commit.Hash {
	if key == access.Root {
		return s.rootHash
	}
	return key.Hash
}

// checkToken returns the caller that a player token stands for.
func (s *Server) checkToken(ctx context.Context, text string) (caller, error) {
	token, ok := access.ParsePlayerToken(text)
	if !ok {
		return caller{}, errBadToken
	}
	r, _, err := s.findKey(ctx, token.Realm, func(facts *realm.Facts) *access.Key {
		maker := facts.Keys.Of(token.Maker)
		if maker == nil || !token.Is(text, s.Node.Secrets(), facts.UUID, s.hashOf(maker)) {
			return nil
		}
		return maker
	})
	if errors.Is(err, errBadKey) || err == nil && r.Now() >= token.ExpiresAt {
		return caller{}, errBadToken
	} else if err != nil {
		return caller{}, err
	}
	return caller{sender: token.Maker, realm: token.Realm, token: &token}, nil
}

// admitPlayer counts a token among the strangers, so that players take nothing from the game server that made it.
func (s *Server) admitPlayer(c echo.Context, token *access.PlayerToken) error {
	p, name := passOf(c), token.Realm+" "+string(token.Player)
	p.counted = true
	if !s.limiters.playerRates.Allow(name, time.Now()) {
		return rateLimited("this player's tokens have sent more than %d requests a second; slow down, or follow the feed",
			s.limiters.playerRates.PerSecond)
	}
	return p.admit(c, s.limiters.keyless, admission.Tenant{Realm: strangers, Key: name})
}

// allowTokenOrigins lets any page read the answer to a player token, a refusal too. No
// cookie counts under /v1, so a page has only what its own token gives it.
func allowTokenOrigins(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if strings.HasPrefix(bearerOf(c), access.PlayerTokenPrefix) && strings.HasPrefix(c.Path(), "/v1/") {
			c.Response().Header().Set(echo.HeaderAccessControlAllowOrigin, "*")
			c.Response().Header().Add(echo.HeaderAccessControlExposeHeaders, echo.HeaderRetryAfter)
		}
		return next(c)
	}
}

// preflight answers a browser that asks whether it may send a token to a route.
func (s *Server) preflight(c echo.Context) error {
	if err := s.admitStranger(c, s.limiters.keylessRates); err != nil {
		return err
	}
	header := c.Response().Header()
	header.Set(echo.HeaderAccessControlAllowOrigin, "*")
	header.Set(echo.HeaderAccessControlAllowMethods, http.MethodGet)
	header.Set(echo.HeaderAccessControlAllowHeaders, echo.HeaderAuthorization+", "+feed.LastEventIDHeader)
	header.Set(echo.HeaderAccessControlMaxAge, "7200")
	return c.NoContent(http.StatusNoContent)
}

// routeTokens adds the making of tokens, and a preflight for each route that takes one.
func (s *Server) routeTokens() {
	s.router.POST(tokensPath, s.createToken)
	s.router.OPTIONS(feedPath, s.preflight)
	for _, entry := range reads {
		if entry.audience == owner {
			s.router.OPTIONS(realmPath+entry.path, s.preflight)
		}
	}
}
