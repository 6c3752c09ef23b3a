package order

import (
	"math/bits"
	"slices"
)

const (
	maxInsertion = 24
	// maxRadixBits keeps a pass's counters and the lines it writes in the first-level cache.
	maxRadixBits = 10
	radixMask    = 1<<maxRadixBits - 1
)

// radix sorts words. It is the counters for two passes.
type radix [2][1 << maxRadixBits]uint32

// sort orders words that are distinct, and already ascend in their bits below
// low. Two passes over the highest bits that vary leave few words out of place.
func (r *radix) sort(words, spare []uint64, low int) {
	if len(words) <= maxInsertion {
		insertionSort(words)
		return
	}
	if slices.IsSorted(words) {
		return
	}
	var varying uint64
	for _, w := range words {
		varying |= w ^ words[0]
	}
	high := bits.Len64(varying)
	width := min(maxRadixBits, bits.Len(uint(len(words))))
	if high-low <= width {
		r.onePass(words, spare, uint(low), uint(high-low))
		return
	}
	width = min(width, (high-low+1)/2)
	shift := max(low, high-2*width)
	r.twoPasses(words, spare, uint(shift), uint(width))
	if shift > low {
		eachTie(words, shift, func(from, to int) { r.sort(words[from:to], spare[from:to], low) })
	}
}

func (r *radix) onePass(words, spare []uint64, shift, width uint) {
	counts, mask := &r[0], uint64(1)<<width-1
	clear(counts[:mask+1])
	for _, w := range words {
		counts[w>>(shift&63)&mask&radixMask]++
	}
	scatter(spare, words, counts, shift, mask)
	copy(words, spare)
}

func (r *radix) twoPasses(words, spare []uint64, shift, width uint) {
	mask := uint64(1)<<width - 1
	clear(r[0][:mask+1])
	clear(r[1][:mask+1])
	for _, w := range words {
		w >>= shift & 63
		r[0][w&mask&radixMask]++
		r[1][w>>(width&63)&mask&radixMask]++
	}
	scatter(spare, words, &r[0], shift, mask)
	scatter(words, spare, &r[1], shift+width, mask)
}

//go:noinline
func scatter(dst, src []uint64, counts *[1 << maxRadixBits]uint32, shift uint, mask uint64) {
	countsToStarts(counts[:mask+1])
	for _, w := range src {
		next := &counts[w>>(shift&63)&mask&radixMask]
		dst[*next] = w
		*next++
	}
}

func countsToStarts(counts []uint32) {
	var start uint32
	for i, n := range counts {
		counts[i] = start
		start += n
	}
}

func insertionSort(words []uint64) {
	for i := 1; i < len(words); i++ {
		w, j := words[i], i
		for ; j > 0 && words[j-1] > w; j-- {
			words[j] = words[j-1]
		}
		words[j] = w
	}
}

// eachTie visits each run of several words that are equal from bit shift up. It may change them.
func eachTie(words []uint64, shift int, visit func(from, to int)) {
	limit := uint64(1) << shift
	for i := 1; i < len(words); i++ {
		if words[i]^words[i-1] >= limit {
			continue
		}
		from := i - 1
		for i++; i < len(words) && words[i]^words[from] < limit; {
			i++
		}
		visit(from, i)
	}
}
