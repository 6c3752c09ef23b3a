package parquet

import (
	"encoding/binary"
	"math"
)

// hybrid walks over numbers in Parquet's mix of repeated and bit-packed stretches,
// which holds levels and dictionary indexes.
type hybrid struct {
	rest  []byte // followed by slack
	width int

	// The current stretch has left numbers more: value if packed is nil, else those from next on.
	left   int
	value  uint32
	packed []byte
	next   int
}

// load moves to the next stretch if the current one is used up.
func (h *hybrid) load() bool {
	for h.left == 0 {
		header, n := binary.Uvarint(h.rest)
		if n <= 0 || header > math.MaxUint32 {
			return false
		}
		body, count := h.rest[n:], int(header>>1)
		if header&1 == 0 {
			size := (h.width + 7) / 8
			if size > len(body) {
				return false
			}
			h.value = uint32(uint64(binary.LittleEndian.Uint32(body[:4])) & (1<<(8*size) - 1))
			h.left, h.packed, h.rest = count, nil, body[size:]
		} else if h.width == 0 {
			h.left, h.packed, h.rest, h.value = 8*count, nil, body, 0
		} else {
			// Some writers leave out the padding of the last group.
			size := min(count*h.width, len(body))
			h.left, h.packed, h.rest, h.next = 8*count, body[:size+slack], body[size:], 0
			if size < count*h.width {
				h.left = 8 * size / h.width
			}
		}
	}
	return true
}

// step passes over up to n numbers of the current stretch, and returns how many.
func (h *hybrid) step(n int) int {
	n = min(n, h.left)
	h.left, h.next = h.left-n, h.next+n
	return n
}

func (h *hybrid) skip(n int) bool {
	for n > 0 && h.load() {
		n -= h.step(n)
	}
	return n == 0
}

// skipIfAll passes over the next n numbers if it is plain that they all equal value.
func (h *hybrid) skipIfAll(n int, value uint32) bool {
	return h.load() && h.packed == nil && h.value == value && h.left >= n && h.skip(n)
}

// read fills dst, and may also write to the spare capacity of 8 that it must have.
func (h *hybrid) read(dst []uint32) bool {
	for len(dst) > 0 && h.load() {
		from := h.next
		n := h.step(len(dst))
		if h.packed == nil {
			repeat(dst[:n], h.value)
		} else {
			unpack(dst[:n], h.packed, from, h.width)
		}
		dst = dst[n:]
	}
	return len(dst) == 0
}

// pick fills dst with the wanted numbers of a run, and does not unpack the others.
func (h *hybrid) pick(dst []uint32, r run) bool {
	done, filled := 0, 0
	for done < r.n && h.load() {
		shift := h.next - done
		done += h.step(r.n - done)
		for ; filled < len(r.picks) && int(r.picks[filled]) < done; filled++ {
			if dst[filled] = h.value; h.packed != nil {
				dst[filled] = unpackOne(h.packed, int(r.picks[filled])+shift, h.width)
			}
		}
	}
	return done == r.n
}

// numbers returns room for n numbers that hybrid.read can fill.
func numbers(buffer *[]uint32, n int) []uint32 {
	if cap(*buffer) < n+8 {
		*buffer = make([]uint32, max(n, 2*cap(*buffer))+8)
	}
	return (*buffer)[:n]
}
