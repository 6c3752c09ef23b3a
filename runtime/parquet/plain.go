package parquet

import (
	"encoding/binary"
	"errors"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go/format"

	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// run is a stretch of consecutive rows or values, and the ones among them that are wanted.
type run struct {
	n int
	// picks ascend from 0; nil means all.
	picks []int32
}

func (r run) wanted() int {
	if r.picks == nil {
		return r.n
	}
	return len(r.picks)
}

// at returns the place in the run of the ith that is wanted.
func (r run) at(i int) int {
	if r.picks == nil {
		return i
	}
	return int(r.picks[i])
}

// plainValues walks over values in the PLAIN encoding, to which all others but dictionaries are first turned.
type plainValues struct {
	*storage
	rest   []byte
	starts []int
}

var errInvalidText = errors.New("a text value is not valid UTF-8")

func (p *plainValues) take(n int) ([]byte, error) {
	if n > len(p.rest)/p.width {
		return nil, errShortPage
	}
	taken := p.rest[:n*p.width]
	p.rest = p.rest[len(taken):]
	return taken, nil
}

func (p *plainValues) skip(n int) (err error) {
	if p.width > 0 {
		_, err = p.take(n)
	} else {
		_, err = p.join(n)
	}
	return err
}

// read decodes the wanted values of the next run into dst, which has room for just those.
func (p *plainValues) read(dst *vec.Data, r run) error {
	if p.parse == nil && p.typ.Kind() != vec.TextKind {
		return p.readNumbers(dst, r)
	}
	joined, err := p.join(r.n)
	if err != nil {
		return err
	}
	if p.parse == nil {
		pickTexts(dst.Strs, joined, r.picks)
		return p.checkText(joined, r.picks)
	}
	for i := range r.wanted() {
		switch v, ok := p.parse(vec.AsBytes(joined.At(r.at(i)))); {
		case !ok:
			return errBadValue
		case dst.Wides != nil:
			dst.Wides[i] = v.Wide()
		default:
			dst.Ints[i] = v.Int
		}
	}
	return nil
}

func (p *plainValues) readNumbers(dst *vec.Data, r run) error {
	raw, err := p.take(r.n)
	switch {
	case err != nil:
		return err
	case p.physical == format.Boolean:
		widen(dst.Ints, raw, r.picks)
	case p.physical == format.Float:
		widen(dst.Floats(), vec.Recast[float32](raw), r.picks)
	case p.typ.ID == vec.UInteger:
		widen(dst.Ints, vec.Recast[uint32](raw), r.picks)
	case p.width == 4:
		widen(dst.Ints, vec.Recast[int32](raw), r.picks)
	case r.picks == nil:
		copy(dst.Ints, vec.Recast[int64](raw))
	default:
		simd.Ints{Bytes: raw, Width: 8}.Gather(dst.Ints, r.picks)
	}
	if p.adjust != nil && !p.adjust(dst.Ints) {
		return errBadValue
	}
	return nil
}

//go:noinline
func widen[To int64 | float64, From byte | int32 | uint32 | float32](dst []To, src []From, picks []int32) {
	if picks == nil {
		for i, x := range src[:len(dst)] {
			dst[i] = To(x)
		}
		return
	}
	for i, pick := range picks[:len(dst)] {
		dst[i] = To(src[pick])
	}
}

// lengthBytes is the size of the length before each value of varying width.
const lengthBytes = 4

// join takes the next n values as they lie in the page. They are valid until its next call.
func (p *plainValues) join(n int) (vec.Joined, error) {
	joined := vec.Joined{Bytes: vec.AsString(p.rest), Starts: vec.Sized(&p.starts, n+1)}
	if p.width > 0 {
		for i := range joined.Starts {
			joined.Starts[i] = i * p.width
		}
		_, err := p.take(n)
		return joined, err
	}
	if joined.Gap = lengthBytes; !findStarts(joined.Starts, p.rest) {
		return joined, errShortPage
	}
	p.rest = p.rest[joined.Starts[n]:]
	return joined, nil
}

// findStarts follows the lengths of values from one to the next.
func findStarts(starts []int, b []byte) bool {
	at, last := uint64(0), len(starts)-1
	for i := range starts[:last] {
		if at+lengthBytes > uint64(len(b)) {
			return false
		}
		starts[i] = int(at)
		at += lengthBytes + uint64(binary.LittleEndian.Uint32(b[at:at+lengthBytes]))
	}
	starts[last] = int(at)
	return at <= uint64(len(b))
}

// checkText makes sure that the picked values are UTF-8, if their type says so.
func (s *storage) checkText(joined vec.Joined, picks []int32) error {
	r := run{len(joined.Starts) - 1, picks}
	// Short texts have lengths that pass as ASCII, so one call often settles them all.
	if s.typ.ID != vec.Varchar || r.wanted() >= r.n/4 && utf8.ValidString(joined.Bytes[:joined.Starts[r.n]]) {
		return nil
	}
	for i := range r.wanted() {
		if !utf8.ValidString(joined.At(r.at(i))) {
			return errInvalidText
		}
	}
	return nil
}

func pickTexts(dst []string, joined vec.Joined, picks []int32) {
	r := run{picks: picks}
	for i := range dst {
		dst[i] = joined.At(r.at(i))
	}
}
