package csv

import (
	"fmt"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/runtime/cell"
	"github.com/sqlc-gen/sqlc-gen/runtime/chunk"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// parser is the chunk.Parser of delimited text. It checks the shape of every row, and reads only the values asked for.
type parser struct {
	index
	request *files.Request

	line, field int   // the next to read
	fault       error // what ends the index early
	batch       []row
	short       bool // some row of the batch lacks fields
	values      vec.Vector
}

// row is a run of fields in the index.
type row struct{ first, fields int32 }

func (p *parser) Start(text string, _ bool) error {
	p.line, p.field, p.fault = 1, 0, p.build(text)
	return nil
}

func (p *parser) NextBatch() (int, error) {
	batch := vec.Sized(&p.batch, min(len(p.lineEnds)-p.line, vec.BatchSize))
	text, ends, lineEnds, width := p.text, p.ends, p.lineEnds, p.width
	line, field, n := p.line, p.field, 0
	p.short = false
	for ; line < len(lineEnds) && n < len(batch); line++ {
		fields, keep := width, true
		// A row is in order if its last field ends with its line, and its first starts with no space or mark.
		if field+width >= len(ends) || ends[field+width] != lineEnds[line] || p.mayBeBlank(text[ends[field]+1]) {
			var err error
			fields = p.fieldsUpTo(field, lineEnds[line])
			if keep, err = p.checkRow(field, fields); err != nil {
				return 0, err
			}
		}
		if keep {
			batch[n] = row{int32(field), int32(fields)}
			n++
		}
		field += fields
	}
	if p.line, p.field, p.batch = line, field, batch[:n]; n == 0 {
		return 0, p.fault
	}
	return n, nil
}

func (p *parser) mayBeBlank(first byte) bool {
	return first <= ' ' || first == p.delimiter[0] || first == p.comment || first == p.newline
}

// checkRow decides on a row that is not plainly in order. Empty fields at its end lose nothing, and are let pass.
func (p *parser) checkRow(first, fields int) (keep bool, err error) {
	switch blank := p.blank(first, first+fields); {
	case p.isComment(first) || blank && !p.keepEmptyRows:
		return false, nil
	case fields < p.width && !p.padRows && !blank:
		err = fmt.Errorf("the row has %d of %d fields; set the option null_padding to read the rest as NULL", fields, p.width)
		return false, &chunk.Fault{At: int(p.ends[first+fields]), Err: err}
	case !p.cutRows && !p.blank(first+p.width, first+fields):
		err = fmt.Errorf("the row has %d fields, not %d; a field that holds %q needs quotes", fields, p.width, p.delimiter)
		if p.quote == 0 {
			err = fmt.Errorf("the row has %d fields, not %d; set the option drop_extra_fields to pass over the rest", fields, p.width)
		}
		return false, &chunk.Fault{At: p.start(first + p.width), Err: err}
	}
	p.short = p.short || fields < p.width
	return true, nil
}

func (p *parser) Column(column int, rows []int32, out *vec.Vector) error {
	rows = chunk.Rows(rows, len(p.batch))
	position, t := p.request.Positions[column], p.request.Fields[column].Type
	if t.ID == vec.Varchar {
		p.texts(position, rows, out, true)
		return nil
	}
	texts := p.texts(position, rows, &p.values, t.ID == vec.Null || t.IsNested())
	values := cell.Parser{Type: t, Notation: p.notation, Guessed: p.request.Declared == nil}
	var bad int
	switch {
	case t.ID == vec.Null:
		bad = slices.Index(p.values.NullFlags(len(rows)), false)
		out.Fill(len(rows), vec.NullValue)
	case t.IsNested() && p.nesting != "":
		bad = p.collections(t, &p.values, out)
	default:
		bad = values.Column(texts, out)
	}
	if bad >= 0 {
		return chunk.MisfitIn(p.request.Fields, column, p.start(int(p.batch[rows[bad]].first)+position), values.Misfit(texts[bad]))
	}
	return nil
}

// texts makes out hold the values at a position in some rows. NULL is empty, and need not be flagged unless asked.
func (p *parser) texts(position int, rows []int32, out *vec.Vector, flagNulls bool) []string {
	texts := out.MakeTexts(len(rows))
	empty := p.rawTexts(position, rows, texts)
	if p.plain && !p.trim && !p.short && p.null == "" && (!empty || !flagNulls) {
		return texts
	}
	nulls, anyNull := out.MakeNulls(len(rows)), false
	for i, raw := range texts {
		texts[i], nulls[i] = p.value(raw)
		nulls[i] = nulls[i] || p.short && position >= int(p.batch[rows[i]].fields)
		anyNull = anyNull || nulls[i]
	}
	if !anyNull {
		out.Nulls = nil
	}
	return texts
}

// rawTexts lists fields as they are written, and reports whether any may be empty.
func (p *parser) rawTexts(position int, rows []int32, texts []string) (empty bool) {
	text, ends, batch := p.text, p.ends[min(position, len(p.ends)):], p.batch
	if p.short || len(p.delimiter) > 1 {
		for i, r := range rows {
			if texts[i] = ""; position < int(batch[r].fields) {
				texts[i] = p.raw(int(batch[r].first) + position)
			}
		}
		return true
	}
	last, shortest := position == p.width-1, int32(1)
	for i, r := range rows {
		field := batch[r].first
		start, end := ends[field]+1, ends[field+1]
		if last && end > start && text[end-1] == '\r' && text[end] == '\n' {
			end--
		}
		texts[i], shortest = text[start:end], min(shortest, end-start)
	}
	return shortest == 0
}
