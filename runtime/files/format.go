// Package files turns files, folders, globs and pipes into tables, and writes
// results whole or not at all. It knows no format: each is a value that the
// caller passes in, so a binary links only what it reads.
package files

import (
	"context"
	"io"
	"strconv"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Format reads and writes one kind of file. Its errors need not name the file:
// this package adds the path to all but a *DataError.
type Format interface {
	// Name is the word after USING, in lower case.
	Name() string
	// Extensions lists the endings of such files, in lower case and without the dot.
	// They also serve as names.
	Extensions() []string
	// Inspect finds a file's columns. Its result is kept until the file changes.
	Inspect(ctx context.Context, source *Source) (*Layout, error)
	// Scan reads a file. Its readers are asked for morsels one call at a time,
	// so work that can run in parallel belongs in NextBatch and Column.
	Scan(ctx context.Context, request *Request) (vec.Scanner, error)
	// NewWriter starts a file. If its name ends in a compression's extension,
	// the option "compression" is set to gzip, zstd, bzip2 or zlib.
	NewWriter(w io.Writer, fields []vec.Field, options Options) (Writer, error)
}

// BlockCompressor is a Format that applies the option "compression" inside its
// files, whose names therefore do not show it.
type BlockCompressor interface {
	Format
	CompressesBlocks()
}

// Writer encodes a result.
type Writer interface {
	vec.Sink
	// Close writes the end of the file, and leaves the io.Writer open.
	Close() error
}

// Source is a file and the way in which its table reads it.
type Source struct {
	File *File
	// Options holds the format's own options.
	Options Options
	// Declared lists the data columns of a table that is not inferred. They name
	// the columns of a file that has no names, and spare the guessing of types.
	Declared []vec.Field
	// Whole asks for inference from every row, and not from a sample.
	Whole bool
	// Warn tells the user something. It is never nil, and is safe for concurrent use.
	Warn func(message string)
}

// Layout is what a format knows about one file.
type Layout struct {
	// Fields are the file's columns, with distinct names. A column with no
	// values to go by has type vec.Null.
	Fields []vec.Field
	// Guessed means that values are text, which the format parses as whatever type
	// a Request gives. Otherwise it is asked only for the types in Fields.
	Guessed bool
	// Sampled means that Fields were guessed from only some of the rows.
	Sampled bool
	// Partial means that rows may have columns that Fields lacks.
	Partial bool
	// Stats may be nil, and may give only Rows.
	Stats *vec.Stats
	// Detail belongs to the format: a footer, or a dialect. Scans must not change it.
	Detail any
}

// Request is the scan of one file. Column numbers are positions in Fields.
type Request struct {
	Source
	Layout *Layout

	// Fields are the table's columns, and Positions their places in Layout.Fields,
	// or -1 where the file lacks them. Unless Fixed, a guessed type stays vec.Null
	// until some value has shown it, so that the first such value does not fit.
	Fields    []vec.Field
	Positions []int
	// Columns lists those that may be read. Unless the layout is Partial, the file has them all.
	Columns []int
	// These are as in vec.ScanRequest, but the functions are never nil.
	Filtered                  []int
	MayMatch, MayMatchNotNull func(column int, lo, hi vec.Value) bool

	// Fixed means that Fields cannot change. A value that does not fit is then
	// a *DataError, and otherwise a *WidenError.
	Fixed bool
	// The scan covers the rows, or blocks of rows, that start at a byte from Start
	// up to End. A file that cannot be split belongs to the range with Start 0.
	Start, End int64
	// Threads is the most readers that will be asked for, and Files the number
	// of files that they will read in all.
	Threads, Files int
}

// DataError is a fault at a place in a file.
type DataError struct {
	Path         string
	Line, Column int64 // from 1, or 0 if unknown
	Err          error
}

func (e *DataError) Error() string {
	place := e.Path
	for _, n := range []int64{e.Line, e.Column} {
		if n == 0 {
			break
		}
		place += ":" + strconv.FormatInt(n, 10)
	}
	return place + ": " + e.Err.Error()
}

func (e *DataError) Unwrap() error { return e.Err }

// WidenError says that an inferred schema is too narrow for what a scan met.
// If no row has left the query yet, Table.Widen and a new plan put that right.
type WidenError struct {
	// Fields names the new columns and those that need a wider type.
	// Each type is unified with the one that the table has.
	Fields []vec.Field
	// Err is what to report if it is too late to plan again.
	Err error
	// Table is the table that was scanned. Formats leave it unset.
	Table *Table
}

func (e *WidenError) Error() string { return e.Err.Error() }

func (e *WidenError) Unwrap() error { return e.Err }
