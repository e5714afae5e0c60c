// Package console owns the web console's files, and the sealed cookie that keeps
// a browser signed in. The pages have no powers of their own: they call the API
// with the key that the user signed in with.
package console

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"sync"
	"time"
)

//go:embed assets
var assets embed.FS

// Shell is the one HTML file. Its scripts draw whichever page the address names.
const Shell = "index.html"

// policy allows the console's own files and nothing else. Trusted Types without
// any policy make a browser refuse to turn a text into markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// contentTypes are not left to package mime, which reads the host's own lists.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
}

type file struct {
	content []byte
	etag    string
}

var files = sync.OnceValue(func() map[string]file {
	found := map[string]file{}
	// Embedded files can always be read.
	root, _ := fs.Sub(assets, "assets")
	_ = fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			content, _ := fs.ReadFile(root, name)
			found[name] = file{content: content, etag: fmt.Sprintf(`"%x"`, sha256.Sum256(content))}
		}
		return nil
	})
	return found
})

// Protect sets the headers that keep other sites from framing, embedding or scripting an answer.
func Protect(header http.Header) {
	header.Set("Content-Security-Policy", policy)
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Referrer-Policy", "same-origin")
}

// ServeFile answers with one of the console's files, or reports that it has no such file.
func ServeFile(w http.ResponseWriter, r *http.Request, name string) bool {
	f, found := files()[name]
	if !found {
		return false
	}
	header := w.Header()
	header.Set("Content-Type", contentTypes[path.Ext(name)])
	// A browser asks each time, so that it never mixes the files of two releases for long.
	header.Set("Cache-Control", "no-cache")
	header.Set("ETag", f.etag)
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(f.content))
	return true
}
