//go:build !windows

package rows

import (
	"errors"
	"os"
)

// CreateUnnamed makes a private temporary file that is gone once it is closed, even by a kill.
func CreateUnnamed(dir string) (*os.File, error) {
	f, err := os.CreateTemp(dir, "sqlc-gen-spill-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(f.Name()); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}
