package rulefiles

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"starledger/commands/textfile/spelling"
)

// RulesFile is the name of a rule set's main file, which names its tables.
const RulesFile = "rules.yaml"

const (
	// MaxUploadBytes is the most that rules.yaml and its tables may hold together.
	MaxUploadBytes = 8 << 20
	// MaxRulesFileBytes is the most that rules.yaml may hold.
	MaxRulesFileBytes = 256 << 10

	maxPathLength = 255
)

// File is one file of a rule set, as it is on disk. Name is its path within the
// rule set's folder, with forward slashes.
type File struct {
	Name    string `json:"name" doc:"The file's path in the rule set's folder, with forward slashes."`
	Content []byte `json:"content" doc:"The file's bytes, in base64."`
}

// Collect returns rules.yaml and those of the tables it names that exist, for
// LoadFiles. It fails, with Faults, only if a file is unreadable or too large,
// or rules.yaml is missing.
func Collect(files fs.FS) ([]File, error) {
	l := newLoader(readFrom(files))
	l.ruleSet()
	if l.folder.incomplete {
		return nil, l.faults.listed()
	}
	return l.folder.files, nil
}

// folder reads a rule set's files within MaxUploadBytes, and keeps them.
type folder struct {
	read  readFunc
	files []File
	bytes int
	// incomplete is set when files lacks one that LoadFiles would need in order
	// to give the same answer.
	incomplete bool
}

// readFunc returns a file, of which it may leave out what follows limit bytes.
type readFunc func(name string, limit int) ([]byte, error)

var errUploadTooLarge = fmt.Errorf("takes the rule set's files past %d MiB", MaxUploadBytes>>20)

// open returns a file's content. The error is fit to follow the file's name.
func (f *folder) open(name string) ([]byte, error) {
	if i := f.index(name); i >= 0 {
		return f.files[i].Content, nil
	}
	room, tooLarge := MaxUploadBytes-f.bytes, errUploadTooLarge
	if name == RulesFile {
		room, tooLarge = MaxRulesFileBytes, fmt.Errorf("is larger than %d KiB", MaxRulesFileBytes>>10)
	}
	content, err := f.read(name, room+1)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		f.incomplete = f.incomplete || name == RulesFile
		return nil, errors.New("is not in the rule set's folder")
	case err != nil:
		f.incomplete = true
		return nil, fmt.Errorf("cannot be read: %w", err)
	case len(content) > room:
		f.incomplete = true
		return nil, tooLarge
	}
	f.bytes += len(content)
	f.files = append(f.files, File{Name: name, Content: content})
	return content, nil
}

func (f *folder) index(name string) int {
	return slices.IndexFunc(f.files, func(file File) bool { return file.Name == name })
}

// replace changes the content that is kept of an opened file.
func (f *folder) replace(name string, content []byte) { f.files[f.index(name)].Content = content }

func readFrom(files fs.FS) readFunc {
	return func(name string, limit int) ([]byte, error) {
		// Opening a pipe or a device could wait for ever.
		info, err := fs.Stat(files, name)
		if err != nil {
			return nil, err
		}
		if !info.Mode().IsRegular() {
			return nil, errors.New("it is not a plain file")
		}
		file, err := files.Open(name)
		if err != nil {
			return nil, err
		}
		content, err := io.ReadAll(io.LimitReader(file, int64(limit)))
		return content, errors.Join(err, file.Close())
	}
}

func readUpload(files []File) (readFunc, error) {
	contents, size := make(map[string][]byte, len(files)), 0
	for _, file := range files {
		name, _ := localPath(file.Name)
		if _, repeated := contents[name]; repeated {
			return nil, Faults{{RulesFile, 1, fmt.Sprintf("the upload holds %s twice", spelling.Quote(name))}}
		}
		size += len(file.Content)
		if size > MaxUploadBytes {
			return nil, Faults{{RulesFile, 1, fmt.Sprintf("%s %v", spelling.Quote(name), errUploadTooLarge)}}
		}
		contents[name] = file.Content
	}
	return func(name string, _ int) ([]byte, error) {
		content, ok := contents[name]
		if !ok {
			return nil, fs.ErrNotExist
		}
		return content, nil
	}, nil
}

// localPath cleans a path as it is written on any system, and reports whether
// it stays within the rule set's folder.
func localPath(written string) (string, bool) {
	name := path.Clean(strings.ReplaceAll(written, `\`, "/"))
	unsafe := func(r rune) bool { return r == ':' || unicode.IsControl(r) }
	return name, fs.ValidPath(name) && name != "." && !strings.ContainsFunc(name, unsafe)
}
