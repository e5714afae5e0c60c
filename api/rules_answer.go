package api

import (
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/labstack/echo/v4"

	"starledger/aggregates/ruleset"
	"starledger/projections/rules"
)

// maxKeptRules is how many encoded rule sets a realm keeps: the current version for
// staff, for servers and for readers without a key, and one more.
const maxKeptRules = 4

// rulesAnswer is the answer of get-rules, which may have many megabytes. It is encoded
// once, and only for a caller who has room for it.
type rulesAnswer struct {
	stored  rules.Stored
	toStaff bool
	hidden  []ruleset.Setting
	kept    *keptRules
}

// keptRules are a realm's answers that were last used, the latest first.
type keptRules struct {
	mu      sync.Mutex
	answers []keptAnswer
}

type keptAnswer struct {
	// publication has the digest and the time, which tell versions of one number apart after a restore.
	publication rules.Publication
	toStaff     bool
	hidden      []ruleset.Setting
	encode      func() (publicAnswer, error)
}

func (a rulesAnswer) send(c echo.Context) error {
	encode, err := a.kept.find(a, func() error { return passOf(c).holdAnswer(a.stored.Size, 0) })
	if err != nil {
		return err
	}
	answer, err := encode()
	if err != nil {
		return err
	}
	return answer.send(c, a.toStaff)
}

func (a rulesAnswer) encode() (publicAnswer, error) {
	published, err := a.stored.Show(a.toStaff, a.hidden)
	if err != nil {
		return publicAnswer{}, err
	}
	body, err := json.Marshal(published, json.Deterministic(true))
	return newPublicAnswer(append(body, '\n')), err
}

// find returns the function that encodes an answer once for all its callers. It calls
// makeRoom before it takes on an answer that it lacks.
func (k *keptRules) find(a rulesAnswer, makeRoom func() error) (func() (publicAnswer, error), error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	found := keptAnswer{publication: a.stored.Publication, toStaff: a.toStaff, hidden: a.hidden}
	i := slices.IndexFunc(k.answers, func(kept keptAnswer) bool {
		return kept.publication == found.publication && kept.toStaff == found.toStaff && slices.Equal(kept.hidden, found.hidden)
	})
	if i >= 0 {
		found = k.answers[i]
		k.answers = slices.Delete(k.answers, i, i+1)
	} else {
		if err := makeRoom(); err != nil {
			return nil, err
		}
		found.encode = sync.OnceValues(a.encode)
	}
	k.answers = slices.Insert(k.answers[:min(len(k.answers), maxKeptRules-1)], 0, found)
	return found.encode, nil
}
