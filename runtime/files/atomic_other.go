//go:build !linux

package files

import (
	"errors"
	"io/fs"
	"os"
)

func exchange(_, _ string) error { return errors.ErrUnsupported }

func createLinkable(string, fs.FileMode) (*os.File, func(string) error, error) {
	return nil, nil, errors.ErrUnsupported
}
