package mem

import "unsafe"

// Arena keeps copies of text in large blocks. The blocks are never recycled,
// so a copy stays valid for as long as anything refers to it.
type Arena struct {
	block []byte
}

const maxArenaBlock = 64 << 10

// Keep returns a copy of s, charged to the account unless that is nil.
func (r *Arena) Keep(a *Account, s string) string {
	if len(s) > cap(r.block)-len(r.block) {
		r.block = make([]byte, 0, max(len(s), min(2*cap(r.block)+64, maxArenaBlock)))
		if a != nil {
			a.Charge(int64(cap(r.block)))
		}
	}
	start := len(r.block)
	r.block = append(r.block, s...)
	return unsafe.String(unsafe.SliceData(r.block[start:]), len(s))
}
