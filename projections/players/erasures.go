package players

import (
	"starledger/aggregates/player"
	"starledger/projections"
)

// foldErasures must come after the batch's names are gathered. No name follows an erasure.
func foldErasures(b *projections.Batch) {
	for _, event := range b.Events() {
		if e, ok := event.(*player.Erasure); ok {
			b.Erase(e, playersTable, `update players set name = null where player = $1`)
			b.Erase(e, namesTable, `delete from names where player = $1`)
			b.Erase(e, wordsTable, `delete from name_words where player = $1`)
		}
	}
}
