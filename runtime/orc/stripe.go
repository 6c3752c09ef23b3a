package orc

import "io"

// The kinds of stream that hold values.
const (
	presentStream    = 0
	dataStream       = 1
	lengthStream     = 2
	dictionaryStream = 3
	secondaryStream  = 5
	streamKinds      = 6
)

// An encoding's kind is a set of these.
const (
	dictionaryEncoding = 1
	version2Encoding   = 2
)

// stripe is one thread's way into the streams of the stripe that it is reading.
type stripe struct {
	file   io.ReaderAt
	footer *footer
	// err is the first error of any stream.
	err error

	encodings []message             // by node
	extents   [][streamKinds]extent // by node
	zone      string

	// streams are kept from stripe to stripe, for their buffers.
	streams map[[2]int]*stream
}

func (s *stripe) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

var errStripeFooter = damaged("a stripe's footer makes no sense")

func (s *stripe) open(info stripeInfo) error {
	m, err := s.footer.readMessage(s.file, info.footer)
	if err != nil {
		return err
	}
	s.encodings, s.zone = m.list(stripeFooterEncodings), string(m.bytes(stripeFooterZone))
	s.extents = make([][streamKinds]extent, len(s.encodings))
	place := extent{offset: info.streams.offset}
	for f := range m.all(stripeFooterStreams) {
		kind, id := f.bytes.number(streamKind), f.bytes.number(streamColumn)
		if place = (extent{place.end(), f.bytes.size(streamLength)}); !f.bytes.valid() || place.end() > info.streams.end() || id >= uint64(len(s.extents)) {
			return errStripeFooter
		}
		if kind < streamKinds {
			s.extents[id][kind] = place
		}
	}
	if place.end() != info.streams.end() || len(s.encodings) < s.footer.types {
		return errStripeFooter
	}
	return nil
}

// stream returns a stream at its start. One that the stripe lacks is empty.
func (s *stripe) stream(n *node, kind int) *stream {
	key := [2]int{n.id, kind}
	if s.streams[key] == nil || n == s.footer.root { // each column reads the root's for itself
		s.streams[key] = &stream{stripe: s}
	}
	st := s.streams[key]
	st.unread, st.plain = s.extents[n.id][kind], nil
	return st
}

func (s *stripe) encoding(n *node) uint64 { return s.encodings[n.id].number(encodingKind) }

func (s *stripe) bytes(n *node, kind int) *runs {
	return &runs{stream: s.stream(n, kind), decode: (*runs).byteRun}
}

func (s *stripe) unsigned(n *node, kind int) *runs {
	r := &runs{stream: s.stream(n, kind), decode: (*runs).version1Run}
	if s.encoding(n)&version2Encoding != 0 {
		r.decode = (*runs).version2Run
	}
	return r
}

func (s *stripe) signed(n *node, kind int) *runs {
	r := s.unsigned(n, kind)
	r.signed = true
	return r
}
