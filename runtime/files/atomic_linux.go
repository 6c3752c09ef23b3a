package files

import (
	"io/fs"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// exchange swaps two paths in one step, if the file system can.
func exchange(a, b string) error {
	return unix.Renameat2(unix.AT_FDCWD, a, unix.AT_FDCWD, b, unix.RENAME_EXCHANGE)
}

// createLinkable makes a file in dir that has no name, and so does not outlive a kill, until link gives it one.
func createLinkable(dir string, mode fs.FileMode) (file *os.File, link func(name string) error, err error) {
	const descriptors = "/proc/self/fd/"
	if _, err := os.Stat(descriptors); err != nil {
		return nil, nil, err
	}
	file, err = os.OpenFile(dir, os.O_WRONLY|unix.O_TMPFILE, mode)
	return file, func(name string) error {
		return unix.Linkat(unix.AT_FDCWD, descriptors+strconv.Itoa(int(file.Fd())), unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW)
	}, err
}
