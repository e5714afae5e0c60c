package table

import "strings"

// page is a run of a Packed table's rows. It starts with a key that none of them is
// below, and then has each row's key and value, in order of key.
type page string

func emptyPage(first string) page { return page(Writer(nil).Text(first)) }

func (p page) open() (first string, rows Reader) {
	rows = Reader(p)
	first = rows.Text()
	return first, rows
}

// seek returns where in the page a key's row starts and ends. They are equal if it has none.
func (p page) seek(key string) (start, end int, value Reader) {
	_, rows := p.open()
	for {
		start = len(p) - len(rows)
		if rows == "" {
			return start, start, ""
		}
		if found, value := rows.Text(), rows.Text(); found == key {
			return start, len(p) - len(rows), Reader(value)
		} else if found > key {
			return start, start, ""
		}
	}
}

func (p page) rows() (count int) {
	for _, rest := p.open(); rest != ""; count++ {
		rest.Text()
		rest.Text()
	}
	return count
}

// split returns the page's two halves, unless it has only one row.
func (p page) split() (left, right page, ok bool) {
	_, rows := p.open()
	cut, key := 0, ""
	rows.Text()
	for cut < len(p)/2 {
		rows.Text()
		if rows == "" {
			break
		}
		cut = len(p) - len(rows)
		key = rows.Text()
	}
	if cut == 0 {
		return p, "", false
	}
	// Both are copies, or they would keep the whole text alive.
	return page(strings.Clone(string(p[:cut]))), emptyPage(key) + p[cut:], true
}
