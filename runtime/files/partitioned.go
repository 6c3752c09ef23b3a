package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/rows"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// partitionMemory is how much of a partitioned result is held before it spills.
const partitionMemory = 32 << 20

// partitionedOutput sorts rows into a buffer for each partition, and writes the files
// only at the end. However many partitions there are, each gets one file and few are open.
type partitionedOutput struct {
	ctx        context.Context
	target     Target
	fields     []vec.Field
	keys, data []int // positions in fields

	budget     mem.Budget
	spill      rows.File
	held       int64
	partitions map[string]*rows.Buffer // by folder, relative to the target
}

func createPartitioned(ctx context.Context, target Target, fields []vec.Field) (Output, error) {
	o := &partitionedOutput{ctx: ctx, target: target, fields: fields, partitions: map[string]*rows.Buffer{}}
	o.spill.Budget, o.budget.TempDir = &o.budget, target.TempDir
	for _, name := range target.PartitionBy {
		column := Positions([]vec.Field{{Name: name}}, fields)[0]
		if column < 0 || slices.Contains(o.keys, column) {
			return nil, fmt.Errorf("PARTITION_BY must name different columns of the result, and %s is not one", vec.QuoteName(name))
		}
		o.keys = append(o.keys, column)
	}
	for column := range fields {
		if !slices.Contains(o.keys, column) {
			o.data = append(o.data, column)
		}
	}
	if len(o.data) == 0 {
		return nil, errors.New("PARTITION_BY leaves no column to write to the files")
	}
	if info, err := os.Stat(target.Path); err == nil && !info.IsDir() {
		return nil, inFile(target.Path, errors.New("partitions need a folder, and this is a file"))
	}
	// A wrong option should show before the query runs.
	w, err := target.Format.NewWriter(io.Discard, pick(fields, o.data), target.Options)
	if err != nil {
		return nil, err
	}
	return o, w.Close()
}

func pick[T any](all []T, positions []int) []T {
	picked := make([]T, len(positions))
	for i, position := range positions {
		picked[i] = all[position]
	}
	return picked
}

func (o *partitionedOutput) NewPart() vec.Part {
	return &partitionedPart{output: o, buffers: map[string]*rows.Buffer{}}
}

type partitionedPart struct {
	output  *partitionedOutput
	buffers map[string]*rows.Buffer
	cursor  rows.Cursor
}

func (p *partitionedPart) Add(b *vec.Batch) error {
	o := p.output
	groups := map[string]*[]int32{}
	var key []byte
	for row := range b.Len {
		key = key[:0]
		for _, column := range o.keys {
			key = append(appendFolder(key, o.fields[column], b.Cols[column].Get(row)), filepath.Separator)
		}
		group := groups[string(key)]
		if group == nil {
			group = new([]int32)
			groups[string(key)] = group
		}
		*group = append(*group, int32(row))
	}
	data := &vec.Batch{Len: b.Len, Cols: pick(b.Cols, o.data)}
	for folder, group := range groups {
		if p.buffers[folder] == nil {
			p.buffers[folder] = rows.NewBuffer(&o.budget)
		}
		p.buffers[folder].Append(data, *group)
	}
	return nil
}

func (p *partitionedPart) Commit() error {
	o := p.output
	for folder, buffer := range p.buffers {
		partition := o.partitions[folder]
		if partition == nil {
			if err := o.checkVacant(folder); err != nil {
				return err
			}
			partition = rows.NewBuffer(&o.budget)
			o.partitions[folder] = partition
		}
		before := partition.Held()
		if err := p.cursor.Each(buffer, func(b *vec.Batch) error { partition.Append(b, nil); return nil }); err != nil {
			return err
		}
		o.held += partition.Held() - before
		buffer.Close()
	}
	clear(p.buffers)
	if o.held > partitionMemory {
		o.held = 0
		for _, partition := range o.partitions {
			if err := partition.Spill(&o.spill); err != nil {
				return err
			}
		}
	}
	return nil
}

func (o *partitionedOutput) checkVacant(folder string) error {
	path := filepath.Join(o.target.Path, folder)
	entries, err := os.ReadDir(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case !o.target.Overwrite && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !Hidden(e.Name()) }):
		err = errors.New("the partition holds files already; give OVERWRITE to replace them")
	}
	return inFile(path, err)
}

func (o *partitionedOutput) Commit() error {
	defer o.Abort()
	var moves moves
	staging := hiddenName(o.target.Path)
	folders := slices.Sorted(maps.Keys(o.partitions))
	fresh := func(i int) string { return filepath.Join(staging, "new"+strconv.Itoa(i)) }
	err := moves.makeFolders(staging)
	if err == nil {
		err = inParallel(len(folders), func(i int) error { return o.write(fresh(i), o.partitions[folders[i]]) })
	}
	if err != nil {
		return errors.Join(inFile(o.target.Path, err), moves.undo(staging))
	}
	return o.swapIn(&moves, staging, folders, fresh)
}

// swapIn puts each fresh folder in the place of a partition's, or else none, and removes the staging folder.
func (o *partitionedOutput) swapIn(moves *moves, staging string, folders []string, fresh func(i int) string) error {
	for i, folder := range folders {
		err := o.checkVacant(folder)
		if err == nil {
			err = moves.replace(filepath.Join(o.target.Path, folder), fresh(i), filepath.Join(staging, "replaced", folder))
		}
		if err != nil {
			return errors.Join(inFile(o.target.Path, err), moves.undo(staging))
		}
	}
	return os.RemoveAll(staging)
}

// write makes a folder with a partition's one file in it.
func (o *partitionedOutput) write(dir string, partition *rows.Buffer) error {
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	target := Target{Path: filepath.Join(dir, o.fileName()), Format: o.target.Format, Options: o.target.Options}
	file, err := Create(o.ctx, target, pick(o.fields, o.data))
	if err != nil {
		return err
	}
	defer file.Abort()
	part := file.NewPart()
	err = new(rows.Cursor).Each(partition, func(b *vec.Batch) error {
		if err := errors.Join(o.ctx.Err(), part.Add(b)); err != nil {
			return err
		}
		return part.Commit()
	})
	if err != nil {
		return err
	}
	return file.Commit()
}

// fileName shows a compression that wraps the whole file, as readers go by the name.
func (o *partitionedOutput) fileName() string {
	format := o.target.Format
	name := "part-0." + format.Extensions()[0]
	if _, inside := format.(BlockCompressor); !inside {
		for _, extension := range []string{"gz", "zst", "bz2"} {
			if compressions[extension] == o.target.Options["compression"] {
				name += "." + extension
			}
		}
	}
	return name
}

func (o *partitionedOutput) Abort() {
	for _, partition := range o.partitions {
		partition.Close()
	}
	clear(o.partitions)
	o.spill.Close()
}
