package avro

import (
	"fmt"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/segment"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// decoder is the segment.Decoder of Avro. A batch is first walked to note where
// the wanted columns start, so that a filter can spare the decoding of the rest.
type decoder struct {
	*header
	request *files.Request

	cursor      // over the blocks that are held, end to end
	rows, batch int
	wanted      []wantedColumn // by position in the file
}

type wantedColumn struct {
	starts *[vec.BatchSize]int32 // nil if it is not wanted after all
	nested []byte
}

func newDecoder(h *header, request *files.Request) *decoder {
	d := &decoder{header: h, request: request, wanted: make([]wantedColumn, len(h.columns))}
	for _, column := range request.Columns {
		d.wanted[request.Positions[column]].starts = new([vec.BatchSize]int32)
	}
	return d
}

func (d *decoder) Add(block []byte, endsFile bool) (held int, err error) {
	if endsFile { // every block is followed by a marker
		if len(block) > 0 {
			err = segment.ErrCutOff
		}
		return len(d.data), err
	}
	c, before := cursor{data: block}, len(d.data)
	rows, body := c.long(), c.bytes()
	if c.err != nil || c.at != len(block) {
		return 0, damaged("a block does not end at a sync marker")
	}
	if d.data, err = d.decompress(d.data, body, segment.MaxBytes); err != nil {
		return 0, err
	}
	if uint64(rows) > uint64(len(d.data)-before+maxEmptyItems) {
		return 0, errShort
	}
	d.rows += int(rows)
	return len(d.data), nil
}

func (d *decoder) NextBatch() (int, error) {
	d.batch = min(d.rows, vec.BatchSize)
	if d.rows -= d.batch; d.batch == 0 {
		d.data, d.at = d.data[:0], 0
		return 0, d.err
	}
	for row := 0; row < d.batch && d.err == nil; row++ {
		for i, n := range d.columns {
			if starts := d.wanted[i].starts; starts != nil {
				starts[row] = int32(d.at)
			}
			d.skip(n)
		}
	}
	if d.rows == 0 && d.at < len(d.data) {
		d.fail(damaged("a block holds more than its rows"))
	}
	if d.err != nil {
		return 0, d.err
	}
	return d.batch, nil
}

func (d *decoder) Column(column int, rows []int32, out *vec.Vector) error {
	position := d.request.Positions[column]
	n, w, c := d.columns[position], &d.wanted[position], &cursor{data: d.data}
	if rows == nil {
		rows = vec.AllRows(d.batch)
	}
	if n.symbols == nil {
		out.Make(len(rows))
	} else {
		out.MakeCodes(len(rows), n.symbols)
	}
	nulls := out.MakeNulls(len(rows))
	w.nested = w.nested[:0]
	for i, row := range rows {
		c.at = int(w.starts[row])
		var v vec.Value
		if actual, branch := c.resolve(n); actual.read != nil {
			v = actual.read(c)
		} else {
			start := len(w.nested)
			w.nested = c.appendParts(w.nested, actual, branch)
			v.Str = vec.AsString(w.nested[start:])
		}
		if c.err != nil {
			return fmt.Errorf("column %s: %w", vec.QuoteName(d.request.Fields[column].Name), c.err)
		}
		if out.Ints != nil {
			out.Ints[i], nulls[i] = v.Int, v.Null
		} else {
			out.Set(i, v)
		}
	}
	out.DropUnusedNulls()
	return nil
}
