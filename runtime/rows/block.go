package rows

import (
	"encoding/binary"
	"math"
	"math/bits"
	"unsafe"

	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// A block is a batch as bytes, for spill files, shuffles and child processes.
// It is read only by the build that wrote it, which knows the columns' kinds.
//
//	block   rows:uint32 column...
//	column  hasNulls:byte [flag:byte...] values
//	values  integers | 16 bytes each | integers (the lengths) then the text
//	integers  base:int64 width:byte offset:width...

// ErrDamagedBlock reports bytes that are not a block of the expected columns.
const ErrDamagedBlock = vec.Fault("a block of temporary rows is damaged")

// AppendBlock appends the encoding of b to dst.
func AppendBlock(dst []byte, b *vec.Batch) []byte {
	dst = binary.LittleEndian.AppendUint32(dst, uint32(b.Len))
	for _, v := range b.Cols {
		dst = append(dst, byte(vec.Bit(v.Nulls != nil)))
		dst = append(dst, vec.Recast[byte](v.Nulls)...)
		switch v.Kind {
		case vec.WideKind, vec.IntervalKind:
			dst = append(dst, vec.Recast[byte](v.Wides)...)
		case vec.TextKind:
			var lengths [vec.BatchSize]int64
			for i, s := range v.Texts() {
				lengths[i] = int64(len(s))
			}
			dst = appendIntegers(dst, lengths[:b.Len])
			for _, s := range v.Texts() {
				dst = append(dst, s...)
			}
		default:
			dst = appendIntegers(dst, v.Ints)
		}
	}
	return dst
}

func appendIntegers(dst []byte, values []int64) []byte {
	lo, hi := simd.MinMax(values)
	switch span := uint64(hi - lo); {
	case span <= math.MaxUint8:
		return appendOffsets[uint8](dst, values, lo)
	case span <= math.MaxUint16:
		return appendOffsets[uint16](dst, values, lo)
	case span <= math.MaxUint32:
		return appendOffsets[uint32](dst, values, lo)
	}
	return append(append(binary.LittleEndian.AppendUint64(dst, 0), 8), vec.Recast[byte](values)...)
}

func appendOffsets[T uint8 | uint16 | uint32](dst []byte, values []int64, base int64) []byte {
	var buffer [vec.BatchSize]T
	offsets := buffer[:len(values)]
	for i, x := range values {
		offsets[i] = T(x - base)
	}
	dst = append(binary.LittleEndian.AppendUint64(dst, uint64(base)), byte(unsafe.Sizeof(buffer[0])))
	return append(dst, vec.Recast[byte](offsets)...)
}

// DecodeBlock fills b, whose vectors have their kinds. Its text views block.
func DecodeBlock(block []byte, b *vec.Batch) error {
	d := decoder{rest: block}
	header := d.take(4)
	if d.damaged || binary.LittleEndian.Uint32(header) > vec.BatchSize {
		return ErrDamagedBlock
	}
	b.Len = int(binary.LittleEndian.Uint32(header))
	for _, v := range b.Cols {
		d.column(v, b.Len)
	}
	if d.damaged || len(d.rest) > 0 {
		return ErrDamagedBlock
	}
	return nil
}

type decoder struct {
	rest    []byte
	damaged bool
}

func (d *decoder) take(n int) []byte {
	if n < 0 || n > len(d.rest) {
		d.damaged = true
		return nil
	}
	taken := d.rest[:n]
	d.rest = d.rest[n:]
	return taken
}

func (d *decoder) column(v *vec.Vector, n int) {
	var nulls []byte
	if flag := d.take(1); len(flag) == 1 && flag[0] != 0 {
		nulls = d.take(n)
	}
	switch v.Kind {
	case vec.WideKind, vec.IntervalKind:
		copy(vec.Recast[byte](v.MakeWides(n)), d.take(16*n))
	case vec.TextKind:
		var lengths [vec.BatchSize]int64
		d.integers(lengths[:n])
		for i := range v.MakeTexts(n) {
			v.Strs[i] = vec.AsString(d.take(int(lengths[i])))
		}
	default:
		d.integers(v.MakeInts(n))
	}
	if nulls != nil {
		for i := range v.MakeNulls(n) {
			v.Nulls[i] = nulls[i] != 0
		}
	}
}

func (d *decoder) integers(values []int64) {
	header := d.take(9)
	if d.damaged {
		return
	}
	base, width := binary.LittleEndian.Uint64(header), int(header[8])
	packed := d.take(width * len(values))
	if d.damaged = d.damaged || width > 8 || bits.OnesCount(uint(width)) != 1; !d.damaged {
		simd.Ints{Bytes: packed, Width: width, Base: int64(base)}.Widen(values)
	}
}
