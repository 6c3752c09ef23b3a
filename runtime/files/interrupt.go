package files

import (
	"context"
	"io"
	"os"
	"syscall"
	"time"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Interruptible returns a reader that gives up when ctx ends, even while no input comes.
func Interruptible(ctx context.Context, r io.Reader) io.Reader {
	if already, ok := r.(*interruptible); ok {
		r = already.input
	}
	return &interruptible{ctx: ctx, input: r}
}

type interruptible struct {
	ctx    context.Context
	input  io.Reader
	buffer []byte
}

func (r *interruptible) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	if file, ok := r.input.(*os.File); ok && file.SetReadDeadline(time.Time{}) == nil {
		defer onCancel(r.ctx, func() { _ = file.SetReadDeadline(time.Now()) })() // it has just taken a deadline
		n, err := file.Read(p)
		if err != nil && r.ctx.Err() != nil {
			err = r.ctx.Err()
		}
		return n, err
	}
	// Nothing can end any other read, so it is left behind, with a buffer that the caller will not reuse.
	var n int
	var err error
	buffer, done := vec.Sized(&r.buffer, len(p)), make(chan struct{})
	go func() {
		defer close(done)
		n, err = r.input.Read(buffer)
	}()
	select {
	case <-done:
		return copy(p, buffer[:n]), err
	case <-r.ctx.Done():
		return 0, r.ctx.Err()
	}
}

// openPipe opens a named pipe, which waits for a writer. If ctx ends first, it stands in for one.
func openPipe(ctx context.Context, path string) (io.ReadCloser, error) {
	opened := make(chan struct{})
	defer onCancel(ctx, func() {
		for {
			if writer, err := os.OpenFile(path, os.O_WRONLY|syscall.O_NONBLOCK, 0); err == nil {
				_ = writer.Close() // nothing was written
			}
			select {
			case <-opened:
				return
			case <-time.After(time.Millisecond):
			}
		}
	})()
	defer close(opened)
	return os.Open(path)
}

// onCancel calls f if ctx ends before stop is called. Stop waits for f.
func onCancel(ctx context.Context, f func()) (stop func()) {
	done := make(chan struct{})
	prevent := context.AfterFunc(ctx, func() { f(); close(done) })
	return func() {
		if !prevent() {
			<-done
		}
	}
}
