//go:build unix

package main

import (
	"archive/zip"
	"bufio"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// run runs a program in an empty folder, far from the clone.
func run(t *testing.T, want string, name string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir = t.TempDir()
	if output, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(output), want) {
		t.Fatalf("%s %v: %v, and want %q in:\n%s", name, args, err, want, output)
	}
}

func TestAnArchiveAndAnInstallBothRunOutsideTheClone(t *testing.T) {
	if os.Getenv("CI") == "" {
		t.Skip("skipped: it compiles every dependency again; set CI=true to run it")
	}
	t.Chdir("../..")
	out, target := t.TempDir(), runtime.GOOS+"/"+runtime.GOARCH
	must(0, release("v1.2.3", out, []string{target}))
	name := "starledger_v1.2.3_" + strings.ReplaceAll(target, "/", "_")
	archive := filepath.Join(out, name+".tar.gz")
	if got, want := must(os.ReadFile(filepath.Join(out, "checksums.txt"))), fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(must(os.ReadFile(archive))), name); string(got) != want {
		t.Errorf("the checksums are %q, want %q", got, want)
	}
	run(t, "", "tar", "-xzf", archive, "-C", out)
	for file, want := range map[string]string{"completions/_starledger": "#compdef starledger", "THIRD_PARTY_LICENSES": "== modernc.org/sqlite", "docs/api.md": "# API"} {
		if !bytes.Contains(must(os.ReadFile(filepath.Join(out, name, file))), []byte(want)) {
			t.Errorf("%s lacks %q", file, want)
		}
	}
	released := filepath.Join(out, name, "starledger")
	run(t, "starledger version v1.2.3 (log format", released, "--version")

	t.Setenv("GOBIN", t.TempDir())
	must(goTool("", "install", "-trimpath", "./cmd/starledger"))
	for _, binary := range []string{released, filepath.Join(os.Getenv("GOBIN"), "starledger")} {
		run(t, "Audit passed", binary, "demo", "--once")
		serve := exec.CommandContext(t.Context(), binary, "serve", "--listen", "127.0.0.1:0")
		serve.Dir = t.TempDir()
		output := must(serve.StdoutPipe())
		must(0, serve.Start())
		greeting := must(bufio.NewReader(output).ReadString('\n'))
		must(0, serve.Process.Signal(os.Interrupt))
		if must(io.Copy(io.Discard, output)); !strings.Contains(greeting, "serving on") || serve.Wait() != nil {
			t.Errorf("%s serve said %q, and ended with %v", binary, greeting, serve.ProcessState)
		}
	}
}

func TestAZipHoldsItsFiles(t *testing.T) {
	archive := must(packZip("folder", []file{{name: "docs/a.md", content: []byte("text")}}))
	if got := must(fs.ReadFile(must(zip.NewReader(bytes.NewReader(archive), int64(len(archive)))), "folder/docs/a.md")); string(got) != "text" {
		t.Errorf("the file holds %q", got)
	}
}
