package csv

import (
	"errors"

	"github.com/sqlc-gen/sqlc-gen/runtime/chunk"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
)

// RowEnd follows each row that HiveRows parses, so that a row can hold line breaks.
const RowEnd = 0x1e

// HiveRows is the dialect of Hive's delimited rows where another format holds them.
type HiveRows struct{ dialect *dialect }

// NewHiveRows returns the dialect of a source's options and declared columns.
func NewHiveRows(name string, source *files.Source) (HiveRows, error) {
	f := *Hive.(*format)
	f.name = name
	options, err := f.settings(source.Options, []string{
		"delimiter", "escape", "null", "collection_delimiter", "map_key_delimiter", "line_delimiter", "drop_extra_fields", "compression",
	})
	options["line_delimiter"] = string(rune(RowEnd))
	d, dialectErr := f.newDialect(options)
	d.width = len(source.Declared)
	return HiveRows{d}, errors.Join(err, dialectErr)
}

// NewParser returns a parser for one thread.
func (h HiveRows) NewParser(request *files.Request) chunk.Parser {
	return &parser{index: index{dialect: h.dialect}, request: request}
}
