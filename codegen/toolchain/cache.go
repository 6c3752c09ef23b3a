package toolchain

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Bounds on what is kept between runs. The least recently used entries go first.
const (
	maxBuildBytes  = 512 << 20
	maxSourceBytes = 32 << 20
	// inUse is how long an entry is spared after its last use, since another process may be working with it.
	inUse = 15 * time.Minute
)

// cache is a folder of finished builds, each named by a hash of all that went into it.
// It takes no locks: entries appear by renaming, and one that fails its checksum is built again.
type cache struct{ dir string }

// openCache creates the folder, or the user's default one if dir is empty.
func openCache(dir string) (cache, error) {
	if dir = cmp.Or(dir, os.Getenv("SQLC_GEN_CACHE")); dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return cache{}, unavailable("there is no folder for compiled queries (%v); set SQLC_GEN_CACHE to one", err)
		}
		dir = filepath.Join(base, "sqlc-gen")
	}
	dir, err := filepath.Abs(filepath.Join(dir, "builds"))
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err == nil {
		err = checkPrivate(dir)
	}
	if err != nil {
		return cache{}, unavailable("cannot keep compiled queries: %v; set SQLC_GEN_CACHE to a folder of your own", err)
	}
	return cache{dir}, nil
}

func checksum(data []byte) string {
	return fmt.Sprintf("%d %08x\n", len(data), crc32.ChecksumIEEE(data))
}

// find returns the path of an entry, and whether it is there and whole.
func (c cache) find(name string) (string, bool) {
	path := filepath.Join(c.dir, name)
	want, _ := os.ReadFile(path + ".sum") // a missing file matches nothing
	data, err := os.ReadFile(path)
	if err != nil || string(want) != checksum(data) {
		return path, false
	}
	touch(path)
	touch(path + ".sum")
	return path, true
}

// add moves a file from a scratch folder of the cache into it.
func (c cache) add(name, file string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	path := filepath.Join(c.dir, name)
	if err := os.Rename(file, path); err != nil {
		return err
	}
	trim(c.dir, maxBuildBytes)
	return WriteFile(path+".sum", []byte(checksum(data)), 0o600)
}

// touch marks an entry as just used, and reports whether it is there.
func touch(path string) bool { return os.Chtimes(path, time.Time{}, time.Now()) == nil }

// trim removes the oldest entries of dir until the rest fit in limit bytes.
// It is housekeeping, and leaves what it cannot read or remove for the next time.
func trim(dir string, limit int64) {
	entries, _ := os.ReadDir(dir)
	var infos []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range infos {
		path := filepath.Join(dir, info.Name())
		if limit >= 0 {
			limit -= treeSize(path, info)
		}
		if limit < 0 && time.Since(info.ModTime()) > inUse {
			_ = os.RemoveAll(path)
		}
	}
}

func treeSize(path string, info fs.FileInfo) int64 {
	size := info.Size()
	if info.IsDir() {
		entries, _ := os.ReadDir(path)
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil {
				size += treeSize(filepath.Join(path, entry.Name()), info)
			}
		}
	}
	return size
}
