// Package pgtest owns the throwaway PostgreSQL servers that tests start from the
// installed binaries. A server listens on loopback, asks for a password and syncs
// to disk as in production.
package pgtest

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	// waitLimit bounds a start or a stop, crash recovery on a loaded machine included.
	waitLimit = time.Minute
	// pollInterval is how often a starting server is asked whether it is ready.
	pollInterval = 10 * time.Millisecond
	// startAttempts covers another process taking the port before the server does.
	startAttempts = 5
	superuser     = "starledger"
)

// Server is a PostgreSQL server that lasts as long as one test.
type Server struct {
	t         testing.TB
	binaries  string
	dir       string
	account   account
	password  string
	port      int
	databases atomic.Int64

	mu      sync.Mutex
	running *process
}

// Start starts a server, which the test's cleanup stops and removes. Without the
// binaries it skips the test, or fails it if the variable CI is set.
func Start(t testing.TB) *Server {
	t.Helper()
	binaries, err := findBinaries()
	if err != nil {
		lackTool(t, err)
	}
	s := &Server{t: t, binaries: binaries, password: rand.Text()}
	t.Cleanup(func() {
		s.Stop()
		if err := os.RemoveAll(s.dir); err != nil {
			t.Error(err)
		}
	})
	if err := s.initialise(); err != nil {
		t.Fatalf("set up PostgreSQL: %v", err)
	}
	for range startAttempts {
		if s.port, err = freePort(); err == nil {
			err = s.launch()
		}
		if err == nil {
			return s
		}
	}
	t.Fatalf("start PostgreSQL: %v", err)
	return nil
}

// lackTool skips a test that lacks a program, or fails it in CI.
func lackTool(t testing.TB, err error) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(err)
	}
	t.Skip(err)
}

// NewDatabase creates an empty database, and returns its URL with the password of
// a superuser. If the server has ICU, the database sorts text as English does, so
// that code which expects the order of bytes fails here as it would in production.
func (s *Server) NewDatabase(t testing.TB) (url string) {
	t.Helper()
	name := fmt.Sprint("test_", s.databases.Add(1))
	err := execute(s.url("postgres"), "create database "+name+" template template0 locale_provider icu icu_locale 'en'")
	if err != nil {
		err = execute(s.url("postgres"), "create database "+name)
	}
	if err != nil {
		t.Fatalf("create a database: %v", err)
	}
	return s.url(name)
}

// Stop ends the server at once, as a crash would. It may be stopped already.
func (s *Server) Stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running != nil {
		s.running.stop()
		s.running = nil
	}
}

// Restart stops the server if it runs, and returns once it is up again with the
// same port and data. It may be called from any goroutine of the test.
func (s *Server) Restart() {
	s.Stop()
	var err error
	for attempt := range startAttempts {
		time.Sleep(time.Duration(attempt) * time.Second)
		if err = s.launch(); err == nil {
			return
		}
	}
	s.t.Errorf("restart PostgreSQL: %v", err)
}

// Dump returns what pg_dump writes for a database.
func (s *Server) Dump(t testing.TB, url string) []byte {
	t.Helper()
	dump, err := exec.Command(filepath.Join(s.binaries, "pg_dump"), url).Output()
	if err != nil {
		t.Fatalf("pg_dump: %v", err)
	}
	return dump
}

func (s *Server) url(database string) string {
	return fmt.Sprintf("postgres://%s:%s@127.0.0.1:%d/%s?sslmode=disable", superuser, s.password, s.port, database)
}

func execute(url, statement string) error {
	ctx, cancel := context.WithTimeout(context.Background(), waitLimit)
	defer cancel()
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	_, err = conn.Exec(ctx, statement)
	return err
}

func (s *Server) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(s.binaries, name), append([]string{"-D", filepath.Join(s.dir, "data")}, args...)...)
	cmd.Dir = s.dir
	cmd.SysProcAttr = s.account.attributes()
	return cmd
}

func (s *Server) initialise() (err error) {
	if s.account, err = findAccount(); err != nil {
		return err
	}
	// The test's own TempDir is closed to the account that the server runs as.
	if s.dir, err = os.MkdirTemp("", "starledger-postgres-"); err != nil {
		return err
	}
	passwordFile := filepath.Join(s.dir, "password")
	if err := os.WriteFile(passwordFile, []byte(s.password), 0o600); err != nil {
		return err
	}
	if err := s.account.own(s.dir, passwordFile); err != nil {
		return err
	}
	output, err := s.command("initdb", "--no-sync", "--encoding=UTF8", "--locale=C",
		"--auth=scram-sha-256", "--username="+superuser, "--pwfile="+passwordFile).CombinedOutput()
	if err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, output)
	}
	return nil
}

// launch starts the server and waits until it answers.
func (s *Server) launch() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	cmd := s.command("postgres", "-p", fmt.Sprint(s.port),
		"-c", "listen_addresses=127.0.0.1", "-c", "unix_socket_directories=")
	s.running, err = launch(cmd, filepath.Join(s.dir, "server.log"), s.url("postgres"))
	return err
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}
