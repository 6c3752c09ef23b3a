package files

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"

	"github.com/sqlc-gen/sqlc-gen/runtime/rows"
)

// File is one input of a table: a regular file, or a stream such as a pipe.
type File struct {
	// Path names the file in messages.
	Path string
	// Size is in bytes, and -1 for a stream.
	Size int64

	info     fs.FileInfo // nil for a stream
	stream   *stream
	folders  []folder
	inFolder bool // found by walking, and not named by the user
}

// Handle is an open regular file.
type Handle interface {
	io.ReaderAt
	io.Closer
}

// Open reads the file from its start. What Format.Inspect reads of a stream
// is kept, so that one scan can read it again.
func (f *File) Open() (io.ReadCloser, error) {
	if f.stream != nil {
		return f.stream.open()
	}
	return f.openRegular()
}

// OpenAt opens the file for reading at any offset, and returns its size.
// A stream is first copied to a temporary file.
func (f *File) OpenAt() (Handle, int64, error) {
	if f.stream != nil {
		return f.stream.spool()
	}
	file, err := f.openRegular()
	return file, f.Size, err
}

// openRegular refuses a file that was replaced after it was listed, since its layout would not fit.
func (f *File) openRegular() (*os.File, error) {
	file, err := os.Open(f.Path)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err == nil && (!os.SameFile(info, f.info) || info.Size() < f.Size) {
		err = errors.New("the file changed while it was being read")
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// unchanged reports whether f is the same file as old, with the same size and time.
func (f *File) unchanged(old *File) bool {
	if f.stream != nil || old.stream != nil {
		return f.stream == old.stream
	}
	return f.Size == old.Size && f.info.ModTime().Equal(old.info.ModTime()) && os.SameFile(f.info, old.info)
}

// connector opens a stream. Closing it may leave the reader open.
type connector func(context.Context) (io.Reader, io.Closer, error)

// stream is an input that can be read only once.
type stream struct {
	connect connector

	mutex     sync.Mutex
	ctx       context.Context // of the inspection or scan that is reading
	input     io.Reader
	closer    io.Closer
	head      bytes.Buffer // what was read before the scan
	scanning  bool
	used      bool
	copy      *os.File
	copyBytes int64
}

func (s *stream) open() (io.ReadCloser, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.rewind(s.scanning)
}

// rewind returns a reader from the start. Unless it is the last, it keeps what it reads.
func (s *stream) rewind(last bool) (io.ReadCloser, error) {
	if s.used {
		return nil, errors.New("a pipe can be read only once; use CACHE TABLE to read it again")
	}
	if s.input == nil {
		input, closer, err := s.connect(s.ctx)
		if err != nil {
			return nil, err
		}
		s.input, s.closer = input, closer
	}
	head, rest := bytes.NewReader(s.head.Bytes()), Interruptible(s.ctx, s.input)
	if !last {
		return io.NopCloser(io.MultiReader(head, io.TeeReader(rest, &s.head))), nil
	}
	s.used, s.head = true, bytes.Buffer{}
	return struct {
		io.Reader
		io.Closer
	}{io.MultiReader(head, rest), s.closer}, nil
}

// begin announces an inspection or the scan. It does nothing for a regular file, whose stream is nil.
func (s *stream) begin(ctx context.Context, scan bool) {
	if s != nil {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.ctx, s.scanning = ctx, s.scanning || scan
	}
}

// abandon closes a stream whose inspection was cancelled, since some of its text may be lost.
func (s *stream) abandon() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.input != nil && !s.used {
		s.used, _ = true, s.closer.Close() // the cancellation is what to report
	}
}

// spool copies the stream to a file with no name, which lasts as long as the stream does.
func (s *stream) spool() (Handle, int64, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.copy == nil {
		input, err := s.rewind(true)
		if err != nil {
			return nil, 0, err
		}
		file, err := rows.CreateUnnamed("")
		if err == nil {
			s.copyBytes, err = io.Copy(file, input)
		}
		if err = errors.Join(err, input.Close()); err != nil {
			return nil, 0, err
		}
		s.copy = file
	}
	return struct {
		io.ReaderAt
		io.Closer
	}{s.copy, io.NopCloser(nil)}, s.copyBytes, nil
}

// inFile makes sure that err names the file, once.
func inFile(path string, err error) error {
	if _, placed := errors.AsType[*DataError](err); placed || err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return &DataError{Path: path, Err: err}
}
