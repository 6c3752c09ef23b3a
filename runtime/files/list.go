package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// lister gathers the files that a table's paths stand for, in the order of their names.
type lister struct {
	table *Table
	files []*File
}

// list finds the table's files as they are now, and the first that it passes
// over for having another format's extension.
func (t *Table) list() (files []*File, passedOver *File, err error) {
	l := lister{table: t}
	for _, path := range t.definition.Paths {
		if err := l.add(path); err != nil {
			return nil, nil, err
		}
	}
	if t.format == nil {
		return l.files, nil, nil
	}
	own := func(f *File) bool { return slices.Contains(t.format.Extensions(), NameOf(f.Path).Extension) }
	if !slices.ContainsFunc(l.files, own) {
		return l.files, nil, nil
	}
	for _, f := range l.files {
		if !f.inFolder || own(f) || NameOf(f.Path).Extension == "" {
			files = append(files, f)
		} else if passedOver == nil {
			passedOver = f
		}
	}
	return files, passedOver, nil
}

func (l *lister) add(path string) error {
	if path == Stdin {
		l.addStream("standard input", func(context.Context) (io.Reader, io.Closer, error) {
			return l.table.config.Stdin, io.NopCloser(nil), nil
		})
		return nil
	}
	if err := checkLocal(path); err != nil {
		return err
	}
	info, err := os.Stat(path)
	switch {
	case err == nil:
		return l.visit(path, info, nil)
	case strings.ContainsAny(path, "*?["):
		return l.addGlob(path)
	case errors.Is(err, fs.ErrNotExist) && l.table.allowMissing:
		return nil
	}
	return inFile(path, err)
}

func checkLocal(path string) error {
	if scheme, _, ok := strings.Cut(path, "://"); ok && !strings.ContainsAny(scheme, `/\`) {
		return fmt.Errorf("%s: URLs are not supported", path)
	}
	return nil
}

func (l *lister) addStream(name string, connect connector) {
	file, _ := l.table.streams.LoadOrStore(name, &File{Path: name, Size: -1, stream: &stream{connect: connect}})
	l.files = append(l.files, file.(*File))
}

// visit adds a file, or all that lies beneath a folder. Parents are the folders walked so far.
func (l *lister) visit(path string, info fs.FileInfo, parents []fs.FileInfo) error {
	switch {
	case info.Mode().IsRegular():
		file := &File{Path: path, Size: info.Size(), info: info, inFolder: parents != nil}
		if l.table.partitioning {
			file.folders = foldersOf(path)
		}
		l.files = append(l.files, file)
	case info.IsDir():
		return l.walk(path, info, parents)
	case parents == nil:
		l.addStream(path, func(ctx context.Context) (io.Reader, io.Closer, error) {
			pipe, err := openPipe(ctx, path)
			return pipe, pipe, err
		})
	}
	return nil
}

func (l *lister) walk(dir string, info fs.FileInfo, parents []fs.FileInfo) error {
	if slices.ContainsFunc(parents, func(parent fs.FileInfo) bool { return os.SameFile(parent, info) }) {
		return nil // a link back to a folder that is being walked
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return inFile(dir, err)
	}
	for _, entry := range entries {
		if Hidden(entry.Name()) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		child, err := os.Stat(path)
		if err != nil {
			return inFile(path, err)
		}
		if err := l.visit(path, child, append(parents, info)); err != nil {
			return err
		}
	}
	return nil
}

func (l *lister) addGlob(pattern string) error {
	matches, err := glob(filepath.Clean(pattern))
	if err != nil {
		return inFile(pattern, err)
	}
	if len(matches) == 0 && !l.table.allowMissing {
		return inFile(pattern, errors.New("no file matches"))
	}
	slices.Sort(matches)
	for _, path := range slices.Compact(matches) {
		info, err := os.Stat(path)
		if err != nil {
			return inFile(path, err)
		}
		if err := l.visit(path, info, nil); err != nil {
			return err
		}
	}
	return nil
}

// glob is filepath.Glob with ** for any number of folders. Wildcards pass over
// hidden names, and a folder that cannot be read is an error.
func glob(pattern string) ([]string, error) {
	if _, err := os.Lstat(pattern); err == nil {
		return []string{pattern}, nil
	} else if !strings.ContainsAny(pattern, "*?[") {
		return nil, nil
	}
	parents, err := globFolders(filepath.Dir(pattern))
	last := filepath.Base(pattern)
	if err != nil || last == "**" {
		return parents, err
	}
	var matches []string
	for _, parent := range parents {
		entries, err := os.ReadDir(parent)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			matched, err := filepath.Match(last, entry.Name())
			if err != nil {
				return nil, errors.New("the pattern is malformed")
			}
			if matched && (Hidden(last) || !Hidden(entry.Name())) {
				matches = append(matches, filepath.Join(parent, entry.Name()))
			}
		}
	}
	return matches, nil
}

func globFolders(pattern string) ([]string, error) {
	folders, err := glob(pattern)
	folders = slices.DeleteFunc(folders, func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || !info.IsDir()
	})
	if err != nil || filepath.Base(pattern) != "**" {
		return folders, err
	}
	for i := 0; i < len(folders); i++ {
		entries, err := os.ReadDir(folders[i])
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if entry.IsDir() && !Hidden(entry.Name()) {
				folders = append(folders, filepath.Join(folders[i], entry.Name()))
			}
		}
	}
	return folders, nil
}

// Tables returns the path of each data file and subfolder of dir, by its stem.
func Tables(dir string, formats Formats) (map[string]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, inFile(dir, err)
	}
	tables := map[string]string{}
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(dir, entry.Name())
		known := formats.Of(name) != nil
		if info, err := os.Stat(path); Hidden(name) || !known && (err != nil || !info.IsDir()) {
			continue
		}
		if known {
			name = NameOf(name).Stem
		}
		if other, taken := tables[name]; taken {
			return nil, fmt.Errorf("%s and %s would both be the table %s", other, path, name)
		}
		tables[name] = path
	}
	return tables, nil
}
