package cli

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/export"
	"starledger/api/client"
)

// partSuffix marks a file for as long as its export is not complete.
const partSuffix = ".part"

// exportToFile continues a file from its last commit, and returns its new last
// one. The file has its own name only while it is complete.
func exportToFile(ctx context.Context, c *client.Client, path string, wanted client.Range) (last int64, err error) {
	lock := flock.New(path + ".lock")
	if locked, err := lock.TryLock(); err != nil {
		return 0, err
	} else if !locked {
		return 0, fmt.Errorf("another export is writing %s", path)
	}
	defer func() { err = errors.Join(err, lock.Unlock()); _ = os.Remove(lock.Path()) }() // An empty file that stays does no harm.

	out := &partFile{path: path, from: path + partSuffix}
	if _, err := os.Stat(path); err == nil {
		if _, err := os.Stat(out.from); err == nil {
			return 0, fmt.Errorf("both %s and %s exist; move one away", path, out.from)
		}
		out.from = path
	}
	mark, err := out.findEnd()
	switch {
	case err != nil:
		return 0, fmt.Errorf("%s cannot be continued, and was left as it is: %w", out.from, err)
	case mark.Position > 0 && wanted.After > mark.Position:
		return 0, fmt.Errorf("%s ends at commit %d, so --after %d would leave a gap", out.from, mark.Position, wanted.After)
	case wanted.Until != 0 && wanted.Until < mark.Position:
		return 0, fmt.Errorf("%s already ends at commit %d, beyond --until %d", out.from, mark.Position, wanted.Until)
	case mark.Position > 0:
		wanted.After, wanted.AfterHash = mark.Position, mark.Hash.String()
	}
	buffered := bufio.NewWriterSize(out, 64<<10)
	left, err := c.Export(ctx, buffered, wanted)
	if err != nil && left.After > wanted.After {
		err = fmt.Errorf("the export broke off after commit %d of %d; run the same command again to resume it: %s",
			left.After, left.Until, err.Error())
	}
	if flushErr := buffered.Flush(); err == nil {
		err = flushErr
	}
	return left.After, errors.Join(err, out.finish(err == nil))
}

// partFile is an export's file. It is left alone until the first write.
type partFile struct {
	path string
	// from is its name now, and size is where its last whole commit ends.
	from string
	size int64
	file *os.File
}

// findEnd returns the mark of the file's last whole commit, if it has one.
func (p *partFile) findEnd() (commit.Mark, error) {
	info, err := os.Stat(p.from)
	if errors.Is(err, fs.ErrNotExist) {
		return commit.Mark{}, nil
	} else if err != nil {
		return commit.Mark{}, err
	} else if !info.Mode().IsRegular() {
		return commit.Mark{}, errors.New("it is not a plain file")
	}
	file, err := os.Open(p.from)
	if err != nil {
		return commit.Mark{}, err
	}
	defer func() { _ = file.Close() }()
	start := max(0, info.Size()-2*export.MaxLineBytes)
	tail, err := io.ReadAll(io.NewSectionReader(file, start, info.Size()-start))
	if err != nil {
		return commit.Mark{}, err
	}
	// Only a line that an export began may be dropped.
	end := bytes.LastIndexByte(tail, '\n') + 1
	rest := tail[end:]
	if opening := []byte(`{"header":`); !bytes.HasPrefix(rest, opening) && !bytes.HasPrefix(opening, rest) {
		return commit.Mark{}, errNotAnExport
	}
	p.size = start + int64(end)
	if p.size == 0 {
		return commit.Mark{}, nil
	}
	tail = bytes.TrimRight(tail[:end], "\r\n")
	record, err := commit.ParseLine(0, tail[bytes.LastIndexByte(tail, '\n')+1:])
	var header commit.Header
	if err != nil || record.Sum() != record.Hash || json.Unmarshal(record.Header, &header) != nil {
		return commit.Mark{}, errNotAnExport
	}
	return commit.Mark{Position: header.Position, Hash: record.Hash}, nil
}

var errNotAnExport = errors.New("its last line is not a commit in UTF-8; give another name")

func (p *partFile) Write(lines []byte) (n int, err error) {
	if p.file == nil {
		part := p.path + partSuffix
		if p.from != part {
			if err := os.Rename(p.from, part); err != nil {
				return 0, err
			}
		}
		// The log holds shop passwords and players' ids.
		if p.file, err = os.OpenFile(part, os.O_WRONLY|os.O_CREATE, 0o600); err != nil {
			return 0, err
		}
		if err := p.file.Truncate(p.size); err != nil {
			return 0, err
		}
	}
	n, err = p.file.WriteAt(lines, p.size)
	p.size += int64(n)
	return n, err
}

// finish closes the file, and gives it its name if it is complete.
func (p *partFile) finish(complete bool) error {
	if !complete {
		if p.file == nil {
			return nil
		}
		return p.file.Close()
	}
	if _, err := p.Write(nil); err != nil {
		return err
	}
	if err := errors.Join(p.file.Sync(), p.file.Close()); err != nil {
		return err
	}
	return os.Rename(p.path+partSuffix, p.path)
}
