package files

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// piece is the scan of one file, or of a split of it.
type piece struct {
	Request
	origins []origin // for each of the table's columns
}

// origin says where a column's values come from.
type origin struct {
	// A constant is a partition's value, or NULL for a column that the file lacks.
	constant, fromFolder bool
	value                vec.Value
	convert              conversion
}

func (p *piece) has(column int) bool {
	return p.origins[column].fromFolder || !p.origins[column].constant
}

// planScan prunes the files by their folders, and matches the rest with the table's columns.
func (t *Table) planScan(ctx context.Context, files []*File, request *vec.ScanRequest) ([]*piece, error) {
	var pieces []*piece
	var kept, pruned []*File
	for _, file := range files {
		p, err := t.newPiece(file)
		if err != nil {
			return nil, err
		}
		if p.mayMatch(request) {
			pieces, kept = append(pieces, p), append(kept, file)
		} else {
			pruned = append(pruned, file)
		}
	}
	if len(kept) == 0 && len(pruned) > 0 && t.splits == nil {
		t.config.Warn("the filters leave no partition of " + t.location())
	}
	layouts, err := t.inspectAll(ctx, kept, false)
	if err != nil {
		return nil, err
	}
	if err := t.checkInferred(pieces, layouts); err != nil {
		return nil, err
	}
	for i, p := range pieces {
		p.Threads, p.Files = request.Threads, len(pieces)
		if layouts[i].Guessed && !p.Fixed {
			p.Fields = t.unsettled()
		}
		if err := p.match(layouts[i], request); err != nil {
			return nil, inFile(p.File.Path, err)
		}
	}
	return t.cut(pieces), t.checkPresent(ctx, pieces, pruned)
}

func (t *Table) newPiece(file *File) (*piece, error) {
	p := &piece{origins: make([]origin, len(t.fields))}
	p.Request = Request{Source: t.source(file), Fields: t.fields, Fixed: t.declared() || file.stream != nil, End: math.MaxInt64}
	for column, field := range t.fields {
		folder, ok := file.folderFor(field.Name)
		if !ok {
			continue
		}
		value, err := folder.parse(field.Type)
		if err != nil {
			if err = inFile(file.Path, err); !p.Fixed && len(t.definition.Partitions) == 0 {
				err = &WidenError{[]vec.Field{folder.guess()}, err, t}
			}
			return nil, err
		}
		p.origins[column] = origin{constant: true, fromFolder: true, value: value}
	}
	return p, nil
}

func (p *piece) mayMatch(request *vec.ScanRequest) bool {
	return request.Matches == nil || !slices.ContainsFunc(request.Filtered, func(column int) bool {
		return p.origins[column].fromFolder && !request.Matches(column, p.origins[column].value)
	})
}

// checkInferred gives a *WidenError if the files have more than inference saw.
func (t *Table) checkInferred(pieces []*piece, layouts []*Layout) error {
	if t.declared() {
		return nil
	}
	widen := WidenError{Table: t}
	for i, layout := range layouts {
		for j, position := range Positions(layout.Fields, t.fields) {
			field := layout.Fields[j]
			if position >= len(t.columns) || position >= 0 && subsumes(t.columns[position].Type, field.Type) {
				continue
			}
			if widen.Fields = append(widen.Fields, field); widen.Err == nil {
				widen.Err = inFile(pieces[i].File.Path, fmt.Errorf("column %s %s was not there when the table's columns were inferred", vec.QuoteName(field.Name), field.Type))
			}
		}
	}
	if widen.Err == nil {
		return nil
	}
	if _, err := t.Widen(&widen); err != nil {
		return nil // no wider type exists, so each value is checked as it is read
	}
	return &widen
}

func subsumes(outer, inner vec.Type) bool { return Unify(outer, inner).Equal(outer) }

// match finds the table's columns in the file, and completes the request for the format.
func (p *piece) match(layout *Layout, request *vec.ScanRequest) error {
	p.Layout, p.Positions = layout, Positions(p.Fields, layout.Fields)
	tableFields := p.Fields
	if !layout.Guessed {
		p.Fields = slices.Clone(tableFields)
	}
	for column, field := range tableFields {
		o, position := &p.origins[column], p.Positions[column]
		switch {
		case o.fromFolder:
		case position < 0:
			o.constant, o.value = !layout.Partial, vec.NullValue
		case !layout.Guessed:
			stored, related := layout.Fields[position].Type, false
			p.Fields[column].Type = stored
			o.convert, related = conversionOf(stored, field.Type)
			// An inferred table is still of use for its other columns.
			if !related && (p.Fixed || slices.Contains(request.Columns, column)) {
				return fmt.Errorf("column %s is %s here, but %s in the table", vec.QuoteName(field.Name), stored, field.Type)
			}
		}
	}
	p.Columns = slices.DeleteFunc(slices.Clone(request.Columns), func(c int) bool { return p.origins[c].constant })
	p.MayMatch = func(int, vec.Value, vec.Value) bool { return true }
	if request.MayMatch != nil {
		p.MayMatch = request.MayMatch
		p.Filtered = slices.DeleteFunc(slices.Clone(request.Filtered), func(c int) bool {
			return p.origins[c].constant || p.origins[c].convert != nil
		})
	}
	if p.MayMatchNotNull = request.MayMatchNotNull; p.MayMatchNotNull == nil {
		p.MayMatchNotNull = p.MayMatch
	}
	return nil
}

// cut restricts the pieces to the table's splits.
func (t *Table) cut(pieces []*piece) []*piece {
	if t.splits == nil {
		return pieces
	}
	var parts []*piece
	for _, split := range t.splits {
		if i := slices.IndexFunc(pieces, func(p *piece) bool { return p.File.Path == split.Path }); i >= 0 {
			part := *pieces[i]
			part.Start, part.End = split.Start, split.End
			parts = append(parts, &part)
		}
	}
	return parts
}
