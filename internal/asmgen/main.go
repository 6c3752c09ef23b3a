// Asmgen writes the amd64 kernels of runtime/simd and runtime/parquet. Run "go generate" in this folder.
//
// The kernels also run in plugins, so they must refer to no global and leave R15 alone.
package main

//go:generate go run . -out ../../runtime/simd/kernels_amd64.s -stubs ../../runtime/simd/kernels_amd64.go -pkg simd
//go:generate go run . -out ../../runtime/parquet/kernels_amd64.s -stubs ../../runtime/parquet/kernels_amd64.go -pkg parquet

import (
	"os"
	"slices"
	"strconv"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	ConstraintExpr("!purego")
	kernels := []func(){
		cpuid, enabledState, prefetch,
		widen, gatherAVX2, gatherAVX512, minMax, sum, packKey,
		between, floats, selectAVX2, selectAVX512,
		inAVX2, inAVX512, likely, skip, markBytes,
	}
	if slices.Contains(os.Args, "parquet") {
		kernels = parquetKernels
	}
	for _, kernel := range kernels {
		kernel()
	}
	Generate()
}

// kernel starts a function.
func kernel(name, signature string) {
	TEXT(name, NOSPLIT, signature)
	Pragma("noescape")
	labels = 0
}

// leave ends a function that has used vector registers.
func leave() {
	VZEROUPPER()
	RET()
}

func load(c gotypes.Component) reg.GPVirtual {
	r := GP64()
	Load(c, r)
	return r
}

func param(name string) reg.GPVirtual   { return load(Param(name)) }
func start(slice string) reg.GPVirtual  { return load(Param(slice).Base()) }
func length(slice string) reg.GPVirtual { return load(Param(slice).Len()) }

func constant(x uint64) reg.GPVirtual {
	r := GP64()
	MOVQ(operand.U64(x), r)
	return r
}

func at(base reg.Register, offset int) operand.Mem { return operand.Mem{Base: base, Disp: offset} }

func element(base, index reg.Register, width int) operand.Mem {
	return operand.Mem{Base: base, Index: index, Scale: uint8(width)}
}

var labels int

func newLabel(name string) operand.LabelRef {
	labels++
	return operand.LabelRef(name + strconv.Itoa(labels))
}

// loop runs body for i = 0, step, ... while i+step <= n, and returns i. Body may jump to next or done.
func loop(n reg.Register, step int, body func(i reg.GPVirtual, next, done operand.LabelRef)) reg.GPVirtual {
	i, last := constant(0), GP64()
	top, next, done := newLabel("loop"), newLabel("next"), newLabel("done")
	LEAQ(at(n, -step), last)
	CMPQ(i, last)
	JGT(done)
	Label(string(top))
	body(i, next, done)
	Label(string(next))
	ADDQ(operand.U32(step), i)
	CMPQ(i, last)
	JLE(top)
	Label(string(done))
	return i
}

// eachWidth emits code, which must return, for each value of the parameter "width".
func eachWidth(code func(width int)) {
	actual := param("width")
	for _, width := range []int{1, 2, 4} {
		other := newLabel("wider")
		CMPQ(actual, operand.U8(width))
		JNE(other)
		code(width)
		Label(string(other))
	}
	code(8)
}

// byWidth picks the form of an instruction for lanes of 1, 2, 4 or 8 bytes.
func byWidth[T any](width int, b, w, d, q T) T { return map[int]T{1: b, 2: w, 4: d, 8: q}[width] }

// broadcast fills the lanes of v with the low bytes of r.
func broadcast(r reg.Register, width int, v reg.VecVirtual) reg.VecVirtual {
	VMOVQ(r, v.AsX())
	byWidth(width, VPBROADCASTB, VPBROADCASTW, VPBROADCASTD, VPBROADCASTQ)(v.AsX(), v)
	return v
}

// loadQuads zero-extends values to fill the 8-byte lanes of v.
func loadQuads(from operand.Mem, width int, v reg.VecVirtual) reg.VecVirtual {
	byWidth(width, VPMOVZXBQ, VPMOVZXWQ, VPMOVZXDQ, VMOVUPS)(from, v)
	return v
}

// readAhead is how far a kernel fetches before it reads. The processor's own prefetcher stops at each page.
const readAhead = 2048

// fetchAhead fetches the bytes that a later step of a loop will read.
func fetchAhead(from operand.Mem, bytes int) {
	for line := 0; line < bytes; line += 64 {
		PREFETCHT0(from.Offset(readAhead + line))
	}
}

func cpuid() {
	TEXT("cpuid", NOSPLIT, "func(leaf uint32) (a, b, c uint32)")
	Load(Param("leaf"), reg.EAX)
	XORL(reg.ECX, reg.ECX)
	CPUID()
	Store(reg.EAX, Return("a"))
	Store(reg.EBX, Return("b"))
	Store(reg.ECX, Return("c"))
	RET()
}

func enabledState() {
	TEXT("enabledState", NOSPLIT, "func() uint32")
	XORL(reg.ECX, reg.ECX)
	XGETBV()
	Store(reg.EAX, ReturnIndex(0))
	RET()
}

func prefetch() {
	kernel("prefetch", "func(base *byte, offsets []uint64)")
	base, offsets := param("base"), start("offsets")
	loop(length("offsets"), 1, func(i reg.GPVirtual, _, _ operand.LabelRef) {
		offset := GP64()
		MOVQ(element(offsets, i, 8), offset)
		PREFETCHT0(element(base, offset, 1))
	})
	RET()
}
