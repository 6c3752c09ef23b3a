package files

import (
	"bufio"
	"context"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Target says where and how a result is written.
type Target struct {
	// Path is a file, or with PartitionBy a folder.
	Path    string
	Format  Format
	Options Options
	// PartitionBy names the columns that become name=value folders.
	PartitionBy []string
	// Overwrite replaces the partitions that are written. Without it, they must hold no file.
	Overwrite bool
	// TempDir is where partitions spill until they are written; "" means the system's temporary folder.
	TempDir string
}

// Output is a result on its way to a target, where it appears whole or not at all.
type Output interface {
	vec.Sink
	// Commit puts the result in place.
	Commit() error
	// Abort discards the result. It does nothing after a Commit that succeeded.
	Abort()
}

// Create starts writing a result with the given columns.
func Create(ctx context.Context, target Target, fields []vec.Field) (Output, error) {
	if err := checkLocal(target.Path); err != nil {
		return nil, err
	}
	if len(target.PartitionBy) > 0 {
		return createPartitioned(ctx, target, fields)
	}
	o := &fileOutput{ctx: ctx, path: target.Path}
	options := target.Options.Without()
	if compression := NameOf(target.Path).Compression; compression != "" && options["compression"] == "" {
		options["compression"] = compression
	}
	err := o.open()
	if err == nil {
		o.buffer = bufio.NewWriterSize(o, 64<<10)
		o.Writer, err = target.Format.NewWriter(o.buffer, fields, options)
	}
	if err != nil {
		o.Abort()
		return nil, inFile(target.Path, err)
	}
	return o, nil
}

// fileOutput writes under a hidden name beside its target, and renames at the
// end. So an input of the query stays readable, even if it is the target.
type fileOutput struct {
	Writer
	ctx    context.Context
	path   string
	file   *os.File
	buffer *bufio.Writer
	// final is the name that file gets, or "" if it has it already.
	final, hidden string
	// link gives file its hidden name, which it may lack until it is whole.
	link func(name string) error
}

func (o *fileOutput) open() (err error) {
	info, statErr := os.Stat(o.path)
	exists := statErr == nil
	switch {
	case exists && info.IsDir():
		return errors.New("it is a folder; name a file, or give PARTITION_BY")
	case IsStream(o.path):
		o.file, err = os.OpenFile(o.path, os.O_WRONLY|os.O_APPEND, 0)
		return err
	case exists && info.Mode().Perm()&0o222 == 0:
		return fs.ErrPermission
	}
	final, mode := o.path, fs.FileMode(0o666)
	if exists {
		mode = info.Mode().Perm()
		if final, err = filepath.EvalSymlinks(o.path); err != nil {
			return err
		}
	}
	o.hidden = hiddenName(filepath.Dir(final))
	if o.file, o.link, err = createLinkable(filepath.Dir(final), mode); err != nil {
		o.link = func(string) error { return nil }
		if o.file, err = os.OpenFile(o.hidden, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); err != nil {
			return err
		}
	}
	if o.final = final; exists {
		return o.file.Chmod(mode) // undoes the umask
	}
	return nil
}

// IsStream reports whether a path is written in place, as a pipe is. A name such as /dev/stdout
// may lead to a regular file, which its opener expects to stay the same file.
func IsStream(path string) bool {
	info, err := os.Stat(path)
	descriptor := strings.HasPrefix(path, "/dev/std") || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/")
	return err == nil && !info.IsDir() && (descriptor || !info.Mode().IsRegular())
}

// hiddenName returns a new name in dir that readers of the folder pass over.
func hiddenName(dir string) string {
	return filepath.Join(dir, ".sqlc-gen-"+strconv.FormatUint(rand.Uint64(), 36)+".tmp")
}

// Write gives errors that name the target, and not the hidden file.
func (o *fileOutput) Write(p []byte) (int, error) {
	n, err := o.file.Write(p)
	return n, inFile(o.path, err)
}

func (o *fileOutput) Commit() error {
	steps := []func() error{o.Close, o.buffer.Flush, o.file.Close}
	if o.final != "" {
		link := func() error { return o.link(o.hidden) }
		rename := func() error { return os.Rename(o.hidden, o.final) }
		steps = []func() error{o.Close, o.buffer.Flush, o.file.Sync, link, o.file.Close, o.ctx.Err, rename}
	}
	for _, step := range steps {
		if err := step(); err != nil {
			o.Abort()
			return inFile(o.path, err)
		}
	}
	o.file = nil
	return nil
}

func (o *fileOutput) Abort() {
	if o.file == nil {
		return
	}
	// The failure that led here is the one to report.
	_ = o.file.Close()
	if o.final != "" {
		_ = os.Remove(o.hidden)
	}
	o.file = nil
}
