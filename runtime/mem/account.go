package mem

import (
	"math/bits"
	"slices"
	"sync"
	"unsafe"
)

// Account is the share of a Budget that one goroutine's data structure holds.
type Account struct {
	Budget *Budget
	held   int64
	blocks []*block
}

type block struct {
	words []uint64
	class int
}

// Smaller buffers are left to Go's allocator.
const minPooledWords = 256

// There are four size classes to each doubling.
var pools [4 * 48]sync.Pool

func classOf(words int) (class, capacity int) {
	shift := bits.Len(uint(words-1)) - 3
	quarters := (words-1)>>shift + 1
	return 4*shift + quarters - 5, quarters << shift
}

// Make returns n values with arbitrary contents. T must hold no pointer.
// The slice is valid until it is freed or the account is closed.
func Make[T any](a *Account, n int) []T {
	s, _ := obtain[T](a, n)
	return s
}

// Zeroed is Make with all values zero.
func Zeroed[T any](a *Account, n int) []T {
	s, recycled := obtain[T](a, n)
	if recycled {
		clear(s)
	}
	return s
}

func obtain[T any](a *Account, n int) (s []T, recycled bool) {
	var t T
	words := (n*int(unsafe.Sizeof(t)) + 7) / 8
	if words < minPooledWords {
		return make([]T, n), false
	}
	start, recycled := a.take(words)
	return unsafe.Slice((*T)(start), n), recycled
}

// take and give hold all that does not depend on the type, so that a program has it only once.
func (a *Account) take(words int) (start unsafe.Pointer, recycled bool) {
	class, capacity := classOf(words)
	b, recycled := pools[class].Get().(*block)
	if !recycled {
		b = &block{make([]uint64, capacity), class}
		adviseHugePages(b.words)
	}
	a.blocks = append(a.blocks, b)
	a.Charge(int64(capacity) * 8)
	return unsafe.Pointer(&b.words[0]), recycled
}

// Grow returns s with room for n values in all. What lies past its length is arbitrary.
func Grow[T any](a *Account, s []T, n int) []T {
	if n <= cap(s) {
		return s
	}
	grown := Make[T](a, max(n, 2*cap(s)))[:len(s)]
	copy(grown, s)
	Free(a, s)
	return grown
}

// Free recycles a slice that the account made.
func Free[T any](a *Account, s []T) { a.give(unsafe.Pointer(unsafe.SliceData(s))) }

func (a *Account) give(start unsafe.Pointer) {
	for i, b := range slices.Backward(a.blocks) {
		if unsafe.Pointer(&b.words[0]) == start {
			a.blocks = slices.Delete(a.blocks, i, i+1)
			a.Charge(-int64(len(b.words)) * 8)
			pools[b.class].Put(b)
			return
		}
	}
}

// Charge counts n bytes that were allocated by other means.
func (a *Account) Charge(n int64) {
	a.held += n
	a.Budget.add(n)
}

// Held returns the bytes that the account holds.
func (a *Account) Held() int64 { return a.held }

// Close recycles all that the account holds. It can then be used again.
func (a *Account) Close() {
	for _, b := range a.blocks {
		pools[b.class].Put(b)
	}
	if a.held != 0 {
		a.Charge(-a.held)
	}
	a.blocks = nil
}
