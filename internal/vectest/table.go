package vectest

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Row is the values of one row.
type Row = []vec.Value

// WriteRows gives rows to a sink, in batches of the given size.
func WriteRows(sink vec.Sink, fields []vec.Field, rows []Row, size int) error {
	part, b := sink.NewPart(), vec.NewBatch(vec.Kinds(fields))
	for chunk := range slices.Chunk(rows, size) {
		b.Len = len(chunk)
		for column, v := range b.Cols {
			v.Make(b.Len)
			for i, row := range chunk {
				v.Set(i, row[column])
			}
		}
		if err := part.Add(b); err != nil {
			return err
		}
		if err := part.Commit(); err != nil {
			return err
		}
	}
	return nil
}

// ReadRows scans all the columns of a table on two threads, and returns its rows in order.
func ReadRows(ctx context.Context, table vec.Table, fields []vec.Field, request vec.ScanRequest) ([]Row, error) {
	request.Threads = 2
	for column := range fields {
		request.Columns = append(request.Columns, column)
	}
	scanner, err := table.Scan(ctx, &request)
	if err != nil {
		return nil, err
	}
	var morsels sync.Map
	var threads sync.WaitGroup
	errs := make([]error, request.Threads)
	for i := range errs {
		threads.Go(func() { errs[i] = readMorsels(scanner.NewReader(), fields, &morsels) })
	}
	threads.Wait()
	var rows []Row
	for number := 0; ; number++ {
		morsel, ok := morsels.Load(number)
		if !ok {
			return rows, errors.Join(errors.Join(slices.Compact(errs)...), scanner.Close())
		}
		rows = append(rows, morsel.([]Row)...)
	}
}

func readMorsels(reader vec.Reader, fields []vec.Field, morsels *sync.Map) error {
	b := vec.NewBatch(vec.Kinds(fields))
	for {
		number, err := reader.NextMorsel()
		if number < 0 || err != nil {
			return err
		}
		var rows []Row
		for b.Len, err = reader.NextBatch(); b.Len > 0 && err == nil; b.Len, err = reader.NextBatch() {
			for column, v := range b.Cols {
				if err := reader.Column(column, nil, v); err != nil {
					return err
				}
			}
			rows = appendRows(rows, b)
		}
		if morsels.Store(number, rows); err != nil {
			return err
		}
	}
}

func appendRows(rows []Row, b *vec.Batch) []Row {
	for i := range b.Len {
		row := make(Row, len(b.Cols))
		for column, v := range b.Cols {
			row[column] = v.Get(i)
			row[column].Str = strings.Clone(row[column].Str)
		}
		rows = append(rows, row)
	}
	return rows
}
