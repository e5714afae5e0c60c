package players

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"starledger/aggregates/kernel/fuzzy"
	"starledger/aggregates/player"
	"starledger/projections"
)

const (
	// maxIndexed is how many characters of a word, with the later ones, the index keeps.
	maxIndexed = 16
	// maxCandidates is how many entries of the index a search reads for one word.
	maxCandidates = 2000
	// maxWordsTried is how many typed words are tried, until one is rare enough to be read whole.
	maxWordsTried = 4
	// backlogPerBatch is how many names of migrated tables one batch indexes.
	backlogPerBatch = 5000

	// afterAll ends the range of the texts that have a start.
	afterAll = string(unicode.MaxRune)
)

var wordsTable = projections.NewTable("name_words", "word text, player text", "on conflict do nothing")

// indexed returns the part of a word that the index keeps.
func indexed(word string) string {
	letters := []rune(word)
	return string(letters[:min(len(letters), maxIndexed)])
}

func addWords(b *projections.Batch, id player.ID, name string) {
	for _, tail := range fuzzy.Tails(name) {
		b.Add(wordsTable, indexed(tail), string(id))
	}
}

var wordsLookup = projections.NewLookup(`with wanted (player) as (values %s)
	select distinct n.player from wanted w cross join name_words n where n.player = w.player`, projections.Text)

// dropWords removes the words of some players' names. It first asks who has any, since
// most names are first ones and each removal is a statement.
func dropWords(b *projections.Batch, ids []player.ID) {
	b.Flush(wordsTable)
	var renamed []string
	b.Fail(wordsLookup.Run(b.Reader, projections.TextKeys(ids), func(row projections.Row) error {
		renamed = append(renamed, "")
		return row.Scan(&renamed[len(renamed)-1])
	}))
	for _, id := range renamed {
		b.Exec(wordsTable, `delete from name_words where player = $1`, id)
	}
}

// named is a player with the name that they may have.
type named struct {
	id   player.ID
	name string
}

func scanNamed(row projections.Row, n *named) error { return row.Scan(&n.id, &n.name) }

// indexBacklog indexes some of the names that were stored before there was an index.
func indexBacklog(b *projections.Batch) {
	var doneUntil string
	waiting, err := b.One(`select done_until from name_backlog`, nil, &doneUntil)
	if b.Fail(err) || !waiting {
		return
	}
	next, err := projections.ReadAll(b.Reader,
		`select player, coalesce(name, '') from players where player > $1 order by player limit $2`,
		scanNamed, doneUntil, int64(backlogPerBatch))
	b.Fail(err)
	for _, n := range next {
		addWords(b, n.id, n.name)
	}
	if len(next) < backlogPerBatch {
		b.Exec(wordsTable, `delete from name_backlog`)
	} else {
		b.Exec(wordsTable, `update name_backlog set done_until = $1`, string(next[len(next)-1].id))
	}
}

// Found are the players that a search found.
type Found struct {
	Items []Listing `json:"items" doc:"Whole matches first, then those by id, by the name's start, and by any of its words."`
	More  bool      `json:"more" doc:"True if some may have been left out."`
}

// The ranges of an index that a search reads: the texts from $1 to before $2, and at most $3 rows.
const (
	byID = `select p.player, coalesce(p.name, '') from players p
		where lower(p.player) >= $1 and lower(p.player) < $2 and ` + NotClosed + ` order by lower(p.player), p.player limit $3`
	byName = `select p.player, coalesce(p.name, '') from names n cross join players p
		where n.folded >= $1 and n.folded < $2 and p.player = n.player and ` + NotClosed + ` order by n.folded, n.player limit $3`
	byWord = `select p.player, coalesce(p.name, '') from name_words w cross join players p
		where w.word >= $1 and w.word < $2 and p.player = w.player and ` + NotClosed + ` order by w.word, w.player limit $3`
)

func startingWith(r *projections.Reader, query, start string, most int) ([]named, error) {
	return projections.ReadAll(r, query, scanNamed, start, start+afterAll, int64(most))
}

// Search returns those whose id starts with a text, and those whose name matches it.
func Search(r *projections.Reader, text string, limit int) (found Found, err error) {
	typed := fuzzy.Words(text)
	if len(typed) == 0 {
		return found, projections.Invalid("q has nothing to search for")
	}
	id := strings.TrimSpace(text)
	if parsed, err := player.ParseID(id); err == nil {
		id = string(parsed)
	}
	ids, idErr := startingWith(r, byID, strings.ToLower(id), limit+1)
	names, nameErr := startingWith(r, byName, foldName(text), limit+1)
	words, complete, err := matchingWords(r, typed)
	if err := cmp.Or(idErr, nameErr, err); err != nil {
		return found, err
	}

	// A whole id or name comes first, so that longer ones cannot crowd it out.
	var exact, whole, others []player.ID
	for _, n := range slices.Concat(ids, names, words) {
		switch {
		case string(n.id) == id:
			exact = append(exact, n.id)
		case fuzzy.RankOf(typed, n.name) == fuzzy.Whole:
			whole = append(whole, n.id)
		default:
			others = append(others, n.id)
		}
	}
	best := firstDistinct(slices.Concat(exact, whole, others), limit+1)
	found.More = len(best) > limit || !complete
	found.Items, err = listingsOf(r, best[:min(limit, len(best))])
	return found, err
}

// matchingWords returns those whose names match, best first, and whether they are all.
func matchingWords(r *projections.Reader, typed []string) (matching []named, complete bool, err error) {
	candidates, err := startingWith(r, byWord, indexed(strings.Join(typed, "")), maxCandidates)
	complete = len(candidates) < maxCandidates
	if len(typed) > 1 && err == nil {
		// A name with the words in another order has each of them, so the rows of any one will do.
		longest := slices.SortedStableFunc(slices.Values(typed), func(a, b string) int { return len(b) - len(a) })
		rare := false
		for i := 0; i < min(len(longest), maxWordsTried) && !rare && err == nil; i++ {
			var more []named
			more, err = startingWith(r, byWord, indexed(longest[i]), maxCandidates)
			candidates = append(candidates, more...)
			rare = len(more) < maxCandidates
		}
		complete = complete && rare
	}
	var byRank [fuzzy.NoMatch + 1][]named
	for _, n := range candidates {
		rank := fuzzy.RankOf(typed, n.name)
		byRank[rank] = append(byRank[rank], n)
	}
	return slices.Concat(byRank[:fuzzy.NoMatch]...), complete, err
}

func firstDistinct(ids []player.ID, most int) (distinct []player.ID) {
	for _, id := range ids {
		if len(distinct) < most && !slices.Contains(distinct, id) {
			distinct = append(distinct, id)
		}
	}
	return distinct
}

var listingLookup = projections.NewLookup(`with wanted (player) as (values %s)
	select `+listingColumns+`from wanted w cross join players p where p.player = w.player`, projections.Text)

// listingsOf returns the listings of registered players, in their order.
func listingsOf(r *projections.Reader, ids []player.ID) ([]Listing, error) {
	listings := make([]Listing, len(ids))
	return listings, listingLookup.Run(r, projections.TextKeys(ids), func(row projections.Row) error {
		var l Listing
		if err := scanListing(row, &l); err != nil {
			return err
		}
		listings[slices.Index(ids, l.Player)] = l
		return nil
	})
}
