// Cardserver is a small card-game server on top of starledger's sample game. Its
// players sign in, duel the game's opponents, and swap cards.
//
//	STARLEDGER_KEY=$(starledger keys create cards) go run ./examples/cardserver
//	curl -d name=Alice localhost:9000/players/alice/join
//	curl -d opponent=1 localhost:9000/players/alice/duel
//	curl -d seed=lucky localhost:9000/players/alice/play
//
// A real server would know who is calling. This one takes the path's word for it.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"time"

	"starledger/api/client"
)

func main() {
	listen := flag.String("listen", "127.0.0.1:9000", "the address to serve players on")
	name := flag.String("name", "cards-1", "this server's name in the ledger")
	flag.Parse()
	log.Fatal(run(context.Background(), *listen, *name))
}

func run(ctx context.Context, listen, name string) error {
	// STARLEDGER_URL may list several nodes, with commas between them.
	ledger, err := client.New(client.Options{URL: os.Getenv("STARLEDGER_URL"), Key: os.Getenv("STARLEDGER_KEY")})
	if err != nil {
		return err
	}
	// If the last run crashed, this frees the players whom it left behind.
	if _, err := ledger.Send(ctx, client.Command{Name: "server-started", Body: serverStarted{Server: name}}, nil); err != nil {
		return err
	}
	feed, err := ledger.OpenFeed(ctx, client.FeedOptions{Topics: []string{"trades", "freezes"}})
	if err != nil {
		return err
	}
	defer feed.Close()
	listener, err := net.Listen("tcp", listen)
	if err != nil {
		return err
	}
	fmt.Println("serving players on http://" + listener.Addr().String())

	g := &game{ledger: ledger, name: name, inboxes: map[string][]string{}}
	failed := make(chan error, 2)
	go func() { failed <- g.follow(feed) }()
	go func() { failed <- (&http.Server{Handler: g.routes(), ReadTimeout: 10 * time.Second}).Serve(listener) }()
	return <-failed
}
