package parquet

import (
	"encoding/binary"
	"errors"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go/format"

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

// plainValues walks over values in the PLAIN encoding, to which all others but dictionaries are first turned.
type plainValues struct {
	*storage
	rest  []byte
	texts []string // values of varying width, before they are parsed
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
		return err
	}
	return p.split(nil, run{n, []int32{}})
}

// read decodes the wanted values of the next run into dst, which has room for just those.
func (p *plainValues) read(dst *vec.Data, r run) error {
	if p.parse == nil && p.typ.Kind() != vec.TextKind {
		return p.readNumbers(dst, r)
	}
	texts, before := dst.Strs, p.rest
	if p.parse != nil {
		texts = vec.Sized(&p.texts, r.wanted())
	}
	if err := p.split(texts, r); err != nil {
		return err
	}
	if p.parse != nil {
		return p.parseAll(dst, texts)
	}
	// Short texts have lengths that pass as ASCII, so one call often settles the whole run.
	if p.typ.ID == vec.Varchar && (r.wanted() < r.n/4 || !utf8.Valid(before[:len(before)-len(p.rest)])) {
		for _, s := range texts {
			if !utf8.ValidString(s) {
				return errInvalidText
			}
		}
	}
	return nil
}

func (p *plainValues) parseAll(dst *vec.Data, texts []string) error {
	for i, s := range texts {
		v, ok := p.parse(vec.AsBytes(s))
		switch {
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
		widen(dst.Ints, vec.Recast[int64](raw), r.picks)
	}
	if p.adjust != nil && !p.adjust(dst.Ints) {
		return errBadValue
	}
	return nil
}

//go:noinline
func widen[To int64 | float64, From byte | int32 | uint32 | int64 | float32](dst []To, src []From, picks []int32) {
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

// split makes dst view the bytes of the wanted values.
func (p *plainValues) split(dst []string, r run) error {
	if p.width == 0 {
		var ok bool
		if p.rest, ok = splitPrefixed(dst, p.rest, r); !ok {
			return errShortPage
		}
		return nil
	}
	raw, err := p.take(r.n)
	for i := 0; i < len(dst) && err == nil; i++ {
		at := i
		if r.picks != nil {
			at = int(r.picks[i])
		}
		dst[i] = vec.AsString(raw[at*p.width:][:p.width])
	}
	return err
}

// splitPrefixed splits off values that each follow their length, and returns the rest.
func splitPrefixed(dst []string, b []byte, r run) ([]byte, bool) {
	s, at, filled := vec.AsString(b), uint64(0), 0
	for i := range r.n {
		start := at + 4
		if start > uint64(len(s)) {
			return nil, false
		}
		if at = start + uint64(binary.LittleEndian.Uint32(b[at:start])); at > uint64(len(s)) {
			return nil, false
		}
		if filled < len(dst) {
			dst[filled] = s[start:at]
			filled += int(vec.Bit(r.picks == nil || int(r.picks[filled]) == i))
		}
	}
	return b[at:], true
}
