package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Definition describes a table of files. It is plain data, which a built binary holds as a literal.
type Definition struct {
	// Format names the format; "" leaves it to the files' extensions.
	Format string
	// Paths are files, folders, globs or Stdin.
	Paths []string
	// Options are the format's, and allow_missing, hive_partitioning and rows.
	Options Options
	// Columns are inferred if there are none. Partitions are then inferred too, unless given.
	// Any column takes its value from a name=value folder in a file's path, if there is one.
	Columns, Partitions []vec.Field
}

// Config is what tables need from the program that uses them.
type Config struct {
	Formats Formats
	// Stdin is os.Stdin if nil.
	Stdin io.Reader
	// Warn may be nil, and must be safe for concurrent use.
	Warn func(message string)
}

// Table is a vec.Table over files, which each scan lists afresh. It holds no
// open file, never changes, and is safe for concurrent use.
type Table struct {
	*shared
	columns, partitions []vec.Field
	fields              []vec.Field
	// guessed means that some type was inferred from a sample of text.
	guessed bool
	// splits, if not nil, are all that is scanned.
	splits []Split
}

// shared is what the tables that stem from one definition have in common.
type shared struct {
	definition   Definition
	config       Config
	format       Format
	options      Options
	allowMissing bool
	partitioning bool
	rowsHint     int64

	streams sync.Map // *File by path
	layouts sync.Map // inspected by path
}

// Open returns the table that a definition describes. It touches no file if
// the columns are declared and the format is clear from the definition.
func Open(ctx context.Context, definition Definition, config Config) (*Table, error) {
	if config.Stdin == nil {
		config.Stdin = os.Stdin
	}
	if config.Warn == nil {
		config.Warn = func(string) {}
	}
	t := &Table{shared: &shared{definition: definition, config: config}}
	if err := t.readOptions(definition.Options); err != nil {
		return nil, err
	}
	if err := t.chooseFormat(); err != nil {
		return nil, err
	}
	return t.Refresh(ctx)
}

func (t *Table) readOptions(o Options) error {
	var errs [3]error
	t.allowMissing, errs[0] = o.Bool("allow_missing", false)
	t.partitioning, errs[1] = o.Bool("hive_partitioning", true)
	t.rowsHint, errs[2] = o.Count("rows", -1)
	t.options = o.Without("allow_missing", "hive_partitioning", "rows")
	return errors.Join(errs[:]...)
}

func (t *Table) chooseFormat() error {
	formats, paths := t.config.Formats, t.definition.Paths
	if name := t.definition.Format; name != "" {
		if t.format = formats.Named(name); t.format == nil {
			return fmt.Errorf("the format %q is not supported; the formats are %s", name, formats)
		}
		return nil
	}
	if len(paths) > 0 {
		if t.format = formats.Of(paths[0]); t.format != nil {
			return nil
		}
	}
	files, _, err := t.list()
	if err != nil {
		return err
	}
	// A folder may hold a stray note besides its data, so the commonest format wins.
	counts := map[string]int{}
	for _, file := range files {
		if f := formats.Of(file.Path); f != nil {
			if counts[f.Name()]++; t.format == nil || counts[f.Name()] > counts[t.format.Name()] {
				t.format = f
			}
		}
	}
	switch {
	case len(files) == 0:
		return t.errNoFiles()
	case t.format == nil:
		return fmt.Errorf("%s: the name does not tell the format; declare a table USING one of %s", files[0].Path, formats)
	}
	return nil
}

func (t *Table) location() string { return strings.Join(t.definition.Paths, ", ") }

func (t *Table) errNoFiles() error {
	return fmt.Errorf("%s: there is no data file to take the columns from", cmp.Or(t.location(), "the table has no location"))
}

// with returns a table over the same files with other columns.
func (t *Table) with(columns, partitions []vec.Field, guessed bool) *Table {
	u := &Table{shared: t.shared, partitions: partitions, guessed: guessed, splits: t.splits}
	for i, position := range Positions(columns, partitions) {
		if position < 0 {
			u.columns = append(u.columns, columns[i])
		}
	}
	u.fields = slices.Concat(u.columns, partitions)
	if guessed {
		u.fields = settle(u.fields)
	}
	for i := range u.fields {
		u.fields[i].NotNull = false // nothing checks it, and tomorrow's files may differ
	}
	return u
}

// Fields returns the data columns, then the partition columns.
func (t *Table) Fields() []vec.Field { return t.fields }

// Format returns the files' format.
func (t *Table) Format() Format { return t.format }

// Definition returns the definition with all that was inferred filled in.
func (t *Table) Definition() Definition {
	d := t.definition
	d.Format, d.Columns, d.Partitions = t.format.Name(), t.fields[:len(t.columns)], t.fields[len(t.columns):]
	return d
}

func (t *Table) declared() bool { return len(t.definition.Columns) > 0 }

// Guessed reports whether a scan may give a *WidenError after some of its rows.
func (t *Table) Guessed() bool { return t.guessed && !t.Piped() }

// Piped reports whether an input is a stream, which only one scan can read.
func (t *Table) Piped() bool {
	return slices.ContainsFunc(t.definition.Paths, func(path string) bool {
		info, err := os.Stat(path)
		return path == Stdin || err == nil && !info.IsDir() && !info.Mode().IsRegular()
	})
}

// Partial reports whether a file that has been inspected may have more columns than were seen.
func (t *Table) Partial() bool {
	for _, entry := range t.layouts.Range {
		if entry.(inspected).layout.Partial {
			return true
		}
	}
	return false
}

// Fingerprint changes when a file is added, removed or rewritten. It opens none.
func (t *Table) Fingerprint() (uint64, error) {
	files, _, err := t.list()
	hash := fnv.New64a()
	for _, f := range files {
		if f.info != nil {
			_, _ = fmt.Fprintln(hash, f.Path, f.Size, f.info.ModTime().UnixNano()) // a hash never fails
		}
	}
	return hash.Sum64(), err
}

// Split is the part of a file that one task scans: the rows that start from Start up to End.
type Split struct {
	Path       string
	Start, End int64
}

// Splits cuts the table's files, in order, into pieces of at most the given size.
func (t *Table) Splits(size int64) ([]Split, error) {
	files, _, err := t.list()
	var splits []Split
	for _, f := range files {
		if f.stream != nil {
			return nil, inFile(f.Path, errors.New("a pipe cannot be shared between tasks"))
		}
		pieces := max(1, (f.Size+size-1)/size)
		if NameOf(f.Path).Compression != "" {
			pieces = 1
		}
		step := (f.Size + pieces - 1) / pieces
		for i := range pieces {
			splits = append(splits, Split{f.Path, i * step, min((i+1)*step, f.Size)})
		}
	}
	return splits, err
}

// Only returns the table restricted to some of its splits.
func (t *Table) Only(splits ...Split) *Table {
	u := *t
	u.splits = append([]Split{}, splits...)
	return &u
}
