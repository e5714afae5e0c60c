package ledgertest

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Needs skips a test whose tools are not installed, except in CI.
func Needs(t *testing.T, tools ...string) {
	t.Helper()
	for _, tool := range tools {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") == "" {
			t.Skipf("skipped: %s is not installed", tool)
		}
	}
}

// Tool runs a program in a folder, and returns what it printed.
func Tool(t *testing.T, dir string, env []string, name string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", name, args, err, output)
	}
	return string(output)
}

// InstallTypeScriptClient builds the npm package from a copy of its sources, and installs it in the project in dir.
// checkout is the path of the module's root. Outside CI it skips the test.
func InstallTypeScriptClient(t *testing.T, checkout, dir string) {
	t.Helper()
	if os.Getenv("CI") == "" {
		t.Skip("skipped: it downloads npm packages; set CI=true to run it")
	}
	copied := t.TempDir()
	CopyFiles(t, filepath.Join(checkout, "api"), copied,
		"typescript/package.json", "typescript/tsconfig.json", "typescript/src/*.ts", "typescript/src/*/*.ts",
		"console/assets/draw/*", "console/assets/texts.js", "console/assets/texts/en.js")
	source := filepath.Join(copied, "typescript")
	install := []string{"install", "--no-audit", "--no-fund", "--ignore-scripts", "--prefer-offline"}
	Tool(t, source, nil, "npm", install...)
	archive := strings.TrimSpace(Tool(t, source, nil, "npm", "pack", "--silent"))
	Tool(t, dir, nil, "npm", append(install, "--prefix", ".", filepath.Join(source, archive))...)
}

// CopyFiles copies the files of a folder that match some patterns to the same places in another.
func CopyFiles(t *testing.T, from, to string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		names, err := fs.Glob(os.DirFS(from), pattern)
		if len(names) == 0 {
			t.Fatalf("%s has no %s: %v", from, pattern, err)
		}
		for _, name := range names {
			target := filepath.Join(to, name)
			content, err := os.ReadFile(filepath.Join(from, name))
			if err := errors.Join(err, os.MkdirAll(filepath.Dir(target), 0o700), os.WriteFile(target, content, 0o600)); err != nil {
				t.Fatal(err)
			}
		}
	}
}
