package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"starledger/api/client"
)

// maxUnread is how many messages wait for one player. Older ones are dropped.
const maxUnread = 50

// follow tells players what happens to them on any server. The feed resumes by
// itself after a break, so it returns only if it can never go on.
func (g *game) follow(feed *client.Feed) error {
	for {
		commit, err := feed.Next()
		if err != nil {
			return err
		}
		for _, event := range commit.Events {
			var e struct {
				Player      string
				Players     []string
				Card, Terms int
			}
			if event.Topic != "trades" && event.Topic != "freezes" {
				continue
			}
			if err := json.Unmarshal(event.Data, &e); err != nil {
				return err
			}
			switch event.Type {
			case "CardOffered.v1":
				g.tell(fmt.Sprintf("%s offers card %d. To agree, confirm terms %d.", e.Player, e.Card, e.Terms), e.Players...)
			case "TradeSettled.v1":
				g.tell("The cards have been swapped.", e.Players...)
			case "TradeCancelled.v1":
				g.tell("The trade is off.", e.Players...)
			case "PlayerFrozen.v1":
				g.tell("You are frozen. Wait for the staff.", e.Player)
			case "PlayerReleased.v1":
				g.tell("You are free to go.", e.Player)
			}
		}
	}
}

func (g *game) tell(message string, players ...string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, player := range players {
		unread := append(g.inboxes[player], message)
		g.inboxes[player] = unread[max(0, len(unread)-maxUnread):]
	}
}

func (g *game) inbox(_ *http.Request, player string) (string, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	unread := g.inboxes[player]
	delete(g.inboxes, player)
	return strings.Join(unread, "\n"), nil
}
