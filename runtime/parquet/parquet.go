// Package parquet reads and writes Apache Parquet files. The metadata's structures
// come from parquet-go and the codecs from their libraries. Pages are coded here,
// straight to and from vectors, and only for the rows that a scan wants.
package parquet

import (
	"context"
	"errors"
	"fmt"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
)

// Format is the Parquet format.
var Format files.Format = parquetFormat{}

type parquetFormat struct{}

const magic = "PAR1"

// Limits on what a file may claim.
const (
	maxFooterBytes = 256 << 20
	maxPageBytes   = 1 << 30
	// maxExpandedBytes bounds what a few bytes may stand for: a delta-coded page, or a batch of nested values.
	maxExpandedBytes = 512 << 20
	maxNesting       = 200
)

func (parquetFormat) Name() string { return "parquet" }

func (parquetFormat) Extensions() []string { return []string{"parquet", "parq", "pq"} }

func (parquetFormat) CompressesBlocks() {}

func (parquetFormat) Inspect(_ context.Context, source *files.Source) (*files.Layout, error) {
	// Tables that other engines declare often name a compression, which readers do not need.
	if err := source.Options.Check("parquet", "compression"); err != nil {
		return nil, err
	}
	handle, size, err := source.File.OpenAt()
	if err != nil {
		return nil, err
	}
	f, err := readFooter(handle, size)
	if err = errors.Join(err, handle.Close()); err != nil {
		return nil, err
	}
	return &files.Layout{Fields: f.fields, Stats: f.stats(), Detail: f}, nil
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("the Parquet file is damaged: "+format, args...)
}

var (
	errShortPage = damaged("a page ends before its values do")
	errBadValue  = damaged("a value does not fit the column's type")
)
