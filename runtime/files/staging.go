package files

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Staging is a hidden folder in which other processes write the pieces of a result, each as a
// target of its own. Only the pieces that Commit is given count, so one may be written twice.
type Staging struct {
	Dir string

	output Output
	moves  moves
}

// Stage checks a target, which is no stream, as Create does, and makes a staging folder on its file system.
func Stage(ctx context.Context, target Target, fields []vec.Field) (*Staging, error) {
	output, err := Create(ctx, target, fields)
	if err != nil {
		return nil, err
	}
	s := &Staging{Dir: hiddenName(target.Path), output: output}
	if file, ok := output.(*fileOutput); ok {
		s.Dir = hiddenName(filepath.Dir(file.final))
	}
	if err := s.moves.makeFolders(s.Dir); err != nil {
		s.Abort()
		return nil, inFile(target.Path, err)
	}
	return s, nil
}

// Commit puts in place the pieces at these paths: one file, or any number of folders of partitions.
func (s *Staging) Commit(pieces []string) error {
	if file, ok := s.output.(*fileOutput); ok {
		info, err := file.file.Stat()
		if err == nil {
			_ = os.Chmod(pieces[0], info.Mode()) // another user's file keeps its mode
			err = os.Rename(pieces[0], file.final)
		}
		return inFile(file.path, err)
	}
	o := s.output.(*partitionedOutput)
	fresh, err := partitionsIn(pieces, len(o.keys))
	if err != nil {
		return inFile(o.target.Path, err)
	}
	folders, staging := slices.Sorted(maps.Keys(fresh)), s.Dir
	s.Dir = "" // swapIn decides what becomes of it
	return o.swapIn(&s.moves, staging, folders, func(i int) string { return fresh[folders[i]] })
}

// partitionsIn finds the folder of each partition. Values that differ may share a folder's name, and then their files are brought together.
func partitionsIn(pieces []string, depth int) (map[string]string, error) {
	fresh := map[string]string{}
	for i, piece := range pieces {
		files, err := fs.Glob(os.DirFS(piece), strings.Repeat("*/", depth)+"*")
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			folder, name := filepath.Split(filepath.FromSlash(file))
			if fresh[folder] == "" {
				fresh[folder] = filepath.Join(piece, folder)
			} else if err := os.Rename(filepath.Join(piece, file), filepath.Join(fresh[folder], strings.Replace(name, "0", strconv.Itoa(i), 1))); err != nil {
				return nil, err
			}
		}
	}
	return fresh, nil
}

// Abort removes all that Commit has not put in place.
func (s *Staging) Abort() {
	if s.output.Abort(); s.Dir != "" {
		_ = s.moves.undo(s.Dir) // the failure that led here is the one to report
	}
}
