// Package formats lists the file formats that sqlc-gen reads and writes.
package formats

import (
	"github.com/sqlc-gen/sqlc-gen/runtime/avro"
	"github.com/sqlc-gen/sqlc-gen/runtime/csv"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/jsonfile"
	"github.com/sqlc-gen/sqlc-gen/runtime/lines"
	"github.com/sqlc-gen/sqlc-gen/runtime/orc"
	"github.com/sqlc-gen/sqlc-gen/runtime/output"
	"github.com/sqlc-gen/sqlc-gen/runtime/parquet"
	"github.com/sqlc-gen/sqlc-gen/runtime/seqfile"
)

// Entry is a format, and the variable of the runtime by which generated code reaches it.
type Entry struct {
	files.Format
	Package, Variable string
	// Printed marks the formats that --format names. Every executable links those, and others only if it uses them.
	Printed bool
}

// Table has a line for each format.
var Table = []Entry{
	{parquet.Format, "parquet", "Format", true},
	{csv.Format, "csv", "Format", true},
	{csv.TSV, "csv", "TSV", true},
	{jsonfile.Format, "jsonfile", "Format", true},
	{jsonfile.Lines, "jsonfile", "Lines", true},
	{output.Markdown, "output", "Markdown", true},
	{lines.Format, "lines", "Format", false},
	{csv.Hive, "csv", "Hive", false},
	{avro.Format, "avro", "Format", false},
	{orc.Format, "orc", "Format", false},
	{seqfile.Format, "seqfile", "Format", false},
}

// All returns every format.
func All() files.Formats {
	all := make(files.Formats, len(Table))
	for i, e := range Table {
		all[i] = e.Format
	}
	return all
}
