//go:build !linux

package sqlite

// startWriteback does nothing here: only Linux can start a write without waiting for it.
func startWriteback(string) {}
