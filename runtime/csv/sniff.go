package csv

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/cell"
	"github.com/sqlc-gen/sqlc-gen/runtime/chunk"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// usualDelimiters are tried when no option names one.
const usualDelimiters = ",\t;|\x01"

// sniff fills in what options leave open about the shape of a file, and returns its columns without types.
func (d *dialect) sniff(in *chunk.Input, source *files.Source) ([]vec.Field, error) {
	given := func(option string) bool { _, ok := source.Options[option]; return ok }
	skipLines, err := source.Options.Count("skip", 0)
	if err != nil {
		return nil, err
	}
	head, all, err := in.Head(func(head string) bool {
		return int64(max(strings.Count(head, string(d.newline)), strings.Count(head, "\r"))) > skipLines+2
	})
	if err != nil {
		return nil, err
	}
	if !given("line_delimiter") && strings.Count(head, "\r") > 2*strings.Count(head, "\n") && !strings.Contains(head, "\r\n") {
		d.newline = '\r'
	}
	if all {
		head += string(d.newline)
	}
	delimiters := d.skipLines(head, skipLines)
	if given("delimiter") {
		delimiters = []string{d.delimiter}
	}
	best := d.bestSketch(head, delimiters, !given("escape") && d.quote != 0, !given("skip"))
	*d = *best.dialect
	if best.width > chunk.MaxColumns {
		return nil, fmt.Errorf("the file has %d columns, and the limit is %d", best.width, chunk.MaxColumns)
	}
	if len(best.rows) == 0 { // the file is empty, or the sample will find its fault
		d.width = len(source.Declared)
		return slices.Clone(source.Declared), nil
	}
	if !given("trim") {
		d.trim = best.padded()
	}
	if !given("header") {
		d.header = best.hasHeader(source)
	}
	return d.columns(best, source, given("header"))
}

// skipLines passes over some lines, and over the "sep=;" that tells Excel the delimiter. It returns the delimiters to try.
func (d *dialect) skipLines(head string, lines int64) []string {
	nextLine := func() string {
		line := firstLine(head[d.skip:], d.newline)
		d.skip = min(d.skip+len(line)+1, len(head))
		return strings.TrimSuffix(line, "\r")
	}
	for ; lines > 0 && d.skip < len(head); lines-- {
		nextLine()
	}
	start := d.skip
	if named, ok := strings.CutPrefix(nextLine(), "sep="); ok && len(named) == 1 && !strings.Contains(d.specials(), named) {
		return []string{named}
	}
	d.skip = start
	others := strings.Split(usualDelimiters, "")
	return append([]string{d.delimiter}, slices.DeleteFunc(others, func(s string) bool {
		return s == d.delimiter || !strings.Contains(head, s) || strings.Contains(d.specials()+string(d.newline), s)
	})...)
}

// bestSketch tries each delimiter, and a backslash as the escape if quotes make no sense without.
func (d *dialect) bestSketch(head string, delimiters []string, guessEscape, guessTitle bool) (best *sketch) {
	for _, delimiter := range delimiters {
		trial := *d
		trial.delimiter = delimiter
		s := newSketch(trial, head, guessTitle)
		if s.misquoted && guessEscape {
			trial.escape = '\\'
			if escaped := newSketch(trial, head, guessTitle); !escaped.misquoted {
				s = escaped
			}
		}
		if best == nil || cmp.Or(cmp.Compare(s.agreement(), best.agreement()), cmp.Compare(best.strays(), s.strays())) > 0 {
			best = s
		}
	}
	return best
}

// columns names the columns, and moves past any title and header.
func (d *dialect) columns(s *sketch, source *files.Source, headerGiven bool) ([]vec.Field, error) {
	first := s.rows[0]
	if s.dropsCells {
		source.Warn(source.File.Path + ": the lines above the header are passed over; set the option skip to choose how many")
	}
	if d.header {
		d.skip = first.end
	}
	d.width = s.usedWidth()
	fields := make([]vec.Field, d.width)
	for i := range fields {
		if fields[i].Name = "column" + strconv.Itoa(i); d.header && strings.TrimSpace(first.cells[i]) != "" {
			fields[i].Name = strings.TrimSpace(first.cells[i])
		}
	}
	fields = files.DistinctNames(fields)
	declared := source.Declared
	switch {
	case len(declared) == 0 || matches(declared, fields) > 0 && d.header:
		return fields, nil
	case d.header && (!headerGiven || len(declared) != d.width): // the table reports the columns as missing
		return fields, nil
	}
	d.width = len(declared)
	return slices.Clone(declared), nil
}

// matches counts the wanted fields that others name.
func matches(wanted, among []vec.Field) (n int) {
	for _, position := range files.Positions(wanted, among) {
		n += int(vec.Bit(position >= 0))
	}
	return n
}

// hasHeader takes the first row for names, unless it looks like the rows below it.
func (s *sketch) hasHeader(source *files.Source) bool {
	first := s.rows[0]
	names := make([]vec.Field, len(first.cells))
	for i, text := range first.cells {
		names[i].Name = strings.TrimSpace(text)
	}
	named, likeData := matches(source.Declared, names), first.count(cell.Typed) > 0
	switch {
	case s.namesTypedColumn(0) || named > 0 && (named == len(source.Declared) || !likeData):
		return true
	case len(source.Declared) > 0:
		return false
	case likeData && first.count(cell.Word) > 0:
		source.Warn(source.File.Path + ": the first row is read as data; set the option header to say whether it holds names")
	}
	return !likeData
}
