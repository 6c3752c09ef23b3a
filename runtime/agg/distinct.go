package agg

import (
	"math"
	"math/bits"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// ApproxDistinct counts distinct hashes: exactly while they are few, and then
// with a HyperLogLog sketch, whose typical error is 1.6%.
type ApproxDistinct struct{ object[sketch] }

const (
	registerBits = 12
	registers    = 1 << registerBits
	maxListed    = registers / 16
)

type sketch struct {
	listed []uint64 // sorted
	// ranks holds, for the hashes with each value of the low bits, one more than their most leading zeros.
	ranks *[registers]uint8
}

// Add takes in a value's hash.
func (s *ApproxDistinct) Add(h *vec.Heap, hash int64) { s.need(h).add(h, uint64(hash)) }

func (k *sketch) add(h *vec.Heap, hash uint64) {
	if k.ranks != nil {
		rank := &k.ranks[hash%registers]
		*rank = max(*rank, uint8(bits.LeadingZeros64(hash|(registers-1))+1))
	} else if at, found := slices.BinarySearch(k.listed, hash); !found {
		k.listed = grown(h, k.listed, 0)
		copy(k.listed[at+1:], k.listed[at:])
		if k.listed[at] = hash; len(k.listed) > maxListed {
			k.makeDense(h)
		}
	}
}

func (k *sketch) makeDense(h *vec.Heap) {
	k.ranks = new([registers]uint8)
	for _, hash := range k.listed {
		k.add(h, hash)
	}
	h.Bytes += registers - 8*int64(cap(k.listed))
	k.listed = nil
}

// Merge takes in another state.
func (s *ApproxDistinct) Merge(h *vec.Heap, other *ApproxDistinct, from *vec.Heap) {
	if !other.isSet() {
		return
	}
	mine, theirs := s.need(h), other.get(from)
	for _, hash := range theirs.listed {
		mine.add(h, hash)
	}
	if theirs.ranks != nil {
		if mine.ranks == nil {
			mine.makeDense(h)
		}
		for i, rank := range theirs.ranks {
			mine.ranks[i] = max(mine.ranks[i], rank)
		}
	}
}

// Result returns the estimate.
func (s *ApproxDistinct) Result(h *vec.Heap) (int64, bool) {
	if !s.isSet() {
		return 0, true
	}
	k := s.get(h)
	if k.ranks == nil {
		return int64(len(k.listed)), true
	}
	var inverses, empty float64
	for _, rank := range k.ranks {
		inverses += 1 / float64(uint64(1)<<rank)
		empty += float64(vec.Bit(rank == 0))
	}
	estimate := registers * registers / (2 * math.Ln2) / inverses
	if estimate < 2.5*registers && empty > 0 { // the share of empty registers says more
		estimate = registers * math.Log(registers/empty)
	}
	return int64(math.Round(estimate)), true
}
