//go:build unix

package files_test

import (
	"context"
	"errors"
	"io"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
)

func TestSilentPipesCanBeCancelled(t *testing.T) {
	plant(t, nil)
	must(t, errors.Join(syscall.Mkfifo("unopened", 0o600), syscall.Mkfifo("silent", 0o600)))
	writer, err := os.OpenFile("silent", os.O_RDWR, 0)
	must(t, err)
	stdin, feeder := io.Pipe()
	defer func() { must(t, errors.Join(writer.Close(), feeder.Close())) }()
	for _, path := range []string{"unopened", "silent", files.Stdin} {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		_, err := files.Open(ctx, files.Definition{Format: "csv", Paths: []string{path}}, files.Config{Formats: formats, Stdin: stdin})
		if cancel(); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s gave %v", path, err)
		}
	}
}
