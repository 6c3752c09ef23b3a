package vec

import "context"

// Table is a source of rows with a fixed schema: cached columns, files or Go values.
//
// A table may be called from a plugin's copy of this package, where type
// assertions on it fail, so these interfaces have no optional parts.
type Table interface {
	Scan(ctx context.Context, request *ScanRequest) (Scanner, error)
}

// ScanRequest says what a scan needs. The caller applies its filters to every
// row that it gets; the two tests only let a table skip work.
type ScanRequest struct {
	// Columns lists the columns that may be read, by position in the table's schema.
	Columns []int
	// Filtered lists the columns for which MayMatch and Matches can be false.
	Filtered []int
	// MayMatch reports whether a row may pass if its column is NULL or between
	// lo and hi. It is safe for concurrent use, and may get stricter during a scan.
	MayMatch func(column int, lo, hi Value) bool
	// MayMatchNotNull is MayMatch for rows that are known not to be NULL. It is nil or stricter.
	MayMatchNotNull func(column int, lo, hi Value) bool
	// Matches reports whether a row may pass if its column has exactly this value.
	// It is for use before Scan returns.
	Matches func(column int, value Value) bool
	// Threads is the most readers that will be asked for.
	Threads int
}

// Scanner is one pass over a table, divided into morsels that threads take in turn.
type Scanner interface {
	// Morsels estimates their number. With one or none, no thread is started.
	Morsels() int
	// NewReader returns a reader for one thread. It is safe for concurrent use.
	NewReader() Reader
	// Close releases files and buffers, once all readers have stopped.
	Close() error
}

// Reader walks over morsels, and decodes only the columns and rows it is asked for.
type Reader interface {
	// NextMorsel claims the next morsel and returns its number, or -1 at the end.
	// The readers of a scan between them return every number from 0 up, in the
	// table's order; a skipped morsel just has no batches.
	NextMorsel() (int, error)
	// NextBatch moves to the morsel's next rows and returns how many there are:
	// at most BatchSize, and 0 at the morsel's end.
	NextBatch() (int, error)
	// Column makes out, whose Kind is set, hold a column's values at the ascending
	// rows of the batch, or all its values if rows is nil. They are valid until NextBatch.
	// It is called at most once for a batch and column, unless Packed succeeds.
	Column(column int, rows []int32, out *Vector) error
	// Packed returns the batch's column undecoded, if it is stored that way.
	Packed(column int) (Packed, bool)
}

// Packed is a column of integers or codes, stored as unsigned offsets from Base.
type Packed struct {
	Bytes     []byte // little-endian, Width bytes a value
	Width     int    // 1, 2, 4 or 8
	Base, Max int64  // bounds on the values
	Dict      *Dict
	Nulls     []uint64 // a bit for each row, or nil

	// Text holds text that has no dictionary. Width is then 0, and only Nulls is set besides.
	Text Joined
}

// Sink takes a query's result. Threads encode rows side by side, each into its
// own Part, and take turns to commit them in order.
type Sink interface {
	// NewPart is safe for concurrent use.
	NewPart() Part
}

// Part holds the rows that one thread has yet to commit.
type Part interface {
	// Add encodes or copies a batch.
	Add(b *Batch) error
	// Commit appends what was added to the result. No two calls overlap.
	Commit() error
}

// Stats describes a table to the planner. Unless noted, the figures are estimates.
type Stats struct {
	Rows    float64
	Columns []ColumnStats // one for each column, or none
	// Sample holds some rows drawn from across the table, and may be nil or exceed BatchSize.
	Sample *Batch
}

// ColumnStats describes one column.
type ColumnStats struct {
	Distinct float64 // 0 if unknown
	Nulls    float64
	HasRange bool
	Min, Max Value
	// Sorted means that the values never descend.
	Sorted bool
	// Unique is proven, not estimated: the table cannot change, and no value is NULL or repeats.
	Unique bool
}
