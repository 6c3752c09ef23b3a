package store

import (
	"math"
	"math/bits"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// sketch counts distinct values: by their hashes while it has seen few, and then
// as a HyperLogLog, to about 1%. Its hashes have no seed, so plans are repeatable.
type sketch struct {
	hashes    []uint64
	registers []uint8

	// changes counts the values that differ from the one before.
	changes int
	last    uint64
}

const (
	registerBits = 14
	maxHashes    = 4096
)

// add counts the values of v that are not NULL.
func (s *sketch) add(v *vec.Vector) {
	for i := range v.Len() {
		if v.IsNull(i) {
			continue
		}
		if hash := hashAt(v, i); hash != s.last {
			s.addHash(hash)
			s.last = hash
			s.changes++
		}
	}
}

func (s *sketch) addHash(hash uint64) {
	if s.registers == nil {
		if s.hashes = append(s.hashes, hash); len(s.hashes) > maxHashes {
			s.useRegisters()
		}
		return
	}
	register := &s.registers[hash%(1<<registerBits)]
	*register = max(*register, uint8(bits.LeadingZeros64(hash|(1<<registerBits-1))+1))
}

func (s *sketch) useRegisters() {
	if s.registers == nil {
		s.registers = make([]uint8, 1<<registerBits)
		for _, hash := range s.hashes {
			s.addHash(hash)
		}
		s.hashes = nil
	}
}

func (s *sketch) merge(other *sketch) {
	s.changes += other.changes
	for _, hash := range other.hashes {
		s.addHash(hash)
	}
	for i, rank := range other.registers {
		s.useRegisters()
		s.registers[i] = max(s.registers[i], rank)
	}
}

func (s *sketch) count() float64 {
	if s.registers == nil {
		slices.Sort(s.hashes)
		s.hashes = slices.Compact(s.hashes)
		return float64(len(s.hashes))
	}
	const m = 1 << registerBits
	var sum, empty float64
	for _, rank := range s.registers {
		sum += 1 / float64(uint64(1)<<rank)
		empty += float64(vec.Bit(rank == 0))
	}
	// While many registers are empty, their number is the better guide.
	if linear := m * math.Log(m/empty); linear < 3*m {
		return math.Round(linear)
	}
	return math.Round(m * m / (2 * math.Ln2 * sum))
}

func hashAt(v *vec.Vector, i int) uint64 {
	var wide vec.Int128
	switch v.Kind {
	case vec.IntKind:
		return mix(uint64(v.Ints[i]))
	case vec.FloatKind:
		return mix(uint64(vec.FloatKey(v.Floats()[i])))
	case vec.TextKind:
		return hashText(v.Texts()[i])
	case vec.WideKind:
		wide = v.Wides[i]
	default:
		wide = v.Periods()[i].Key()
	}
	return mix(mix(wide.Lo) + uint64(wide.Hi))
}

func hashText(s string) uint64 {
	hash := mix(uint64(len(s)))
	for ; len(s) >= 8; s = s[8:] {
		word := uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
			uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
		hash = mix(hash ^ word)
	}
	var tail uint64
	for i := range len(s) {
		tail = tail<<8 | uint64(s[i])
	}
	return mix(hash ^ tail)
}

// mix is a bijection in which each bit of x affects all of the result.
func mix(x uint64) uint64 {
	const golden = 0x9E3779B97F4A7C15
	x = (x ^ x>>32 + golden) * golden
	x = (x ^ x>>29) * golden
	return x ^ x>>32
}
