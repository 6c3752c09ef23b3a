package csv

import (
	"context"

	"github.com/sqlc-gen/sqlc-gen/runtime/cell"
	"github.com/sqlc-gen/sqlc-gen/runtime/chunk"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// inferTypes completes the dialect and the named fields from a sample of rows.
// Declared columns need it too, for the notation of their numbers and dates.
func (d *dialect) inferTypes(ctx context.Context, in *chunk.Input, source *files.Source, fields []vec.Field) (*files.Layout, error) {
	p := &parser{index: index{dialect: d}}
	guesses, quoting := make([]cell.Guess, d.width), make([]quoting, d.width)
	layout, err := in.Sample(ctx, d.framing(), p, func(n int) error {
		d.multiline = d.multiline || p.hidesLines()
		for position := range guesses {
			for row, s := range p.texts(position, chunk.Rows(nil, n), &p.values, true) {
				if !p.values.IsNull(row) {
					guesses[position].Add(s, d.notation)
					quoting[position].add(s, p.quoted(p.raw(int(p.batch[row].first)+position)))
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	d.notation = d.notation.Learn(guesses)
	for i := range fields {
		g := &guesses[i]
		if fields[i].Type = g.Type(d.notation); d.allText || quoting[i].marksText() || !layout.Sampled && fields[i].Type.ID == vec.Null && quoting[i] != 0 {
			fields[i].Type = vec.Varchar.Type()
		} else if doubt := g.Doubt(d.notation); doubt != "" && source.Declared == nil {
			source.Warn(source.File.Path + ": column " + vec.QuoteName(fields[i].Name) + " is left as text: " + doubt)
		}
	}
	layout.Fields, layout.Detail = fields, d
	return layout, nil
}

// quoting is the set of ways in which a column's values are written.
type quoting uint8

const (
	bare quoting = 1 << iota
	quotedEmpty
	quotedText
)

func (q *quoting) add(value string, quoted bool) {
	switch {
	case !quoted:
		*q |= bare
	case value == "":
		*q |= quotedEmpty
	default:
		*q |= quotedText
	}
}

// marksText reports whether "" is there to be empty text. Where all values have quotes, it may stand for a missing number.
func (q quoting) marksText() bool { return q&bare != 0 && q&quotedEmpty != 0 }
