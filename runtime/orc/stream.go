package orc

import (
	"encoding/binary"
	"slices"
)

const (
	// readBytes is how much of a stream that is not compressed is read at once.
	readBytes = 64 << 10
	// slack is the capacity that follows a stream's bytes, so that a whole word can be loaded at any of them.
	slack       = 8
	chunkHeader = 3
)

// stream gives the plain bytes of an extent. A stripe's streams share one error,
// after which what they give is arbitrary, so that decoding loops need not check for it.
type stream struct {
	*stripe
	unread extent

	// plain holds what is still to be decoded, and lies within buffer.
	plain, buffer, packed []byte
}

// fill makes plain hold n bytes, or as many as there are. It undoes what take has returned.
func (s *stream) fill(n int) {
	if len(s.plain) >= n || s.unread.length == 0 {
		return
	}
	b := append(s.buffer[:0], s.plain...)
	for len(b) < n && s.unread.length > 0 && s.err == nil {
		if s.footer.decompress == nil {
			b = s.appendStored(b, int(min(s.unread.length, readBytes)))
		} else {
			b = s.appendChunk(b)
		}
	}
	s.buffer = slices.Grow(b, slack)
	s.plain = s.buffer
}

func (s *stream) appendStored(dst []byte, n int) []byte {
	if int64(n) > s.unread.length {
		s.fail(errShort)
		return dst
	}
	dst = slices.Grow(dst, n)[:len(dst)+n]
	s.fail(readAt(s.file, dst[len(dst)-n:], s.unread.offset))
	s.unread = extent{s.unread.offset + int64(n), s.unread.length - int64(n)}
	return dst
}

func (s *stream) appendChunk(dst []byte) []byte {
	if s.packed = s.appendStored(s.packed[:0], chunkHeader); s.err != nil {
		return dst
	}
	header := int(s.packed[0]) | int(s.packed[1])<<8 | int(s.packed[2])<<16
	if header&1 == 1 {
		return s.appendStored(dst, header>>1)
	}
	s.packed = s.appendStored(s.packed[:0], header>>1)
	dst, err := s.footer.decompress(dst, s.packed, s.footer.chunkBytes)
	s.fail(err)
	return dst
}

// take returns the next n bytes, or nil. They are valid until the stream is next used.
func (s *stream) take(n int) []byte {
	if s.fill(n); len(s.plain) < n {
		s.fail(errShort)
		return nil
	}
	b := s.plain[:n]
	s.plain = s.plain[n:]
	return b
}

func (s *stream) byte() byte {
	if b := s.take(1); b != nil {
		return b[0]
	}
	return 0
}

func (s *stream) uvarint() uint64 {
	s.fill(binary.MaxVarintLen64)
	x, n := binary.Uvarint(s.plain)
	if n <= 0 {
		s.fail(errShort)
		return 0
	}
	s.plain = s.plain[n:]
	return x
}

// unpack reads numbers of a width in bits, with the highest bit first, and moves on to a whole byte.
func (s *stream) unpack(dst []int64, width int) {
	b := s.take((len(dst)*width + 7) / 8)
	if len(b) == 0 {
		return
	}
	// A number of up to 57 bits lies within the word at its first byte, and the only wider width is 64.
	b, shift := b[:len(b)+slack], uint(64-width)&63
	for i := range dst {
		bit := uint(i * width)
		dst[i] = int64(binary.BigEndian.Uint64(b[bit/8:]) << (bit % 8) >> shift)
	}
}
