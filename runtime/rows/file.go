package rows

import (
	"errors"
	"os"

	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// File is a temporary file that buffers spill to. It is created on first use
// and has no name, so that nothing is left behind however the process ends.
// One goroutine writes to it at a time.
type File struct {
	Budget *mem.Budget

	file  mem.TempFile
	size  int64
	block []byte
}

// extent is where a chunk lies in a file.
type extent struct {
	file   *File
	offset int64
	length int
	size   int64 // in memory
}

func (f *File) write(b *vec.Batch) (extent, error) {
	if f.file == nil {
		file, err := CreateUnnamed(f.Budget.TempDir)
		if err != nil {
			return extent{}, &spillError{"create", err}
		}
		if f.file = file; f.Budget.Intercept != nil {
			f.file = f.Budget.Intercept(file)
		}
	}
	f.block = AppendBlock(f.block[:0], b)
	if _, err := f.file.WriteAt(f.block, f.size); err != nil {
		return extent{}, &spillError{"write", err}
	}
	e := extent{f, f.size, len(f.block), int64(len(f.block) + 8*b.Len*len(b.Cols))}
	f.size += int64(e.length)
	f.Budget.AddSpilled(int64(e.length))
	return e, nil
}

func (f *File) read(block []byte, offset int64) error {
	if _, err := f.file.ReadAt(block, offset); err != nil {
		return &spillError{"read", err}
	}
	return nil
}

// Close deletes the file. It can then be used again.
func (f *File) Close() {
	if f.file != nil {
		_ = f.file.Close() // nothing in it is needed any more
		f.file, f.size = nil, 0
	}
}

type spillError struct {
	action string
	err    error
}

func (e *spillError) Unwrap() error { return e.err }

func (e *spillError) Error() string {
	cause := e.err
	if path, ok := errors.AsType[*os.PathError](cause); ok {
		cause = path.Err
	}
	return "the query is over its memory limit and cannot " + e.action + " a temporary file: " + cause.Error()
}
