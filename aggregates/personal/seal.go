package personal

import (
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
)

// maxHeldKeys bounds a Sealer's memory to about 30 MB.
const maxHeldKeys = 200_000

// Sealer makes commits for one term of a writer. It never looks a key up: a player whose
// key it does not hold gets another, which the log stores together with the commit. It
// must be discarded once any record that it made may not reach the log.
type Sealer struct {
	random io.Reader
	held   map[player.ID]commit.PersonalKey
}

// NewSealer returns a sealer that takes its keys from a source of random bytes.
func NewSealer(random io.Reader) *Sealer {
	return &Sealer{random: random, held: map[player.ID]commit.PersonalKey{}}
}

// Accounts is what a Sealer asks of the state that a commit was decided on.
type Accounts interface {
	// Erasable reports whether a player has an account whose data is yet to be erased.
	Erasable(id player.ID) bool
}

// Request describes a request with personal data, which could be guessed from its fingerprint.
type Request struct {
	// Masked is the fingerprint of the rest of the request.
	Masked string
	About  []player.ID
}

// Seal is commit.Seal, but from the second format on the record has personal data only in
// boxes. The commit has it in plain. request is zero unless the request had any.
func (s *Sealer) Seal(
	accounts Accounts, after commit.Mark, header commit.Header, events []commit.Event, request Request,
) (*commit.Commit, commit.Record, error) {
	// A field that is blank may no longer ask for the format that it needs.
	header.Format = max(header.Format, commit.FormatOf(events...))
	if header.Format == commit.FirstFormat {
		return commit.Seal(after, header, events)
	}
	p := packing{accounts: accounts, header: header, events: events}
	if err := p.takeOut(request); err != nil {
		return nil, commit.Record{}, err
	}
	made, err := s.close(&p, after.Position+1)
	if err != nil {
		return nil, commit.Record{}, err
	}
	c, record, err := commit.Seal(after, p.header, p.stored)
	if err != nil {
		return nil, commit.Record{}, err
	}
	record.Keys = made
	if record.Size() > commit.MaxBytes {
		// No log takes it, so its keys must serve no later commit.
		for _, key := range made {
			s.Drop(player.ID(key.Player))
		}
	}
	c.Events, c.Result, c.WholeFingerprint = events, header.Result, p.wholeFingerprint
	return c, record, nil
}

// Drop lets go of the keys of some players.
func (s *Sealer) Drop(ids ...player.ID) {
	for _, id := range ids {
		delete(s.held, id)
	}
}

// close encrypts the parcels into the header, and returns the keys that it made for them.
func (s *Sealer) close(p *packing, position int64) (made []commit.PersonalKey, err error) {
	if len(s.held) >= maxHeldKeys {
		clear(s.held)
	}
	for i, parcel := range p.parcels {
		var box commit.Box
		var secrets []byte
		for _, id := range parcel.about {
			key, held := s.held[id]
			if !held {
				key, err = s.newKey(id, position)
				if err != nil {
					return nil, err
				}
				made = append(made, key)
			}
			box.Keys = append(box.Keys, commit.BoxKey{KeyName: key.KeyName, New: !held})
			secrets = append(secrets, key.Secret...)
		}
		box.Data, err = parcel.encrypt(secrets, position, i)
		if err != nil {
			return nil, err
		}
		p.header.Sealed = append(p.header.Sealed, box)
	}
	return made, nil
}

// newKey makes a key, whose id ends in a random part since two writers may try the same position.
func (s *Sealer) newKey(id player.ID, position int64) (commit.PersonalKey, error) {
	const idBytes = 4
	random := make([]byte, idBytes+commit.KeyBytes)
	if _, err := io.ReadFull(s.random, random); err != nil {
		return commit.PersonalKey{}, fmt.Errorf("make a personal key: %w", err)
	}
	name := commit.KeyName{Player: string(id), ID: fmt.Sprintf("%010x%x", position, random[:idBytes])}
	s.held[id] = commit.PersonalKey{KeyName: name, Secret: random[idBytes:]}
	return s.held[id], nil
}

// packing is a commit while its personal data is taken out.
type packing struct {
	accounts Accounts
	header   commit.Header
	// events are as they were decided, and stored as the log gets them.
	events, stored   []commit.Event
	parcels          []*parcel
	wholeFingerprint string
}

// parcel is all that is about the same players.
type parcel struct {
	about []player.ID
	content
}

func (p *packing) takeOut(request Request) error {
	p.stored = slices.Clone(p.events)
	for i, event := range p.events {
		field, about, found := fieldOf(event)
		if !found {
			continue
		}
		value, err := json.Marshal(field.Interface())
		if err != nil {
			return fmt.Errorf("encode %s: %w", event.EventType(), err)
		}
		p.stored[i] = blanked(event)
		p.parcelOf(about...).Events[i] = value
	}
	if part, found := commandsOf(&p.header, p.events); found {
		p.header.Result = spliced(p.header.Result, part.value, []byte(part.blank))
		p.parcelOf(part.about).Commands = jsontext.Value(part.value.Raw)
	}
	if request.Masked != "" {
		p.wholeFingerprint, p.header.Fingerprint = p.header.Fingerprint, request.Masked
		p.parcelOf(request.About...).Fingerprint = p.wholeFingerprint
		if !p.mayKeep(request.About) {
			p.wholeFingerprint = ""
		}
	}
	return nil
}

// parcelOf returns the parcel about some players. If it may not be kept, it goes in no box.
func (p *packing) parcelOf(about ...player.ID) *parcel {
	about = slices.Sorted(slices.Values(about))
	for _, existing := range p.parcels {
		if slices.Equal(existing.about, about) {
			return existing
		}
	}
	added := &parcel{about: about, content: content{Events: map[int]jsontext.Value{}}}
	if p.mayKeep(about) {
		p.parcels = append(p.parcels, added)
	}
	return added
}

// mayKeep is false for data that no erasure could reach, such as the name in a refused registration.
func (p *packing) mayKeep(about []player.ID) bool {
	for _, id := range about {
		registered, opens := p.events[0].(*player.Registered)
		if !p.accounts.Erasable(id) && (!opens || registered.Player != id) {
			return false
		}
	}
	return true
}
