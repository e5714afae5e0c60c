package rules

import (
	"fmt"

	"starledger/aggregates/ruleset"
	"starledger/projections"
)

// versionsRecalled is how far back a publication is compared with what earlier ones changed.
const versionsRecalled = 100

// Undone warns of each change that puts back a value which a recent version replaced.
// Files do not say which version they came from, and this is how stale ones show.
func Undone(r *projections.Reader, changes []ruleset.Change) (warnings []ruleset.Warning, err error) {
	left := map[string]ruleset.Change{}
	for _, change := range changes {
		left[change.Path] = change
	}
	err = r.Query(`select version, published_at, changes from rule_sets where version > 1 order by version desc limit $1`,
		[]any{int64(versionsRecalled)}, func(row projections.Row) error {
			var p Publication
			var stored string
			var made []ruleset.Change
			if err := row.Scan(&p.Version, &p.PublishedAt, &stored); err != nil {
				return err
			}
			err := projections.FromJSON(stored, &made)
			for _, earlier := range made {
				if change, found := left[earlier.Path]; found && change.Undoes(earlier) {
					delete(left, change.Path)
					warnings = append(warnings, ruleset.Warning{Code: ruleset.UndoesChange, Path: change.Path, Message: fmt.Sprintf(
						"This undoes a change of version %d, published at %s (%s).", p.Version, p.PublishedAt, earlier)})
				}
			}
			return err
		})
	return warnings, err
}
