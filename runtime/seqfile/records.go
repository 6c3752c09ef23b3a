package seqfile

import (
	"bytes"

	"github.com/sqlc-gen/sqlc-gen/runtime/codec"
	"github.com/sqlc-gen/sqlc-gen/runtime/segment"
)

// escape stands before each sync marker, in the place of a record's length.
const escape = "\xff\xff\xff\xff"

var errRecord = damaged("a record does not end where it should; the file may be cut off")

// records holds the plain keys and values of some segments. A half that is not wanted is not decompressed.
type records struct {
	*header
	halves [2]half
	count  int

	lengths []byte
	scratch input
}

// half is the keys or the values, end to end.
type half struct {
	wanted bool
	bytes  []byte
	ends   []int32
}

func (h *half) at(i int) []byte {
	if i == 0 {
		return h.bytes[:h.ends[0]]
	}
	return h.bytes[h.ends[i-1]:h.ends[i]]
}

// room is how many more bytes may be held.
func (h *half) room() int { return segment.MaxBytes - len(h.bytes) }

func (h *half) add(b []byte, decompress codec.Func) (err error) {
	if h.wanted {
		h.bytes, err = decompress(h.bytes, b, h.room())
		h.ends = append(h.ends, int32(len(h.bytes)))
	}
	return err
}

func (r *records) clear() {
	r.count = 0
	for i := range r.halves {
		h := &r.halves[i]
		h.bytes, h.ends = h.bytes[:0], h.ends[:0]
	}
}

// Add implements segment.Decoder.
func (r *records) Add(b []byte, endsFile bool) (held int, err error) {
	if !endsFile {
		var escaped bool
		if b, escaped = bytes.CutSuffix(b, []byte(escape)); !escaped {
			return 0, errRecord
		}
	}
	in := input{rest: b}
	if r.inBlocks && len(b) > 0 {
		err = r.addBlock(&in)
	}
	for !r.inBlocks && len(in.rest) > 0 && err == nil {
		err = r.addRecord(&in)
	}
	if err == nil && !in.done() {
		err = errRecord
	}
	return r.count + len(r.halves[key].bytes) + len(r.halves[value].bytes), err
}

func (r *records) addRecord(in *input) error {
	length, keyLength := in.number(4), in.number(4)
	k, v := in.take(keyLength), in.take(length-keyLength)
	if in.short {
		return errRecord
	}
	r.count++
	if err := r.halves[key].add(k, codec.None); err != nil {
		return err
	}
	if r.decompress == nil {
		return r.halves[value].add(v, codec.None)
	}
	return r.halves[value].add(v, r.decompress)
}

// addBlock reads a count, and then the lengths and the bytes of each half, all four compressed.
func (r *records) addBlock(in *input) (err error) {
	count := in.varint()
	for i := range r.halves {
		lengths, body := in.text(), in.text()
		switch h := &r.halves[i]; {
		case in.short:
			return errRecord
		case h.wanted:
			err = r.addHalf(h, count, lengths, body)
		case i == key: // its lengths still vouch for the count
			err = r.eachLength(count, lengths, func(int64) {})
		}
		if err != nil {
			return err
		}
	}
	r.count += int(count)
	return nil
}

func (r *records) addHalf(h *half, count int64, lengths, body []byte) (err error) {
	start := len(h.bytes)
	if h.bytes, err = r.decompress(h.bytes, body, h.room()); err != nil {
		return err
	}
	plain := input{rest: h.bytes[start:]}
	err = r.eachLength(count, lengths, func(length int64) {
		plain.take(length)
		h.ends = append(h.ends, int32(len(h.bytes)-len(plain.rest)))
	})
	if err == nil && !plain.done() {
		return errRecord
	}
	return err
}

// maxLengthBytes keeps the ends of a block's records, of 4 bytes each, within the limit of a segment.
const maxLengthBytes = segment.MaxBytes / 4

func (r *records) eachLength(count int64, compressed []byte, visit func(length int64)) (err error) {
	if r.lengths, err = r.decompress(r.lengths[:0], compressed, maxLengthBytes); err != nil {
		return err
	}
	in := input{rest: r.lengths}
	for ; len(in.rest) > 0; count-- {
		visit(in.varint())
	}
	if in.short || count != 0 {
		return errRecord
	}
	return nil
}
