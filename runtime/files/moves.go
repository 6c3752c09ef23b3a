package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// moves records changes to a folder tree, so that they can be taken back.
type moves struct {
	made     []string
	reversed []func() error
}

func (m *moves) makeFolders(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
		return err
	}
	if err := m.makeFolders(filepath.Dir(dir)); err != nil {
		return err
	}
	m.made = append(m.made, dir)
	return os.MkdirAll(dir, 0o777)
}

// replace puts the folder fresh at path. Where the two cannot be exchanged in
// one step, what was there first goes to old, from which a user can take it back after a kill.
func (m *moves) replace(path, fresh, old string) error {
	if err := m.makeFolders(filepath.Dir(path)); err != nil || m.move(exchange, fresh, path) == nil {
		return err
	}
	if _, err := os.Lstat(path); err == nil {
		if err := errors.Join(os.MkdirAll(filepath.Dir(old), 0o777), m.move(os.Rename, path, old)); err != nil {
			return err
		}
	}
	return m.move(os.Rename, fresh, path)
}

func (m *moves) move(how func(from, to string) error, from, to string) error {
	err := how(from, to)
	if err == nil {
		m.reversed = append(m.reversed, func() error { return how(to, from) })
	}
	return err
}

// undo keeps the staging folder if an old partition cannot be moved back out of it.
func (m *moves) undo(staging string) error {
	for _, reverse := range slices.Backward(m.reversed) {
		if err := reverse(); err != nil {
			return err
		}
	}
	err := os.RemoveAll(staging)
	for _, dir := range slices.Backward(m.made) {
		_ = os.Remove(dir) // stays if another writer has put something there
	}
	return err
}
