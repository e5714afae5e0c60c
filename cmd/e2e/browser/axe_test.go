package browser

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/chromedp/chromedp"
)

const axePackage = "axe-core@4.14.1"

// axeSource is the script of axe-core, from npm.
var axeSource = sync.OnceValues(func() (source []byte, err error) {
	dir, err := os.MkdirTemp("", "axe")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	install := exec.Command("npm", "install", "--prefix", dir, "--no-audit", "--no-fund", "--ignore-scripts", "--prefer-offline", axePackage)
	if output, err := install.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("install %s: %w\n%s", axePackage, err, output)
	}
	return os.ReadFile(filepath.Join(dir, "node_modules", "axe-core", "axe.min.js"))
})

// violations runs axe-core with some options, and describes its serious and critical findings.
func (b *tab) violations(options map[string]any) []string {
	b.Helper()
	if !eval[bool](b, `Boolean(window.axe)`) {
		source, err := axeSource()
		if err != nil {
			b.Fatal(err)
		}
		run(b, chromedp.Evaluate[bool](string(source)+"\n;true"))
	}
	return eval[[]string](b, `axe.run({resultTypes: ['violations'], preload: false, ...$1}).then(({violations}) => violations
		.filter(({impact}) => ['serious', 'critical'].includes(impact))
		.map(({id, nodes}) => id + ' ×' + nodes.length + ': ' + nodes[0].html + '\n' + nodes[0].failureSummary))`, options)
}

// accessible has axe-core check the page by all of its rules on a desktop. On a phone, in the dark
// theme, it checks those that depend on layout and colour. It does nothing outside CI, since it downloads axe-core.
func (b *tab) accessible(name string) {
	b.Helper()
	if os.Getenv("CI") == "" {
		return
	}
	for _, view := range []struct {
		width   int64
		scheme  string
		options map[string]any
	}{
		{phone, "dark", map[string]any{"runOnly": []string{"color-contrast", "link-in-text-block", "scrollable-region-focusable"}}},
		{desktop, "light", nil},
	} {
		b.emulate(view.width, view.scheme)
		for _, violation := range b.violations(view.options) {
			b.Errorf("%s, %d pixels wide and %s, breaks %s", name, view.width, view.scheme, violation)
		}
	}
}
