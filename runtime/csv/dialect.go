package csv

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sqlc-gen/sqlc-gen/runtime/cell"
	"github.com/sqlc-gen/sqlc-gen/runtime/chunk"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
)

// dialect is how one file is written. A character that is 0 is not in use.
type dialect struct {
	delimiter                       string
	newline, quote, escape, comment byte
	// null is the unquoted text that stands for NULL.
	null string
	// nesting holds the delimiters within Hive's lists, maps and structs, from the outside in.
	nesting string

	header, trim, keepEmptyRows, padRows, cutRows, multiline, allText bool

	// skip is the length of what comes before the first row, and width is the number of fields in a row.
	skip, width int
	notation    cell.Notation
}

var (
	sharedOptions = []string{"delimiter", "quote", "escape", "null", "header"}
	readOptions   = slices.Concat(sharedOptions, cell.NotationOptions, chunk.Options, []string{
		"skip", "comment", "line_delimiter", "trim", "keep_empty_rows", "null_padding", "drop_extra_fields", "multiline", "all_varchar",
		"collection_delimiter", "map_key_delimiter",
	})
	writeOptions = slices.Concat(sharedOptions, []string{"compression", "collection_delimiter", "map_key_delimiter"})

	// aliases are the names that DuckDB, Spark and Hive give to options.
	aliases = map[string]string{
		"sep": "delimiter", "delim": "delimiter", "field.delim": "delimiter", "charset": "encoding",
		"nullstr": "null", "nullvalue": "null", "serialization.null.format": "null",
		"skip.header.line.count": "skip", "linesep": "line_delimiter", "new_line": "line_delimiter",
	}
	unescapeOption = strings.NewReplacer(`\t`, "\t", `\n`, "\n", `\r`, "\r", `\001`, "\x01", `\002`, "\x02", `\003`, "\x03", `\u0001`, "\x01", `\\`, `\`)
)

// settings returns the format's defaults, overridden by options under their usual names.
func (f *format) settings(options files.Options, known []string) (files.Options, error) {
	given := files.Options{}
	for name, value := range options {
		if usual, ok := aliases[name]; ok {
			name = usual
		}
		given[name] = value
	}
	// Spark infers types only if asked to, and here they always are.
	given = given.Without("inferschema")
	all := f.defaults.Without()
	maps.Copy(all, given)
	return all, given.Check(f.name, known...)
}

// newDialect returns what options say, with the usual choice for the rest.
func (f *format) newDialect(o files.Options) (*dialect, error) {
	d := &dialect{delimiter: f.delimiter, null: o["null"]}
	var errs []error
	character := func(name string, otherwise byte) byte {
		text, given := o[name]
		switch text = unescapeOption.Replace(text); {
		case !given:
			return otherwise
		case text == "":
			return 0
		case text == "\r\n":
			return '\n'
		case len(text) > 1 || text[0] >= utf8.RuneSelf:
			errs = append(errs, fmt.Errorf("option %s must be one ASCII character, not %q", name, text))
		}
		return text[0]
	}
	flag := func(name string) bool {
		value, err := o.Bool(name, name == "header")
		errs = append(errs, err)
		return value
	}
	if delimiter, given := o["delimiter"]; given {
		d.delimiter = unescapeOption.Replace(delimiter)
	}
	d.newline, d.quote, d.comment = character("line_delimiter", '\n'), character("quote", '"'), character("comment", 0)
	d.escape = character("escape", d.quote)
	if first := character("collection_delimiter", 0); first != 0 {
		d.nesting = string([]byte{first, character("map_key_delimiter", 3), 4, 5, 6, 7, 8})
	}
	d.header, d.trim, d.multiline, d.allText = flag("header"), flag("trim"), flag("multiline"), flag("all_varchar")
	d.keepEmptyRows, d.padRows, d.cutRows = flag("keep_empty_rows"), flag("null_padding"), flag("drop_extra_fields")
	notation, err := cell.NotationOf(o)
	d.notation = notation
	if d.delimiter == "" || d.newline == 0 || strings.ContainsAny(d.delimiter+string(d.newline), d.specials()) || strings.IndexByte(d.delimiter, d.newline) >= 0 {
		errs = append(errs, errors.New("the delimiter and the line delimiter must not be empty, and must differ from each other and from the quote, escape and comment"))
	}
	return d, errors.Join(append(errs, err)...)
}

// specials returns the characters that can hide a delimiter.
func (d *dialect) specials() string {
	return strings.ReplaceAll(string([]byte{d.quote, d.escape, d.comment}), "\x00", "")
}

func (d *dialect) framing() chunk.Framing {
	return chunk.Framing{Skip: int64(d.skip), Newline: d.newline, EndsAtLines: true, Splittable: !d.multiline}
}
