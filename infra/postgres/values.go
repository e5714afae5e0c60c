package postgres

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"starledger/aggregates/kernel/calendar"
	"starledger/projections"
)

// encode returns a value as pgx takes it, and the type of column that it fits,
// which is "" if there is none.
func encode(value any) (any, projections.ColumnType) {
	switch typed := value.(type) {
	case int64:
		return value, projections.Bigint
	case bool:
		return value, projections.Boolean
	case calendar.Instant:
		return pgtype.Timestamptz{Time: typed.Time(), Valid: true}, projections.Timestamptz
	case string:
		return storable(typed), projections.Text
	}
	return nil, ""
}

// storable replaces what PostgreSQL refuses in a text, since one commit with it would stop the views for good.
func storable(text string) string {
	if strings.IndexByte(text, 0) < 0 && utf8.ValidString(text) {
		return text
	}
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\uFFFD"), "\uFFFD")
}

// row is the current row of a query.
type row struct {
	rows    pgx.Rows
	targets []any
}

func (r *row) Scan(destinations ...any) error {
	r.targets = append(r.targets[:0], destinations...)
	for i, destination := range destinations {
		switch typed := destination.(type) {
		case *calendar.Instant:
			r.targets[i] = instantTarget{typed}
		case **calendar.Instant:
			r.targets[i] = optionalInstantTarget{typed}
		}
	}
	return r.rows.Scan(r.targets...)
}

type instantTarget struct{ instant *calendar.Instant }

func (t instantTarget) ScanTimestamptz(value pgtype.Timestamptz) error {
	if !value.Valid || value.InfinityModifier != pgtype.Finite {
		return errors.New("null and infinity are not instants")
	}
	*t.instant = calendar.At(value.Time)
	return nil
}

type optionalInstantTarget struct{ instant **calendar.Instant }

func (t optionalInstantTarget) ScanTimestamptz(value pgtype.Timestamptz) error {
	*t.instant = nil
	if !value.Valid {
		return nil
	}
	*t.instant = new(calendar.Instant)
	return instantTarget{*t.instant}.ScanTimestamptz(value)
}
