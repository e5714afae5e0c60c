package presence

import (
	"cmp"
	"strings"

	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/projections"
	"starledger/projections/players"
)

// Rival is a player on the opponent list.
type Rival struct {
	Player player.ID       `json:"player"`
	Name   *string         `json:"name" doc:"The display name, or null if there is none."`
	Server presence.Server `json:"server"`
	Busy   *string         `json:"busy" doc:"Null for a player who is free, and else duel, trade, match, training, busy or frozen."`
	Reason string          `json:"reason,omitzero" doc:"For a busy player: a server's words for its mark, or else the same as busy."`
	Hidden bool            `json:"hidden,omitzero" doc:"True for a hidden player, whom only staff see."`
}

// Rivals returns a page of the players whom one could challenge: those who are online and not
// banned, free ones first. Only staff see hidden ones. server, unless it is empty, narrows it.
func Rivals(r *projections.Reader, asker player.ID, server presence.Server, paging projections.Paging) (projections.Page[Rival], error) {
	const list = "opponents"
	first, err := paging.First(list)
	if _, missing := players.Find(r, asker); cmp.Or(missing, err) != nil {
		return projections.Page[Rival]{}, cmp.Or(missing, err)
	}
	// The key is "0" for a free player or "1" for a busy one, and then their id.
	section := func(digit, from, test string) string {
		return `select * from (select '` + digit + `' || player as sort_key, player, server, hidden, busy, reason from (
			select pr.player, pr.server, pr.hidden, a.reason, case
				when exists (select 1 from freezes f where f.player = pr.player and f.released_at is null) then 'frozen'
				when a.kind is not null then a.kind
				when (select not exists (select 1 from duel_ends e where e.duel = s.duel)
					from duel_starts s where s.player = pr.player order by s.position desc limit 1) then 'duel' end as busy
			from presence pr left join activities a on a.player = pr.player and a.ended_at is null
				and a.position = (select max(position) from activities latest where latest.player = pr.player)
			where pr.online and pr.player <> $1 and $2 in ('', pr.server) and pr.player >= ` + from + `
				and exists (select 1 from players p where p.player = pr.player and p.standing = 'open')
				and (not pr.hidden or exists (select 1 from presence asker where asker.player = $1 and asker.can_freeze))
		) online_players where busy ` + test + ` order by player limit $5) section_` + digit
	}
	freeFrom, busyFrom := strings.TrimPrefix(first, "0"), ""
	if rest, busy := strings.CutPrefix(first, "1"); busy {
		freeFrom, busyFrom = "~", rest // No id starts with that, or with anything later.
	}
	return projections.ReadPage(r, list, paging, `
		select sort_key, player, (select p.name from players p where p.player = both_sections.player), server, busy,
			coalesce(reason, ''), hidden
		from (`+section("0", "$3", "is null")+` union all `+section("1", "$4", "is not null")+`) both_sections order by sort_key limit $5`,
		[]any{string(asker), string(server), freeFrom, busyFrom, paging.Rows()},
		func(row projections.Row) (key string, rival Rival, err error) {
			err = row.Scan(&key, &rival.Player, &rival.Name, &rival.Server, &rival.Busy, &rival.Reason, &rival.Hidden)
			if rival.Busy != nil && *rival.Busy != string(player.Elsewhere) {
				rival.Reason = *rival.Busy
			}
			return key, rival, err
		})
}
