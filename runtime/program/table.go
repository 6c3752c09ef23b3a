package program

import (
	"context"
	"fmt"
	"maps"
	"os"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/progress"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
	"github.com/sqlc-gen/sqlc-gen/runtime/store"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Table is one state of a table. A change makes a new one, so its address tells whether a plan is current.
type Table struct {
	Definition *script.Table
	// Files is nil for a table that lives in memory.
	Files *files.Table
	// Rows is nil for files that are not cached.
	Rows *store.Table
	// External, if set, is read in place of both: it is the caller's own source of rows.
	External vec.Table

	keys []*uniqueKey
}

// Fields returns the table's columns. They are NotNull only as declared for a table in memory, where that is enforced.
func (t *Table) Fields() []vec.Field {
	if t.Files != nil {
		return t.Files.Fields()
	}
	return t.Definition.Columns
}

func (t *Table) source() (vec.Table, error) {
	switch name := t.Definition.Name; {
	case t.Rows != nil:
		return t.Rows, nil
	case t.External != nil:
		return t.External, nil
	case t.Files == nil:
		return nil, fmt.Errorf("table %s has been declared but not given any rows", vec.QuoteName(name))
	case len(t.Files.Definition().Paths) == 0:
		return nil, Usagef("table %s has no LOCATION; give it one with -t %s=PATH", vec.QuoteName(name), name)
	}
	return t.Files, nil
}

// Table returns the table with this number, or nil.
func (r *Runner) Table(number int) *Table { return r.tables[number] }

// Attach makes a table of the caller's source.
func (r *Runner) Attach(number int, definition *script.Table, source vec.Table) {
	r.put(number, &Table{Definition: definition, External: source})
}

// Drop forgets a table.
func (r *Runner) Drop(number int) { r.put(number, nil) }

// Reopen has a table read its files through t, which may give them other columns.
func (r *Runner) Reopen(number int, t *files.Table) {
	r.change(number, func(table *Table) { table.Files = t })
}

func (r *Runner) change(number int, edit func(*Table)) {
	changed := *r.tables[number]
	edit(&changed)
	r.put(number, &changed)
}

func (r *Runner) put(number int, t *Table) {
	tables := make(map[int]*Table, len(r.tables)+1)
	maps.Copy(tables, r.tables)
	if tables[number] = t; t == nil {
		delete(tables, number)
	}
	r.tables = tables
}

// Footprint returns the bytes that the tables and one query may take together, or 0 if there is no limit.
func (r *Runner) Footprint() int64 {
	return max(r.MemoryLimit, min(r.MemoryLimit+r.held(), mem.DefaultLimit()))
}

// held returns the bytes that tables take in memory.
func (r *Runner) held() (bytes int64) {
	for _, t := range r.tables {
		if t.Rows != nil {
			bytes += t.Rows.Bytes()
		}
	}
	return bytes
}

func (r *Runner) declare(ctx context.Context, number int, definition *script.Table, args Args) (err error) {
	t := &Table{Definition: definition}
	if definition.Files != nil {
		t.Files, err = r.open(ctx, definition, args)
	} else {
		t.Rows, err = store.NewBuilder(definition.Columns, nil).Finish()
	}
	if err != nil {
		return err
	}
	for _, columns := range definition.Keys {
		t.keys = append(t.keys, &uniqueKey{columns: columns, taken: map[string]struct{}{}})
	}
	r.put(number, t)
	return nil
}

func (r *Runner) open(ctx context.Context, table *script.Table, args Args) (_ *files.Table, err error) {
	d := files.Definition{Format: table.Files.Format, Options: table.Files.Options, Columns: table.Columns, Partitions: table.Files.Partitions}
	if d.Paths = r.Locations[strings.ToLower(table.Name)]; d.Paths == nil {
		if d.Paths, err = r.locate(ctx, table.Files.Location, args); err != nil {
			return nil, err
		}
	}
	if len(d.Paths) > 0 {
		if named := r.Files.Formats.Of(d.Paths[0]); named != nil && table.Files.Inferred {
			d.Format = named.Name()
		} else if d.Format == "" && isStream(d.Paths[0]) {
			d.Format = "csv"
		}
	}
	key := fmt.Sprintf("%#v", d)
	if known := r.opened[key]; known != nil {
		return known.Refresh(ctx)
	}
	t, err := files.Open(ctx, d, r.Files)
	if err == nil {
		r.opened[key] = t
	}
	return t, err
}

// isStream reports whether path is standard input or a pipe, whose name seldom tells a format.
func isStream(path string) bool {
	info, err := os.Stat(path)
	return path == files.Stdin || path == "/dev/stdin" || err == nil && info.Mode()&os.ModeNamedPipe != 0
}

// load runs an Insert or a Cache step.
func (r *Runner) load(ctx context.Context, step *script.Step, args Args) error {
	t := r.tables[step.Table]
	env, err := r.Env(step.Query, args)
	if err != nil {
		return err
	}
	defer progress.Begin(ctx, "loading "+t.Definition.Name)()
	// All tables together must fit in the limit, and the query has its own besides.
	budget := r.budget()
	(&mem.Account{Budget: budget}).Charge(r.held())
	builder := store.NewBuilder(t.Fields(), budget)
	if err := r.execute(ctx, step.Query, env, builder); err != nil {
		return err
	}
	rows, err := builder.Finish()
	if err != nil {
		return err
	}
	if step.Action == script.Insert {
		if err := r.claimKeys(ctx, t, rows); err != nil {
			return err
		}
		rows = t.Rows.Append(rows)
	}
	r.change(step.Table, func(t *Table) { t.Rows = rows })
	return nil
}

// Scan reads some columns of a table, whose fields are given, into out.
func (r *Runner) Scan(ctx context.Context, table vec.Table, fields []vec.Field, columns []int, out vec.Sink) error {
	scan := &exec.Scan{Outputs: len(columns)}
	for _, c := range columns {
		scan.Columns = append(scan.Columns, exec.ScanColumn{Index: c, Kind: fields[c].Type.Kind()})
	}
	return (&exec.Plan{Root: scan}).Run(ctx, exec.Env{Tables: []vec.Table{table}, Threads: r.Threads}, out)
}
