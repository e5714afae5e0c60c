//go:build !unix

package keyfile

import "io/fs"

func keepOwner(string, fs.FileInfo) error { return nil }
