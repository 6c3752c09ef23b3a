package fn

import (
	"math/rand/v2"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Fail raises an error with a message.
func Fail(message string) (int64, error) { return 0, vec.Fault(strings.Clone(message)) }

// Random returns a number from 0 up to 1.
func Random() float64 { return rand.Float64() }

// Unsigned reads a hash as a UBIGINT.
func Unsigned(hash int64) vec.Int128 { return vec.Int128{Lo: uint64(hash)} }

const hashMultiplier = 0xd6e8feb86659fd93

// HashInt mixes the bits of x.
func HashInt(x int64) int64 {
	h := uint64(x)
	h = (h ^ h>>32) * hashMultiplier
	h = (h ^ h>>32) * hashMultiplier
	return int64(h ^ h>>32)
}

// HashText hashes bytes, to the same on every machine and in every run.
func HashText(s string) int64 {
	h := int64(len(s))
	for ; len(s) >= 8; s = s[8:] {
		h = HashInt(h) ^ int64(word(s))
	}
	h = HashInt(h)
	for i := range len(s) {
		h ^= int64(s[i]) << (8 * i)
	}
	return HashInt(h)
}

// CombineHashes makes one hash of two, in order.
func CombineHashes(a, b int64) int64 { return HashInt(a+1) ^ b }
