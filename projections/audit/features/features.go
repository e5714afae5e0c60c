// Package features works the rules out a second time, with a type for each
// feature. Each keeps its own state, names the others that it needs as fields,
// and lists its commands and expiries in its Handlers method.
//
// Nothing here may call a decision or a fold of the aggregates.
package features

import (
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/projections/audit/replay"
)

// Records are the parts of the features' state that a server's views are compared with.
type Records struct {
	Levels  *Levels
	Ladders *Ladders
}

// Register teaches an engine every feature.
func Register(e *replay.Engine) Records {
	var (
		draws   = &draws{Engine: e}
		jobs    = newJobs(e)
		levels  = &Levels{Engine: e}
		limits  = &rewardLimits{Engine: e}
		ladders = &Ladders{Engine: e, changes: map[string]int64{}}
		seasons = newSeasons(e, ladders)
		wagers  = &wagers{Engine: e, draws: draws, levels: levels}

		packs     = &packs{Engine: e, draws: draws}
		rules     = newRuleSets(e, packs, seasons)
		players   = &players{Engine: e, draws: draws, levels: levels, packs: packs, awaiting: map[player.ID]bool{}}
		servers   = &servers{Engine: e, all: map[presence.Server]gameServer{}}
		presences = newPresences(e, players, servers)
		arenas    = &arenas{Engine: e, places: map[string]*place{}}
		stashes   = &stashes{Engine: e}
		matches   = &matches{
			Engine: e, arenas: arenas, ladders: ladders, levels: levels, presences: presences, stashes: stashes, wagers: wagers,
		}
		challenges = &challenges{Engine: e, draws: draws, matches: matches}
		exchanges  = newExchanges(e)
		prizes     = &prizes{Engine: e}
		trades     = &trades{Engine: e, levels: levels, limits: limits}
		standings  = &standings{Engine: e, challenges: challenges, ladders: ladders, packs: packs, presences: presences}
		webhooks   = &webhooks{Engine: e, all: map[string]*receiver{}}
		debts      = newDebts(e)
	)
	e.Register(
		&lifecycle{Engine: e, packs: packs, rules: rules, webhooks: webhooks},
		limits,
		ladders,
		webhooks,
		rules,
		packs,
		newKeys(e),
		players,
		newCorrections(e),
		jobs,
		exchanges,
		&counters{Engine: e, limits: limits, exchanges: exchanges, packs: packs},
		seasons,
		debts,
		newRepricing(e, jobs, debts, limits, exchanges.caps),
		&payments{Engine: e},
		&duels{Engine: e, servers: servers, draws: draws, levels: levels, limits: limits},
		&cardShop{Engine: e},
		prizes,
		trades,
		challenges,
		matches,
		arenas,
		&sessions{Engine: e, servers: servers, arenas: arenas, stashes: stashes},
		servers,
		presences,
		stashes,
		&freezes{Engine: e, challenges: challenges, presences: presences, stashes: stashes},
		standings,
		&merges{
			Engine: e, standings: standings, players: players, levels: levels, limits: limits, packs: packs,
			exchanges: exchanges, prizes: prizes, trades: trades, wagers: wagers, stashes: stashes,
		},
		&erasures{Engine: e, standings: standings},
	)
	return Records{Levels: levels, Ladders: ladders}
}
