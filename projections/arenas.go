package projections

import (
	"github.com/go-json-experiment/json/jsontext"

	"starledger/aggregates/arena"
)

var arenasTable = newTable("arenas", "arena text, enabled boolean, spawn_a text, spawn_b text",
	"on conflict (arena) do update set enabled = excluded.enabled, spawn_a = excluded.spawn_a, spawn_b = excluded.spawn_b")

// Arena is an arena, and what is going on in it.
type Arena struct {
	arena.Set
	Ready    bool `json:"ready" doc:"True if it is enabled and has both spawns."`
	Matches  int  `json:"matches"`
	Training int  `json:"training"`
	Load     int  `json:"load" doc:"Matches plus solo training."`
}

// Arenas returns a page of the arenas, in order of id.
func (r *Reader) Arenas(paging Paging) (Page[Arena], error) {
	first, err := paging.first("arenas")
	if err != nil {
		return Page[Arena]{}, err
	}
	return readPage(r, "arenas", paging, `
		select a.arena, a.enabled, coalesce(a.spawn_a, ''), coalesce(a.spawn_b, ''), coalesce(l.matches, 0), coalesce(l.training, 0)
		from arenas a left join (
			select arena, count(distinct case when kind = 'match' then id end) as matches, count(case when kind = 'training' then 1 end) as training
			from activities where ended_at is null group by arena) l on l.arena = a.arena
		where a.arena >= $1 order by a.arena limit $2`, []any{first, paging.rows()}, func(row Row) (_ string, a Arena, err error) {
		var spawnA, spawnB string
		err = row.Scan(&a.Arena, &a.Enabled, &spawnA, &spawnB, &a.Matches, &a.Training)
		if spawnA != "" {
			a.SpawnA = jsontext.Value(spawnA)
		}
		if spawnB != "" {
			a.SpawnB = jsontext.Value(spawnB)
		}
		a.Ready, a.Load = a.Set.Ready(), a.Matches+a.Training
		return a.Arena, a, err
	})
}
