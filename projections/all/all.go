// Package all lists the views.
package all

import (
	"starledger/projections"
	"starledger/projections/activities"
	"starledger/projections/arenas"
	"starledger/projections/balances"
	"starledger/projections/bans"
	"starledger/projections/cards"
	"starledger/projections/challenges"
	"starledger/projections/corrections"
	"starledger/projections/daily"
	"starledger/projections/draws"
	"starledger/projections/duels"
	"starledger/projections/exchanges"
	"starledger/projections/freezes"
	"starledger/projections/jobs"
	"starledger/projections/keys"
	"starledger/projections/levels"
	limitsview "starledger/projections/limits"
	"starledger/projections/matches"
	"starledger/projections/players"
	presenceview "starledger/projections/presence"
	"starledger/projections/profiles"
	"starledger/projections/purchases"
	"starledger/projections/rankings"
	"starledger/projections/rules"
	"starledger/projections/seasons"
	"starledger/projections/servers"
	"starledger/projections/stashes"
	"starledger/projections/trades"
	"starledger/projections/voids"
	"starledger/projections/webhooks"
)

// Views are created and folded in this order. A view comes after those whose tables
// its SQL views are made of, or its fold reads.
var Views = []projections.View{
	rules.View,
	keys.View,
	webhooks.View,
	players.View,
	levels.View,
	daily.View,
	balances.View,
	cards.View,
	voids.View,
	jobs.View,
	corrections.View,
	activities.View,
	draws.View,
	duels.View,
	purchases.View,
	exchanges.View,
	trades.View,
	limitsview.View,
	challenges.View,
	matches.View,
	profiles.View,
	rankings.View,
	seasons.View,
	presenceview.View,
	servers.View,
	arenas.View,
	freezes.View,
	bans.View,
	stashes.View,
}
