// Package orc reads Apache ORC files of versions 0.11 and 0.12. A stripe is a
// morsel, and a column's streams are read a compressed chunk at a time, once a
// scan first asks for one of its values.
package orc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Format is the ORC format.
var Format files.Format = format{}

const magic = "ORC"

// Limits on what a file may claim.
const (
	maxFooterBytes = 64 << 20
	maxTypes       = 100_000
	maxNesting     = 200
	// maxChunkBytes is what the 23 bits of a chunk's header can count.
	maxChunkBytes = 1 << 23
	// maxExpandedBytes bounds a dictionary, and a batch of one column.
	maxExpandedBytes = 512 << 20
)

func damaged(what string) error { return errors.New("the ORC file is damaged: " + what) }

var (
	errShort    = damaged("a stream ends before its values do")
	errBadValue = damaged("a value does not fit its type")
	errTooLarge = fmt.Errorf("a dictionary or a batch of values is past the limit of %d MiB", maxExpandedBytes>>20)
)

type format struct{}

func (format) Name() string { return "orc" }

func (format) Extensions() []string { return []string{"orc"} }

func (format) NewWriter(io.Writer, []vec.Field, files.Options) (files.Writer, error) {
	return nil, errors.New("writing ORC is not supported; Hive and Spark also read Parquet")
}

func (f format) Inspect(_ context.Context, source *files.Source) (*files.Layout, error) {
	// Tables that other engines declare often name a compression, which readers do not need.
	if err := source.Options.Check(f.Name(), "compression", "orc.compress"); err != nil {
		return nil, err
	}
	handle, size, err := source.File.OpenAt()
	if err != nil {
		return nil, err
	}
	footer, err := readFooter(handle, size)
	if err = cmp.Or(err, handle.Close()); err != nil {
		return nil, err
	}
	return &files.Layout{Fields: nameByPosition(footer.fields, source.Declared), Stats: footer.stats(), Detail: footer}, nil
}

// nameByPosition gives the declared names to the columns that Hive before 2.0 called _col0, _col1 and so on.
func nameByPosition(stored, declared []vec.Field) []vec.Field {
	if slices.ContainsFunc(files.Positions(declared, stored), func(position int) bool { return position >= 0 }) {
		return stored
	}
	named := slices.Clone(stored)
	for i, field := range stored {
		if field.Name != "_col"+strconv.Itoa(i) {
			return stored
		}
		if i < len(declared) {
			named[i].Name = declared[i].Name
		}
	}
	return named
}
