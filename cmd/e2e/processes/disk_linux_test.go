package processes

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"starledger/cmd/e2e/ledgertest"
)

// smallDisk mounts a file system of its own as the shell's data folder.
func (s shell) smallDisk() (path string) {
	path = filepath.Join(s.dir, defaultData)
	must(s.t, os.Mkdir(path, 0o700))
	if err := unix.Mount("tmpfs", path, "tmpfs", 0, "size=64m,mode=700"); err != nil {
		s.t.Skipf("skipped: this user cannot mount a tmpfs: %v", err)
	}
	s.t.Cleanup(func() { must(s.t, unix.Unmount(path, unix.MNT_DETACH)) })
	return path
}

// refusesWrites waits until commands fail, and checks that the answer, the log
// lines and /readyz tell an operator why.
func (p *process) refusesWrites(advice string) {
	var refused ledgertest.Response
	ledgertest.Eventually(p.T, "a command is refused with the advice: "+advice, func() bool {
		refused = p.Send("grant", `{"player":"ann","stars":1,"reason":"r"}`)
		return refused.Status != 200 && strings.Contains(refused.Body, advice)
	})
	refused.Fails(503, "unavailable", "SQLite", defaultData)
	p.Get("/readyz").Is(503)
	ledgertest.Eventually(p.T, "a log line has the advice", func() bool { return strings.Contains(p.output.String(), advice) })
}

// outlast fills the disk twice under load. The first time the process carries on
// once there is room, and the second time it is killed while the disk is full.
func (s shell) outlast(advice string, fill func(*process) (free func())) {
	p := s.serve("--rules", ledgertest.SmallGame().Dir(s.t))
	p.Register("ann")
	load := startLoad(s.t, p.Caller)
	for _, killed := range []bool{false, true} {
		load.progress()
		free := fill(p)
		p.refusesWrites(advice)
		if killed {
			p.kill()
		}
		free()
		if killed {
			p = s.serve("--listen", p.address())
		}
	}
	load.progress()
	load.verify(p.Ready())
}

func fillDisk(t *testing.T, disk string) (free func()) {
	ballast := filepath.Join(disk, "ballast")
	if err := os.WriteFile(ballast, make([]byte, 65<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("the disk did not fill: %v", err)
	}
	return func() { must(t, os.Remove(ballast)) }
}

func TestAFullDiskIsNamedAndLosesNothing(t *testing.T) {
	t.Run("tmpfs", func(t *testing.T) {
		s := newShell(t)
		disk := s.smallDisk()
		s.outlast("free some space", func(*process) func() { return fillDisk(t, disk) })
	})
	t.Run("at the start", func(t *testing.T) {
		s := newShell(t)
		disk := s.smallDisk()
		for _, first := range []bool{true, false} {
			free := fillDisk(t, disk)
			contains(t, s.fails("serve", "--listen", "127.0.0.1:0"), defaultData, "space")
			free()
			p := s.serve()
			if registered := p.SendKeyed("k", "register-player", `{"player":"ann"}`).OK(); registered.Replayed() == first {
				t.Errorf("the first start: %t, but the answer is %s", first, registered)
			}
			p.interrupt()
		}
	})
	// This one needs no right to mount.
	t.Run("file size limit", func(t *testing.T) {
		newShell(t).outlast("free space", func(p *process) func() {
			var old unix.Rlimit
			must(t, unix.Prlimit(p.cmd.Process.Pid, unix.RLIMIT_FSIZE, nil, &old))
			must(t, unix.Prlimit(p.cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 100_000, Max: old.Max}, nil))
			return func() { _ = unix.Prlimit(p.cmd.Process.Pid, unix.RLIMIT_FSIZE, &old, nil) } // It may be dead.
		})
	})
}

// interrupt stops the process cleanly, which leaves all of the log in log.db.
func (p *process) interrupt() {
	must(p.T, p.cmd.Process.Signal(os.Interrupt))
	<-p.exited
}

// unprivileged returns a shell whose commands file modes bind, even if root runs the tests.
func (s shell) unprivileged() shell {
	const nobody = 65534
	if os.Geteuid() == 0 {
		must(s.t, errors.Join(os.Chmod(filepath.Dir(s.dir), 0o711), os.Chown(s.dir, nobody, nobody)))
		s.adjust = func(cmd *exec.Cmd) {
			// The test binary's own folder is closed to others.
			cmd.Path, cmd.SysProcAttr = "/proc/self/exe", &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		}
	}
	return s
}

func TestAReadOnlyFolderIsNamedAndLosesNothing(t *testing.T) {
	refuses := func(s shell, protect func(on bool), mentions ...string) {
		p := s.serve()
		p.Register("ann")
		p.Grant("ann", 7)
		p.interrupt()
		protect(true)
		contains(s.t, s.fails("serve", "--listen", "127.0.0.1:0"), mentions...)
		protect(false)
		s.serve().Player("ann").Has("stars", "7")
	}
	t.Run("file system", func(t *testing.T) {
		s := newShell(t)
		disk := s.smallDisk()
		refuses(s, func(on bool) {
			must(t, unix.Mount("", disk, "", unix.MS_REMOUNT|map[bool]uintptr{true: unix.MS_RDONLY}[on], ""))
		}, defaultData, "read-only file system")
	})
	for _, name := range []string{".", "log.db", "views", "views/realm-main.db", "index", "index/realm-main.db"} {
		t.Run("mode of "+name, func(t *testing.T) {
			s := newShell(t).unprivileged()
			path := filepath.Join(s.dir, defaultData, name)
			refuses(s, func(on bool) {
				must(t, os.Chmod(path, map[bool]fs.FileMode{true: 0o500, false: 0o700}[on]))
			}, filepath.Join(defaultData, name), "can write")
		})
	}
}

func TestADamagedLogIsNamedAndNeverServed(t *testing.T) {
	const page = 8 << 10
	s := newShell(t)
	p := s.serve("--rules", ledgertest.SmallGame().Dir(t))
	p.Register("ann")
	grant := func(p *process) ledgertest.Response {
		return p.SendKeyed("early", "grant", `{"player":"ann","stars":1234,"reason":"QZXJ"}`)
	}
	first := grant(p).OK()
	for range 300 {
		p.Grant("ann", 1)
	}
	p.Player("ann") // The views then have it all.
	p.interrupt()
	path := filepath.Join(s.dir, defaultData, "log.db")
	sound, err := os.ReadFile(path)
	must(t, err)
	scribbled := func(from, to int) []byte {
		return append(append(bytes.Clone(sound[:from]), bytes.Repeat([]byte{0xA5}, to-from)...), sound[to:]...)
	}
	// No other text is like the reason, so compression leaves it as it is.
	forged := bytes.ReplaceAll(sound, []byte("QZXJ"), []byte("QZXK"))
	put := func(content []byte) { must(t, os.WriteFile(path, content, 0o600)) }

	// Behind a snapshot, damage is found when that commit is next read.
	put(forged)
	p = s.serve()
	grant(p).Fails(503, "unavailable", "commit 3")
	p.Player("ann").Has("stars", "1534")
	p.kill()

	for name, damage := range map[string]struct {
		content []byte
		mention string
	}{
		"its header":    {scribbled(0, 100), "restore the file from a backup"},
		"a page":        {scribbled(5*page, 6*page), "restore the file from a backup"},
		"its end":       {sound[:len(sound)-2*page], "restore the file from a backup"},
		"a single byte": {forged, "commit 3 cannot be used"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, stale := range []string{path + "-wal", path + "-shm", filepath.Join(s.dir, defaultData, "snapshots")} {
				must(t, os.RemoveAll(stale))
			}
			put(damage.content)
			s := shell{t: t, dir: s.dir}
			contains(t, s.fails("serve", "--listen", "127.0.0.1:0"), damage.mention)
		})
	}
	put(sound)
	if again := grant(s.serve()); !again.Replayed() || again.Body != first.Body {
		t.Errorf("with the file put back, the key answers %s", again)
	}
}

func TestALogThatWasEmptiedOrDeletedIsNotTakenForANewOne(t *testing.T) {
	s := newShell(t)
	p := s.serve()
	p.Register("ann")
	p.interrupt()
	s.ok("backup", "saved")
	data := filepath.Join(s.dir, defaultData)
	for _, lose := range []func(string) error{os.Remove, func(path string) error { return os.Truncate(path, 0) }} {
		must(t, lose(filepath.Join(data, "log.db")))
		contains(t, s.fails("serve", "--listen", "127.0.0.1:0"), "log.db has no commit", "starledger restore")
	}
	s.ok("restore", "saved")
	s.serve().Player("ann")
}
