package simd

// level is a set of instructions that kernels may use.
type level uint8

const (
	plain level = iota
	avx2
	avx512 // with VBMI2, as on Ice Lake and Zen 4; earlier processors slow their clock for it
)

var available = detectLevel()
