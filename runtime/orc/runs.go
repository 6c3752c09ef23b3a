package orc

import "github.com/sqlc-gen/sqlc-gen/runtime/vec"

// maxRun is the most values in a run of any encoding.
const maxRun = 512

// runs decodes a stream of run-length encoded numbers.
type runs struct {
	*stream
	// decode puts the next run at the start of its argument, and returns its length, which is never 0.
	decode func(r *runs, run *[maxRun]int64) int
	signed bool

	pending []int64
	buffer  [maxRun]int64
}

func (r *runs) read(dst []int64) {
	for len(dst) > 0 && r.err == nil {
		switch {
		case len(r.pending) > 0:
			n := copy(dst, r.pending)
			dst, r.pending = dst[n:], r.pending[n:]
		case len(dst) >= maxRun:
			dst = dst[r.decode(r, (*[maxRun]int64)(dst)):]
		default:
			r.pending = r.buffer[:r.decode(r, &r.buffer)]
		}
	}
}

func unzigzag(x uint64) int64 { return int64(x>>1) ^ -int64(x&1) }

func (r *runs) varint() int64 {
	if r.signed {
		return unzigzag(r.uvarint())
	}
	return int64(r.uvarint())
}

func progression(run []int64, first, step int64) int {
	for i := range run {
		run[i] = first
		first += step
	}
	return len(run)
}

// minRepeat is added to the count of a run that repeats.
const minRepeat = 3

func (r *runs) byteRun(run *[maxRun]int64) int {
	header := int(int8(r.byte()))
	if header >= 0 {
		return progression(run[:header+minRepeat], int64(int8(r.byte())), 0)
	}
	for i, b := range r.take(-header) {
		run[i] = int64(int8(b))
	}
	return -header
}

// bits decodes booleans, which are packed into run-length encoded bytes.
type bits struct {
	bytes *runs
	// The next is the highest bit of word that is not among the used.
	word, used int64
	words      []int64
}

func (b *bits) read(dst []int64) {
	for ; len(dst) > 0 && b.used%8 != 0; dst, b.used = dst[1:], b.used+1 {
		dst[0] = b.word >> (7 - b.used%8) & 1
	}
	if len(dst) == 0 {
		return
	}
	words := vec.Sized(&b.words, (len(dst)+7)/8)
	b.bytes.read(words)
	for i := range dst {
		dst[i] = words[i/8] >> (7 - uint(i)%8) & 1
	}
	b.word, b.used = words[len(words)-1], int64(len(dst))
}

// version1Run reads the integer encoding of ORC 0.11.
func (r *runs) version1Run(run *[maxRun]int64) int {
	header := int(int8(r.byte()))
	if header >= 0 {
		step := int64(int8(r.byte()))
		return progression(run[:header+minRepeat], r.varint(), step)
	}
	for i := range -header {
		run[i] = r.varint()
	}
	return -header
}

// The kinds of run in version 2, in the top bits of its first byte.
const (
	shortRepeatRun = iota
	directRun
	patchedRun
	deltaRun
)

// widths lists the widths in bits by their codes.
var widths = [32]int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 26, 28, 30, 32, 40, 48, 56, 64}

// version2Run reads the integer encoding of ORC 0.12.
func (r *runs) version2Run(buffer *[maxRun]int64) int {
	header := int(r.byte())
	if header>>6 == shortRepeatRun {
		r.direct(buffer[:1], 8*(header>>3+1))
		return progression(buffer[:header&7+minRepeat], buffer[0], 0)
	}
	run, code := buffer[:header&1<<8+int(r.byte())+1], header>>1&31
	switch header >> 6 {
	case directRun:
		r.direct(run, widths[code])
	case patchedRun:
		r.patched(run, widths[code])
	case deltaRun:
		r.deltas(run, code)
	}
	return len(run)
}

func (r *runs) direct(run []int64, width int) {
	if r.unpack(run, width); r.signed {
		for i, x := range run {
			run[i] = unzigzag(uint64(x))
		}
	}
}

// patched reads offsets from a base, of which a few have their high bits in a list of patches.
func (r *runs) patched(run []int64, width int) {
	third, fourth := int(r.byte()), int(r.byte())
	baseWidth, patchWidth, gapWidth := 8*(third>>5+1), widths[third&31], fourth>>5+1
	var buffer [32]int64
	r.unpack(buffer[:1], baseWidth)
	base := buffer[0]
	if sign := int64(1) << (baseWidth - 1); base&sign != 0 {
		base = -(base &^ sign)
	}
	r.unpack(run, width)
	code := 0
	for code < len(widths) && widths[code] < patchWidth+gapWidth {
		code++
	}
	if code == len(widths) {
		r.fail(errBadValue)
		return
	}
	patches, at := buffer[:fourth&31], uint64(0)
	r.unpack(patches, widths[code])
	for _, patch := range patches {
		if at += uint64(patch) >> patchWidth; at >= uint64(len(run)) {
			r.fail(errBadValue)
			return
		}
		run[at] |= patch & (1<<patchWidth - 1) << width
	}
	for i := range run {
		run[i] += base
	}
}

// deltas reads a run that only rises or only falls. The code 0 means that every step is the first.
func (r *runs) deltas(run []int64, code int) {
	first := r.varint()
	step := unzigzag(r.uvarint())
	if code == 0 || len(run) <= 2 {
		progression(run, first, step)
		return
	}
	r.unpack(run[2:], widths[code])
	x, direction := first+step, step>>63|1
	run[0], run[1] = first, x
	for i := 2; i < len(run); i++ {
		x += direction * run[i]
		run[i] = x
	}
}
