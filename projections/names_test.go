package projections_test

import (
	"slices"
	"testing"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/projections"
)

func TestANewNameTakesThePlaceOfTheOldOnesWords(t *testing.T) {
	eachStore(t, func(t *testing.T, open func() projections.Store) {
		log := &history{}
		log.grow(1)
		p := project(t, open(), log)
		expect := func(events []commit.Event, want ...string) {
			t.Helper()
			log.mu.Lock()
			c, _, _ := commit.Seal(log.commits[len(log.commits)-1].Mark(), commit.Header{}, events)
			log.commits = append(log.commits, c)
			log.mu.Unlock()
			got := texts(t, p, c.Position, `select word || ' ' || player from name_words order by 1`)
			if !slices.Equal(got, want) {
				t.Errorf("the index has %v, want %v", got, want)
			}
		}
		expect([]commit.Event{&player.Registered{Player: "bob"}, &player.Registered{Player: "cat"}})
		expect([]commit.Event{&player.Named{Player: "ann", Name: "Old Ann"}, &player.Named{Player: "bob", Name: "Bob"}},
			"ann ann", "bob bob", "oldann ann")
		expect([]commit.Event{&player.Named{Player: "ann", Name: "New"}, &player.Named{Player: "cat", Name: "Cat"}},
			"bob bob", "cat cat", "new ann")
	})
}
