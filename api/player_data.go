package api

import (
	"context"

	"starledger/projections"
	"starledger/projections/playerdata"
)

// getPlayerData reads the views first, so that their transaction is over before the log is searched.
func getPlayerData(ctx context.Context, p *historyParams, at place) (data playerdata.PlayerData, err error) {
	err = at.Views.Realm(at.realm.ID()).Read(ctx, at.head, func(r *projections.Reader) (err error) {
		data, err = playerdata.Begin(r, p.Player, at.realm.Now(), p.paging())
		return err
	})
	if err == nil {
		err = data.AddHistory(context.WithoutCancel(ctx), at.realm, at.head, p.paging())
	}
	return data, err
}
