// Package texttest reads and writes text formats for their tests.
package texttest

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// File is a file's bytes and the way to read them.
type File struct {
	Format  files.Format
	Text    string
	Options files.Options
	Columns []vec.Field
	Piped   bool
	// SplitBytes, if not 0, has the file read as byte ranges of that size.
	SplitBytes int64
}

// With returns the file with one more option.
func (f File) With(name string, value int) File {
	f.Options = f.Options.Without()
	f.Options[name] = fmt.Sprint(value)
	return f
}

// Result is all that came of reading a file.
type Result struct {
	Fields   []vec.Field
	Rows     [][]vec.Value
	Warnings []string
	Err      error

	folder string
}

// String gives the error, or else the warnings, columns and rows, a line each.
func (r *Result) String() string {
	if r.Err != nil {
		return strings.ReplaceAll(r.Err.Error(), r.folder, "")
	}
	lines := append(slices.Clone(r.Warnings), strings.TrimSuffix(strings.TrimPrefix(vec.StructOf(r.Fields...).String(), "STRUCT("), ")"))
	for _, row := range r.Rows {
		cells := slices.Repeat([]string{"∅"}, len(row))
		for i, v := range row {
			if !v.Null {
				cells[i] = string(spell.Append(nil, r.Fields[i].Type, v))
			}
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), r.folder, "")
}

// Read scans every column on several threads, and widens the table as a query would.
func (f File) Read(t testing.TB) *Result {
	r := &Result{folder: t.TempDir() + string(filepath.Separator)}
	path := files.Stdin
	if !f.Piped {
		path = r.folder + "f"
		if err := os.WriteFile(path, []byte(f.Text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	definition := files.Definition{Format: f.Format.Name(), Paths: []string{path}, Options: f.Options, Columns: f.Columns}
	config := files.Config{Formats: files.Formats{f.Format}, Stdin: strings.NewReader(f.Text), Warn: func(m string) { r.Warnings = append(r.Warnings, m) }}
	table, err := files.Open(t.Context(), definition, config)
	for err == nil {
		r.Fields = table.Fields()
		r.Rows, err = f.scan(t, table)
		widen, ok := errors.AsType[*files.WidenError](err)
		if !ok {
			break
		}
		table, err = table.Widen(widen)
	}
	r.Err = err
	return r
}

func (f File) scan(t testing.TB, table *files.Table) ([][]vec.Value, error) {
	const threads = 3
	if f.SplitBytes > 0 {
		splits, err := table.Splits(f.SplitBytes)
		if err != nil {
			return nil, err
		}
		table = table.Only(splits...)
	}
	scanner, err := table.Scan(t.Context(), everyColumn(table, threads))
	if err != nil {
		return nil, err
	}
	var mutex sync.Mutex
	var readers sync.WaitGroup
	morsels := map[int]morsel{}
	for range threads {
		readers.Go(func() {
			for reader, more := scanner.NewReader(), true; more; {
				var rows [][]vec.Value
				b := vec.NewBatch(vec.Kinds(table.Fields()))
				number, err := readMorsel(reader, b, func() { rows = appendRows(rows, b) })
				mutex.Lock()
				morsels[number], more = morsel{rows, err}, number >= 0 && err == nil
				mutex.Unlock()
			}
		})
	}
	readers.Wait()
	var rows [][]vec.Value
	for _, number := range slices.Sorted(maps.Keys(morsels)) {
		if rows = append(rows, morsels[number].rows...); err == nil {
			err = morsels[number].err
		}
	}
	return rows, errors.Join(err, scanner.Close())
}

type morsel struct {
	rows [][]vec.Value
	err  error
}

func everyColumn(table *files.Table, threads int) *vec.ScanRequest {
	request := &vec.ScanRequest{Threads: threads}
	for column := range table.Fields() {
		request.Columns = append(request.Columns, column)
	}
	return request
}

// readMorsel calls visit each time that it has filled b.
func readMorsel(reader vec.Reader, b *vec.Batch, visit func()) (number int, err error) {
	for number, err = reader.NextMorsel(); number >= 0 && err == nil; visit() {
		if b.Len, err = reader.NextBatch(); b.Len == 0 {
			break
		}
		for column, v := range b.Cols {
			if err := reader.Column(column, nil, v); err != nil {
				return number, err
			}
		}
	}
	return number, err
}

func appendRows(rows [][]vec.Value, b *vec.Batch) [][]vec.Value {
	for i := range b.Len {
		row := make([]vec.Value, len(b.Cols))
		for column, v := range b.Cols {
			row[column] = v.Get(i)
			row[column].Str = strings.Clone(row[column].Str)
		}
		rows = append(rows, row)
	}
	return rows
}

// Check compares what a file gives with want, as a file and as a pipe, and in blocks of many sizes.
func (f File) Check(t *testing.T, want string) {
	t.Helper()
	for _, block := range []int{1, 2, 7, 64, 1 << 16} {
		for _, f.Piped = range []bool{false, true} {
			got := strings.ReplaceAll(f.With("block_bytes", block).Read(t).String(), "standard input:", "f:")
			if got != want {
				t.Fatalf("in blocks of %d, piped %v:\n%s\nwant:\n%s", block, f.Piped, got, want)
			}
		}
	}
}

// Write commits each row by itself, and returns what the writer made of them.
func Write(fields []vec.Field, rows [][]vec.Value, newWriter func(*bytes.Buffer) (files.Writer, error)) (string, error) {
	var out bytes.Buffer
	w, err := newWriter(&out)
	if err != nil {
		return "", err
	}
	b, parts := vec.NewBatch(vec.Kinds(fields)), []vec.Part{w.NewPart(), w.NewPart()}
	b.Len = 1
	for i, row := range rows {
		for column, v := range row {
			b.Cols[column].Fill(1, v)
		}
		if err := errors.Join(parts[i%2].Add(b), parts[i%2].Commit()); err != nil {
			return "", err
		}
	}
	err = w.Close()
	return out.String(), err
}

// Rewrite returns a result as a format writes it.
func (r *Result) Rewrite(format files.Format, options files.Options) (string, error) {
	return Write(r.Fields, r.Rows, func(out *bytes.Buffer) (files.Writer, error) { return format.NewWriter(out, r.Fields, options) })
}
