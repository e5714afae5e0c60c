//go:build unix

package processes

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"
)

// buildRelease runs GoReleaser for this machine alone, and returns the folder of its output.
func buildRelease(t *testing.T, version string) string {
	dir := t.TempDir()
	config := readText(t, ".goreleaser.yaml") + fmt.Sprintf("dist: %s/dist\nsnapshot: {version_template: %s}\n", dir, version)
	config = regexp.MustCompile(`goos: \[.*`).ReplaceAllString(config, "goos: ["+runtime.GOOS+"]")
	config = regexp.MustCompile(`goarch: \[.*`).ReplaceAllString(config, "goarch: ["+runtime.GOARCH+"]")
	path := filepath.Join(dir, "goreleaser.yaml")
	must(t, os.WriteFile(path, []byte(config), 0o600))
	tool(t, clone, nil, "goreleaser", "release", "--snapshot", "--config", path)
	return filepath.Join(dir, "dist")
}

func TestAnArchiveAndAnInstallBothRunOutsideTheClone(t *testing.T) {
	if os.Getenv("CI") == "" {
		t.Skip("skipped: it compiles every dependency again; set CI=true to run it")
	}
	t.Parallel()
	dist := buildRelease(t, "1.2.3")
	read := func(path ...string) string {
		content, err := os.ReadFile(filepath.Join(dist, filepath.Join(path...)))
		must(t, err)
		return string(content)
	}
	name := "starledger_v1.2.3_" + runtime.GOOS + "_" + runtime.GOARCH
	want := fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256([]byte(read(name+".tar.gz"))), name)
	if got := read("checksums.txt"); got != want {
		t.Errorf("the checksums are %q, want %q", got, want)
	}
	tool(t, dist, nil, "tar", "-xzf", name+".tar.gz")
	contains(t, read(name, "completions/_starledger"), "#compdef starledger")
	contains(t, read(name, "THIRD_PARTY_LICENSES"), "== modernc.org/sqlite")
	for _, page := range []string{"README.md", "LICENSE", "docs/api.md", monitoring + "alerts.yml", monitoring + "dashboard.json"} {
		contains(t, read(name, page), readText(t, page))
	}
	released := filepath.Join(dist, name, "starledger")
	contains(t, newShell(t).using(released).ok("--version"), "starledger version v1.2.3 (log format")

	installed := t.TempDir()
	tool(t, clone, []string{"GOBIN=" + installed, "CGO_ENABLED=0"}, "go", "install", "-trimpath", "./cmd/starledger")
	for _, binary := range []string{released, filepath.Join(installed, "starledger")} {
		s := newShell(t).using(binary)
		contains(t, s.ok("demo", "--once"), "Audit passed")
		p := s.serve()
		must(t, p.cmd.Process.Signal(os.Interrupt))
		<-p.exited
		if !p.cmd.ProcessState.Success() {
			t.Errorf("%s serve ended with %v", binary, p.cmd.ProcessState)
		}
	}
}
