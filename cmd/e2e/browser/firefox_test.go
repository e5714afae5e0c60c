package browser

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"starledger/cmd/e2e/ledgertest"
)

// firefoxPrefs leave Firefox one way out: a proxy, on the port that is filled in. It resolves no names.
const firefoxPrefs = `
user_pref("network.proxy.type", 1);
user_pref("network.proxy.http", "127.0.0.1");
user_pref("network.proxy.http_port", %[1]s);
user_pref("network.proxy.ssl", "127.0.0.1");
user_pref("network.proxy.ssl_port", %[1]s);
user_pref("network.proxy.allow_hijacking_localhost", true);
user_pref("network.proxy.allow_bypass", false);
user_pref("network.proxy.failover_direct", false);
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("network.notify.changed", false);
user_pref("dom.security.https_first", false);
user_pref("intl.accept_languages", "en-GB");
user_pref("marionette.port", 0);
`

// firefox is a headless Firefox, driven by its own protocol, Marionette.
type firefox struct {
	*testing.T
	conn    net.Conn
	answers *bufio.Reader
}

// onlyTo starts a proxy that answers for insecureHost with a ledger, and refuses every other host.
func onlyTo(t *testing.T, ledger string) (port string) {
	pass := ledgertest.Proxy(t, ledger)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Host != insecureHost {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		pass.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	address, _ := url.Parse(server.URL) // It is sound.
	return address.Port()
}

// startFirefox starts a Firefox that has a ledger at insecureHost, and can reach nothing else.
func startFirefox(t *testing.T, ledger string) *firefox {
	t.Helper()
	ledgertest.Needs(t, "firefox-esr")
	profile := t.TempDir()
	if err := os.WriteFile(filepath.Join(profile, "user.js"), fmt.Appendf(nil, firefoxPrefs, onlyTo(t, ledger)), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "firefox-esr", "--headless", "--no-remote", "--marionette", "--profile", profile, "about:blank")
	// Firefox would rather crash than connect beyond this machine.
	cmd.Env = append(os.Environ(), "HOME="+profile, "MOZ_DISABLE_NONLOCAL_CONNECTIONS=1", "MOZ_CRASHREPORTER_DISABLE=1")
	// Wait then also waits for the child processes, which have this output too, and write to the profile.
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = io.Discard, io.Discard, ledgertest.HangGuard
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // It is killed.

	f := &firefox{T: t}
	ledgertest.Eventually(t, "Firefox listens", func() bool {
		port, err := os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
		if err == nil {
			f.conn, err = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
		}
		return err == nil
	})
	t.Cleanup(func() { _ = f.conn.Close() })
	f.answers = bufio.NewReader(f.conn)
	f.receive() // Its greeting.
	f.send("WebDriver:NewSession", map[string]any{"timeouts": map[string]any{"script": ledgertest.HangGuard.Milliseconds()}})
	return f
}

// receive reads a message, which is its length, a colon and JSON.
func (f *firefox) receive() gjson.Result {
	f.Helper()
	_ = f.conn.SetReadDeadline(time.Now().Add(2 * ledgertest.HangGuard)) // A closed connection fails below.
	var length int
	if _, err := fmt.Fscanf(f.answers, "%d:", &length); err != nil {
		f.Fatal(err)
	}
	message := make([]byte, length)
	if _, err := io.ReadFull(f.answers, message); err != nil {
		f.Fatal(err)
	}
	return gjson.ParseBytes(message)
}

// send sends a command. Its answer is [1, id, error, result].
func (f *firefox) send(command string, params map[string]any) gjson.Result {
	f.Helper()
	message := script(`[0, 1, $1, $2]`, command, params)
	if _, err := fmt.Fprintf(f.conn, "%d:%s", len(message), message); err != nil {
		f.Fatal(err)
	}
	answer := f.receive()
	if failure := answer.Get("2"); failure.IsObject() {
		f.Fatalf("%s: %s", command, failure.Get("message").Str)
	}
	return answer.Get("3.value")
}

func TestTheDrawCheckGivesTheSameVerdictsInFirefox(t *testing.T) {
	t.Parallel()
	l := serve(t, drawsGame)
	f := startFirefox(t, l.URL)
	f.send("WebDriver:Navigate", map[string]any{"url": "http://" + insecureHost + "/realms/main/check"})
	checkVerdicts(t, playDraws(l), func(expression string) string {
		return f.send("WebDriver:ExecuteScript", map[string]any{"script": "return " + expression, "args": []any{}}).Str
	})
}
