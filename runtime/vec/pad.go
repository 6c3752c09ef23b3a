package vec

// Pad is where functions write the text that they make. It is wiped for each batch, which
// spares the allocator and keeps the bytes in cache. With a nil Pad, each text is its own.
type Pad struct{ block []byte }

const maxPadBlock = 256 << 10

// Wipe lets the texts made so far be overwritten, and returns p.
func (p *Pad) Wipe() *Pad {
	p.block = p.block[:0]
	return p
}

// Room returns an empty slice to append about n bytes to. The next use of p must be Text.
func (p *Pad) Room(n int) []byte {
	if p == nil || n > maxPadBlock {
		return make([]byte, 0, n)
	}
	if n > cap(p.block)-len(p.block) {
		p.block = make([]byte, 0, min(2*cap(p.block)+4*n, maxPadBlock))
	}
	return p.block[len(p.block):]
}

// Text returns what was appended to Room.
func (p *Pad) Text(b []byte) string {
	// If it did not fit, it lies elsewhere.
	if p != nil && len(b) <= cap(p.block)-len(p.block) {
		p.block = p.block[:len(p.block)+len(b)]
	}
	return AsString(b)
}
