package projections

import (
	"cmp"
	"errors"

	"starledger/aggregates/freeze"
	"starledger/aggregates/player"
)

// voiceColumns describe the player p, whose presence, if any, is pr.
const voiceColumns = `
	select p.player, coalesce(pr.can_freeze, false),
		(select coalesce(f.staff, '') from freezes f where f.player = p.player and f.released_at is null),
		exists (select 1 from freezes f where f.staff = p.player and f.released_at is null) `

func scanVoice(row Row, v *freeze.Voice) error {
	var frozenBy *player.ID
	err := row.Scan(&v.Player, &v.Staff, &frozenBy, &v.Holding)
	if v.Frozen = frozenBy != nil; v.Frozen {
		v.FrozenBy = *frozenBy
	}
	return err
}

func (r *Reader) voice(id player.ID) (voice freeze.Voice, err error) {
	if _, err := r.findPlayer(id); err != nil {
		return voice, err
	}
	err = r.q.Query(r.ctx, voiceColumns+`from players p left join presence pr on pr.player = p.player where p.player = $1`,
		[]any{string(id)}, func(row Row) error { return scanVoice(row, &voice) })
	return voice, err
}

// Hearing says whether one player gets what another says.
type Hearing struct {
	Hears bool `json:"hears"`
}

// Hears applies the chat rule of freezes, from which the global chat is exempt.
func (r *Reader) Hears(listener, speaker player.ID, global bool) (Hearing, error) {
	ear, listenerErr := r.voice(listener)
	mouth, err := r.voice(speaker)
	return Hearing{Hears: global || freeze.Hears(ear, mouth)}, cmp.Or(listenerErr, err)
}

var errPageFull = errors.New("the page is full")

// Audience returns a page of the other online players who hear a speaker, in order of id.
func (r *Reader) Audience(speaker player.ID, paging Paging) (page Page[player.ID], err error) {
	const list = "audience"
	mouth, speakerErr := r.voice(speaker)
	first, err := paging.first(list)
	if err = cmp.Or(speakerErr, err); err != nil {
		return page, err
	}
	err = r.q.Query(r.ctx, voiceColumns+`from presence pr cross join players p where pr.online and pr.player >= $1 and p.player = pr.player order by pr.player`,
		[]any{first}, func(row Row) error {
			var ear freeze.Voice
			switch err := scanVoice(row, &ear); {
			case err != nil || ear.Player == speaker || !freeze.Hears(ear, mouth):
				return err
			case len(page.Items) == paging.Limit:
				page.NextCursor = cursorAt(list, string(ear.Player))
				return errPageFull
			}
			page.Items = append(page.Items, ear.Player)
			return nil
		})
	if errors.Is(err, errPageFull) {
		return page, nil
	}
	return page, err
}
