package seqfile

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/sqlc-gen/sqlc-gen/runtime/chunk"
	"github.com/sqlc-gen/sqlc-gen/runtime/csv"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// pairDecoder gives each record as a row of key and value.
type pairDecoder struct {
	records
	positions    []int
	first, batch int
}

func newPairDecoder(h *header, request *files.Request) *pairDecoder {
	d := &pairDecoder{records: records{header: h}, positions: request.Positions}
	for _, column := range request.Columns {
		d.halves[d.positions[column]].wanted = true
	}
	return d
}

func (d *pairDecoder) NextBatch() (int, error) {
	d.first += d.batch
	if d.batch = min(d.count-d.first, vec.BatchSize); d.batch == 0 {
		d.first = 0
		d.clear()
	}
	return d.batch, nil
}

func (d *pairDecoder) Column(column int, rows []int32, out *vec.Vector) error {
	h, class := &d.halves[d.positions[column]], d.classes[d.positions[column]]
	rows = chunk.Rows(rows, d.batch)
	out.Make(len(rows))
	for i, row := range rows {
		v, err := class.decode(&d.scratch, h.at(d.first+int(row)))
		if err != nil {
			return err
		}
		out.Set(i, v)
	}
	return nil
}

// rowDecoder joins the values into a text, for the parser of Hive's rows.
type rowDecoder struct {
	records
	chunk.Parser
	text []byte
	// left counts the rows of the text that the parser has yet to give.
	left int
}

var errRowEnd = errors.New("a row that holds the byte 0x1E, or ends with the escape character, is not supported")

func newRowDecoder(h *header, request *files.Request) *rowDecoder {
	d := &rowDecoder{records: records{header: h}, Parser: h.rows.NewParser(request)}
	d.halves[value].wanted = true
	return d
}

func (d *rowDecoder) NextBatch() (int, error) {
	if d.count > 0 {
		if err := d.start(); err != nil {
			return 0, err
		}
	}
	if d.left == 0 {
		return 0, nil
	}
	n, err := d.Parser.NextBatch()
	if d.left -= n; n == 0 && err == nil {
		err = errRowEnd
	}
	return n, err
}

func (d *rowDecoder) start() error {
	d.text, d.left = d.text[:0], d.count
	for i := range d.count {
		row, err := d.classes[value].decode(&d.scratch, d.halves[value].at(i))
		if err != nil {
			return err
		}
		d.text = append(append(d.text, row.Str...), csv.RowEnd)
	}
	d.clear()
	switch text := vec.AsString(d.text); {
	case !utf8.ValidString(text):
		return errNotUTF8
	case strings.Count(text, string(rune(csv.RowEnd))) != d.left:
		return errRowEnd
	default:
		return d.Start(text, true)
	}
}
