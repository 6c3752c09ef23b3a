package files

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Refresh returns the table with its columns inferred from the files as they are now.
// A partitioned table goes by its last readable file, since filters may rule out
// the others; a scan that finds more columns gives a *WidenError.
func (t *Table) Refresh(ctx context.Context) (*Table, error) { return t.infer(ctx, false) }

// Complete is Refresh from every row, and from all the readable files of a partitioned table.
func (t *Table) Complete(ctx context.Context) (*Table, error) { return t.infer(ctx, true) }

func (t *Table) infer(ctx context.Context, complete bool) (*Table, error) {
	if t.declared() {
		return t.with(t.definition.Columns, t.definition.Partitions, false), nil
	}
	files, _, err := t.list()
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, t.errNoFiles()
	}
	partitions := t.definition.Partitions
	if len(partitions) == 0 {
		partitions = guessPartitions(files)
	}
	if len(partitions) > 0 {
		files = t.readable(ctx, files, complete)
	}
	layouts, err := t.inspectAll(ctx, files, complete)
	if err != nil {
		return nil, err
	}
	var columns []vec.Field
	for _, layout := range layouts {
		columns = MergeFields(columns, layout.Fields)
	}
	if len(columns) == 0 {
		return nil, inFile(files[0].Path, errors.New("there are no columns to infer; declare them"))
	}
	return t.with(columns, partitions, layouts[0].Guessed), nil
}

// readable returns the last file that has columns, or all that do. If none has, it returns one to report.
func (t *Table) readable(ctx context.Context, files []*File, all bool) (found []*File) {
	for _, file := range slices.Backward(files) {
		if layout, err := t.inspect(ctx, file, false); err == nil && len(layout.Fields) > 0 {
			if found = append(found, file); !all {
				break
			}
		}
	}
	if found == nil {
		return files[:1]
	}
	slices.Reverse(found)
	return found
}

// Widen returns the table with the columns that a scan found it to need.
func (t *Table) Widen(e *WidenError) (*Table, error) {
	all := MergeFields(t.unsettled(), e.Fields)
	data, end := len(t.columns), len(t.fields)
	wider := t.with(slices.Concat(all[:data], all[end:]), all[data:end], t.guessed)
	if t.declared() || vec.StructOf(wider.unsettled()...).Equal(vec.StructOf(t.unsettled()...)) {
		return nil, e.Err
	}
	return wider, nil
}

// unsettled returns the fields with vec.Null where no value has shown a type.
func (t *Table) unsettled() []vec.Field { return slices.Concat(t.columns, t.partitions) }

// inspected is a file's layout, and the version of the file that has it.
type inspected struct {
	file   *File
	layout *Layout
}

func (t *Table) knownLayout(file *File) *Layout {
	if entry, ok := t.layouts.Load(file.Path); ok && file.unchanged(entry.(inspected).file) {
		return entry.(inspected).layout
	}
	return nil
}

func (t *Table) inspect(ctx context.Context, file *File, whole bool) (*Layout, error) {
	whole = whole && file.stream == nil
	if layout := t.knownLayout(file); layout != nil && (!whole || !layout.Sampled) {
		return layout, nil
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	source := t.source(file)
	source.Whole = whole
	file.stream.begin(ctx, false)
	layout, err := t.format.Inspect(ctx, &source)
	if err != nil {
		if file.stream != nil && ctx.Err() != nil {
			file.stream.abandon()
		}
		return nil, inFile(file.Path, err)
	}
	t.layouts.Store(file.Path, inspected{file, layout})
	return layout, nil
}

func (t *Table) source(file *File) Source {
	source := Source{File: file, Options: t.options, Warn: t.config.Warn}
	if t.declared() {
		source.Declared = slices.DeleteFunc(slices.Clone(t.columns), func(column vec.Field) bool {
			_, ok := file.folderFor(column.Name)
			return ok
		})
	}
	return source
}

func (t *Table) inspectAll(ctx context.Context, files []*File, whole bool) ([]*Layout, error) {
	layouts := make([]*Layout, len(files))
	return layouts, inParallel(len(files), func(i int) (err error) {
		layouts[i], err = t.inspect(ctx, files[i], whole)
		return err
	})
}

// inParallel does jobs 0 to n-1 on a few threads, and returns the error of the first that fails.
func inParallel(n int, job func(i int) error) error {
	errs := make([]error, n)
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			if errs[i] = job(i); errs[i] != nil {
				next.Store(int64(n))
			}
		}
	}
	var threads sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0), 8) - 1 {
		threads.Go(work)
	}
	work()
	threads.Wait()
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil }); i >= 0 {
		return errs[i]
	}
	return nil
}

// Check makes sure that the files exist and have the table's columns, in types
// that fit. It leaves pipes and partitions, which a filter may rule out, to the scan.
func (t *Table) Check(ctx context.Context) error {
	files, _, err := t.list()
	if err != nil || slices.ContainsFunc(files, func(f *File) bool { return f.stream != nil || f.folders != nil }) {
		return err
	}
	_, err = t.planScan(ctx, files, &vec.ScanRequest{})
	return err
}

// checkPresent returns an error for a declared column that no file has. It looks
// into pruned files only for a column that all the others lack.
func (t *Table) checkPresent(ctx context.Context, pieces []*piece, pruned []*File) error {
	pieces = slices.DeleteFunc(slices.Clone(pieces), func(p *piece) bool { return len(p.Layout.Fields) == 0 })
	if !t.declared() || t.allowMissing || t.splits != nil || len(pieces) == 0 {
		return nil
	}
	for column, field := range t.fields {
		inPiece := func(p *piece) bool { return p.has(column) }
		inPruned := func(file *File) bool {
			layout, err := t.inspect(ctx, file, false)
			return err != nil || Positions([]vec.Field{field}, layout.Fields)[0] >= 0
		}
		if !slices.ContainsFunc(pieces, inPiece) && !slices.ContainsFunc(pruned, inPruned) {
			return inFile(pieces[0].File.Path, fmt.Errorf("column %s is missing; set allow_missing to read it as NULL", vec.QuoteName(field.Name)))
		}
	}
	return nil
}
