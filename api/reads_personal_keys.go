package api

import (
	"context"
	"time"

	"starledger/aggregates/kernel/commit"
)

// keysFor is when a request for personal keys stops looking, and answers what it has.
const keysFor = time.Second

// enoughKeys ends such an answer early.
const enoughKeys = 4096

type personalKeysParams struct {
	After int64 `json:"after,omitzero" minimum:"0" doc:"The position after which to look. The default is 0."`
}

type personalKeys struct {
	Items   []commit.PersonalKey `json:"items" doc:"The keys that the commits up to reached were the first to need, but for those of erased players."`
	Reached int64                `json:"reached" doc:"The last position that was looked at. Send it as after, until it is that of the export's end."`
}

func listPersonalKeys(ctx context.Context, p *personalKeysParams, at place) (personalKeys, error) {
	page := personalKeys{Reached: min(p.After, at.head)}
	for began := time.Now(); page.Reached < at.head && len(page.Items) < enoughKeys && time.Since(began) < keysFor; {
		// Each call to the store has a time limit of its own.
		keys, reached, err := at.realm.PersonalKeys(context.WithoutCancel(ctx), page.Reached, at.head)
		if err != nil {
			return personalKeys{}, err
		}
		page.Items, page.Reached = append(page.Items, keys...), reached
	}
	return page, nil
}
