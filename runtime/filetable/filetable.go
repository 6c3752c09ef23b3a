// Package filetable opens the tables of files that generated functions take.
// It stands apart from package govalues so that queries over slices link no file reader.
package filetable

import (
	"context"
	"errors"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/govalues"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Schema is what a CREATE TABLE says of files.
type Schema struct {
	Name string
	// Fields ends with the columns of as many Partitions.
	Fields     []vec.Field
	Partitions int
	Options    map[string]string
	// Location is read if no paths are given.
	Location []string
}

// Open returns the table of the files, folders or globs at paths. It touches
// none of them, and leaves any error to the queries that read the table.
func Open[T any](s *Schema, format files.Format, paths []string) govalues.Table[T] {
	if len(paths) == 0 {
		paths = s.Location
	}
	data := len(s.Fields) - s.Partitions
	definition := files.Definition{
		Format: format.Name(), Paths: slices.Clone(paths), Options: s.Options,
		Columns: s.Fields[:data], Partitions: s.Fields[data:],
	}
	table, err := files.Open(context.Background(), definition, files.Config{Formats: files.Formats{format}})
	if len(paths) == 0 {
		err = errors.New("the table " + vec.QuoteName(s.Name) + " has no LOCATION, and was opened with no path")
	}
	if err != nil {
		return govalues.External[T](s.Fields, govalues.Failing(err))
	}
	return govalues.External[T](s.Fields, table)
}
