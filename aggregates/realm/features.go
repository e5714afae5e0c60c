package realm

import (
	"starledger/aggregates/access"
	"starledger/aggregates/arena"
	"starledger/aggregates/ban"
	"starledger/aggregates/challenge"
	"starledger/aggregates/correction"
	"starledger/aggregates/counter"
	"starledger/aggregates/debt"
	"starledger/aggregates/deck"
	"starledger/aggregates/duel"
	"starledger/aggregates/erasure"
	"starledger/aggregates/exchange"
	"starledger/aggregates/feature"
	"starledger/aggregates/freeze"
	"starledger/aggregates/job"
	"starledger/aggregates/ladder"
	"starledger/aggregates/match"
	"starledger/aggregates/merge"
	"starledger/aggregates/pack"
	"starledger/aggregates/payment"
	"starledger/aggregates/presence"
	"starledger/aggregates/prize"
	"starledger/aggregates/reprice"
	"starledger/aggregates/season"
	"starledger/aggregates/shop"
	"starledger/aggregates/signup"
	"starledger/aggregates/solo"
	"starledger/aggregates/stash"
	"starledger/aggregates/trade"
	"starledger/aggregates/webhook"
)

// State is everything that decisions need. It follows players and open things, not
// history. The zero State is a realm before its first commit. Its features point
// to each other, so it is copied only by Clone.
type State struct {
	Facts

	Keyring     access.Keyring
	Signups     signup.Signups
	Decks       deck.Decks
	Corrections correction.Corrections
	Counters    counter.Counters
	Jobs        job.Jobs
	Duels       duel.Duels
	Packs       pack.Packs
	Shop        shop.Shop
	Prizes      prize.Prizes
	Exchanges   exchange.Exchanges
	Repricing   reprice.Corrections
	Debts       debt.Debts
	Payments    payment.Payments
	Trades      trade.Trades
	Challenges  challenge.Challenges
	Matches     match.Matches
	Arenas      arena.Arenas
	Lobby       presence.Lobby
	Sessions    solo.Sessions
	Ladders     ladder.Ladders
	Seasons     season.Seasons
	Freezes     freeze.Freezes
	Merges      merge.Merges
	Bans        ban.Bans
	Stashes     stash.Stashes
	Webhooks    webhook.Webhooks
	Erasures    erasure.Erasures

	world feature.World
	// registry is nil until the state is first used.
	registry *registry
}

// declare is the list of features, and gives each of them all that it may use.
func (s *State) declare() []feature.Declaration {
	world := &s.world
	world.Rulebook = &s.Rulebook
	world.MayPlay = s.MayPlay
	return []feature.Declaration{
		s.declareRealm(),
		s.Keyring.Declare(world, &s.Keys),
		s.declareWaiting(),
		world.Declare(),
		s.Signups.Declare(world, &s.Packs),
		s.Decks.Declare(world),
		s.Corrections.Declare(world),
		s.Counters.Declare(world),
		s.Jobs.Declare(),
		s.Duels.Declare(world),
		s.Packs.Declare(world),
		s.Shop.Declare(world),
		s.Prizes.Declare(world),
		s.Exchanges.Declare(world),
		s.Repricing.Declare(world, reprice.Uses{Jobs: &s.Jobs, Exchanges: &s.Exchanges, Debts: &s.Debts, Corrected: &s.Corrected}),
		s.Debts.Declare(world),
		s.Payments.Declare(world),
		s.Trades.Declare(world),
		s.Challenges.Declare(world, &s.Lobby, &s.Matches),
		s.Matches.Declare(world, match.Uses{Lobby: &s.Lobby, Arenas: &s.Arenas, Ladders: &s.Ladders, Stashes: &s.Stashes}),
		s.Arenas.Declare(),
		s.Lobby.Declare(world),
		s.Sessions.Declare(world, &s.Lobby, &s.Arenas, &s.Stashes),
		s.Ladders.Declare(world),
		s.Seasons.Declare(world, &s.Ladders, s.outUntil),
		s.Freezes.Declare(world, &s.Lobby, &s.Stashes),
		s.Bans.Declare(world),
		s.Merges.Declare(world, merge.Uses{
			Signups: &s.Signups, Duels: &s.Duels, Packs: &s.Packs, Exchanges: &s.Exchanges, Stashes: &s.Stashes,
		}),
		s.Stashes.Declare(world),
		s.Webhooks.Declare(world, &s.Hooks),
		s.Erasures.Declare(world),
	}
}
