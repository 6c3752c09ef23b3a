package simd

// level is a set of instructions that kernels may use.
type level uint8

const (
	plain level = iota
	avx2
	avx512 // with VBMI2, as on Ice Lake and Zen 4; earlier processors slow their clock for it
)

var available = detectLevel()

// HasAVX2 reports whether other packages may use AVX2 kernels of their own.
func HasAVX2() bool { return available >= avx2 }

// HasAVX512 is HasAVX2 for AVX-512 with its byte permutations.
func HasAVX512() bool { return available >= avx512 }
