package presence

import (
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/table"
)

// Pack implements table.Row.
func (p Presence) Pack(to table.Writer) table.Writer {
	to = to.Text(string(p.Server)).Bool(p.Online).Bool(p.Hidden).Bool(p.Permissions.Freeze).Bool(p.Permissions.FreezeBypass)
	return to.Text(p.Address).Text(p.Connection).Int(int64(p.JoinedAt)).Bool(p.Stranded)
}

// Unpack implements table.Row.
func (Presence) Unpack(from table.Reader) Presence {
	return Presence{
		Server:      Server(from.Text()),
		Online:      from.Bool(),
		Hidden:      from.Bool(),
		Permissions: Permissions{Freeze: from.Bool(), FreezeBypass: from.Bool()},
		Address:     from.Text(),
		Connection:  from.Text(),
		JoinedAt:    calendar.Instant(from.Int()),
		Stranded:    from.Bool(),
	}
}

// Leaves are those that are remembered of one player, earliest first.
type Leaves []Leave

// Pack implements table.Row. It leaves out the player, who is the row's key.
func (leaves Leaves) Pack(to table.Writer) table.Writer {
	for _, l := range leaves {
		to = to.Text(string(l.Left.Server)).Text(string(l.Left.Cause)).Text(l.Left.Connection).Int(int64(l.Left.HappenedAt))
		to = to.Int(int64(l.At)).Bool(l.Counted)
	}
	return to
}

// Unpack implements table.Row.
func (Leaves) Unpack(from table.Reader) (leaves Leaves) {
	for from != "" {
		left := Left{Server: Server(from.Text()), Cause: Cause(from.Text())}
		left.Stamp = Stamp{Connection: from.Text(), HappenedAt: calendar.Instant(from.Int())}
		leaves = append(leaves, Leave{Left: left, At: calendar.Instant(from.Int()), Counted: from.Bool()})
	}
	return leaves
}
