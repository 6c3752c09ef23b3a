package parquet

import (
	"encoding/binary"

	"github.com/parquet-go/parquet-go/encoding/thrift"
)

var protocol = &thrift.CompactProtocol{}

// decodeThrift fills a struct from the start of b, which it may alias, and returns the bytes that it took.
func decodeThrift(b []byte, into any) (int, bool) {
	// The decoder allocates and recurses as far as the bytes tell it to, so they are walked first.
	w := thriftWalker{rest: b}
	if !w.skip(thrift.STRUCT, 0) {
		return 0, false
	}
	n := len(b) - len(w.rest)
	return n, thrift.NewDecoder(protocol.NewReaderFromBytes(b[:n])).Decode(into) == nil
}

// thriftWalker checks that every length in a compact message is backed by its bytes.
type thriftWalker struct{ rest []byte }

const maxThriftDepth = 32

func (w *thriftWalker) take(n uint64) bool {
	if n > uint64(len(w.rest)) {
		return false
	}
	w.rest = w.rest[n:]
	return true
}

func (w *thriftWalker) varint() (uint64, bool) {
	x, n := binary.Uvarint(w.rest)
	return x, n > 0 && w.take(uint64(n))
}

func (w *thriftWalker) skip(t thrift.Type, depth int) bool {
	switch t {
	case thrift.TRUE, thrift.FALSE, thrift.I8:
		return w.take(1)
	case thrift.DOUBLE:
		return w.take(8)
	case thrift.I16, thrift.I32, thrift.I64, thrift.BINARY:
		n, ok := w.varint()
		return ok && (t != thrift.BINARY || w.take(n))
	case thrift.LIST, thrift.SET:
		return depth < maxThriftDepth && w.skipList(depth+1)
	}
	return t == thrift.STRUCT && depth < maxThriftDepth && w.skipStruct(depth+1)
}

func (w *thriftWalker) skipList(depth int) bool {
	if len(w.rest) == 0 {
		return false
	}
	n, t := uint64(w.rest[0]>>4), thrift.Type(w.rest[0]&15)
	ok := w.take(1)
	if n == 15 {
		n, ok = w.varint()
	}
	for ; ok && n > 0; n-- {
		// An empty struct takes one byte here and hundreds when decoded, and no list of Parquet's has them.
		ok = (t != thrift.STRUCT || len(w.rest) > 0 && w.rest[0] != 0) && w.skip(t, depth)
	}
	return ok
}

func (w *thriftWalker) skipStruct(depth int) bool {
	for len(w.rest) > 0 {
		header := w.rest[0]
		if w.take(1); header == 0 {
			return true
		}
		if header>>4 == 0 && !w.skip(thrift.I16, depth) {
			return false
		}
		if t := thrift.Type(header & 15); t != thrift.TRUE && t != thrift.FALSE && !w.skip(t, depth) {
			return false
		}
	}
	return false
}

// known returns an optional field that is set.
func known[T any](value T) thrift.Null[T] { return thrift.New(value) }
