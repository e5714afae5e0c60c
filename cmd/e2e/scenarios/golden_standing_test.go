package scenarios

// playStandings bans and merges, and leaves a timed ban that ends when the clock moves.
func playStandings(r *recorder) {
	r.send("register-player", `{"player":"old-eve","name":"Eve"}`)
	r.send("register-player", `{"player":"eve"}`)
	r.send("grant", `{"player":"old-eve","stars":7,"cards":[1],"reason":"r"}`)
	r.send("ban-player", `{"player":"old-eve","reason":"r"}`)
	r.refused("start-duel", `{"player":"old-eve","opponent":1,"kind":"free"}`)
	r.send("unban-player", `{"player":"old-eve","reason":"appeal"}`)
	r.send("ban-player", `{"player":"old-eve","reason":"again","duration":"1h"}`)
	r.send("merge-player", `{"from":"old-eve","into":"eve","reason":"online mode"}`)
	r.refused("player-joined", `{"player":"old-eve","server":"hub"}`)
	r.later("players/old-eve", "players/eve", "players/eve/bans", "players/eve/merges")
}
