package scenarios

// playCorrection publishes a slip of goldenMarket, and corrects it.
func playCorrection(r *recorder) {
	good := r.send("publish-rules", `{"files":%s}`, goldenMarket().Replacing("{up_to: 500}", "{up_to: 50}").JSON()).Get("version").Int()
	r.send("publish-rules", `{"files":%s}`, goldenMarket().Replacing("POW: {S: 5,", "POW: {S: 8,").JSON())
	start := func() string {
		return r.send("start-duel", `{"player":"slip","opponent":1,"kind":"free"}`).Get("duel").Str
	}
	const win = `{"duel":%q,"outcome":"win","rank":"S","axis":"POW"}`
	r.send("import-player", `{"player":"slip"}`)
	first := start()
	r.send("finish-duel", win, first)
	quest := r.send("exchange", `{"player":"slip","exchange":"quest","amounts":{"gold":200}}`).Get("receipt").Str
	r.send("remove", `{"player":"slip","amounts":{"gold":120},"reason":"r"}`)
	open := start()
	r.send("publish-rules", `{"version":%d}`, good)

	job := r.send("correct", `{"paid_under":%d,"as_if":%d,"debt":true,"reason":"r"}`, good+1, good).Get("job").Str
	r.send("correct-player", `{"job":%q,"step":1}`, job)
	r.send("correct-player", `{"job":%q,"step":2}`, job)
	r.refused("correct", `{"paid_under":1,"as_if":999,"reason":"r"}`)
	r.send("finish-duel", win, open)
	r.send("grant", `{"player":"slip","amounts":{"gold":30},"reason":"r"}`)
	r.send("void-duel", `{"duel":%q,"reason":"r"}`, first)
	r.send("void-exchange", `{"receipt":%q,"reason":"r","take_what_is_left":true}`, quest)
	r.samples["corrections"] = job
	r.later("players/slip")
}
