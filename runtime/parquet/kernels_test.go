package parquet

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/snappy"
)

// eachLevel runs a check with each set of kernels that the processor has, and with none.
func eachLevel(check func()) {
	best := kernels
	defer func() { kernels = best }()
	for kernels = range best + 1 {
		check()
	}
}

func TestHybridRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for width := 1; width <= 32; width++ {
		var want []uint32
		for len(want) < 3000 {
			want = append(want, slices.Repeat([]uint32{r.Uint32() >> (32 - width)}, 1+r.IntN(100)/99*r.IntN(300))...)
		}
		encoded := slices.Grow(appendHybrid(nil, want, width), slack)
		eachLevel(func() {
			h := hybrid{rest: encoded, width: width}
			for rest := want; len(rest) > 0; {
				got := numbers(new([]uint32), min(len(rest), r.IntN(200)))
				if !h.read(got) || !slices.Equal(got, rest[:len(got)]) {
					t.Fatalf("level %d, width %d: got %v, want %v", kernels, width, got, rest[:len(got)])
				}
				rest = rest[len(got):]
			}
		})
	}
}

func TestLookUpChecksEveryIndex(t *testing.T) {
	var d dictionary
	copy(d.entries.MakeInts(2), []int64{10, 20})
	eachLevel(func() {
		for bad := range 20 {
			indexes, out := slices.Repeat([]uint32{1}, 20), d.entries.Data
			out.Ints = make([]int64, 20)
			if err := d.lookUp(&out, indexes); err != nil || out.Ints[bad] != 20 {
				t.Errorf("level %d: got %v and %v", kernels, out.Ints, err)
			}
			if indexes[bad] = 2 << (bad % 2 * 30); d.lookUp(&out, indexes) == nil {
				t.Errorf("level %d: index %d passed", kernels, indexes[bad])
			}
		}
	})
}

// columnLike returns bytes that compress to every kind of Snappy element.
func columnLike(r *rand.Rand, n int) (b []byte) {
	for len(b) < n {
		style := r.IntN(4)
		for range r.IntN([]int{1500, 500, 20, 200}[style]) {
			switch style {
			case 0:
				b = binary.LittleEndian.AppendUint64(b, r.Uint64N(200_000))
			case 1:
				b = append(b, []string{"quick ", "final deposits ", "a", "sleep above the furiously regular "}[r.IntN(4)]...)
			case 2:
				b = append(b, bytes.Repeat(b[max(0, len(b)-1-r.IntN(40)):], r.IntN(9))...)
			default:
				b = append(b, byte(r.Uint32()))
			}
		}
	}
	return b
}

// checkSnappy compares the kernels with the library, and makes sure that they write only to dst.
func checkSnappy(t *testing.T, src []byte) {
	size, err := snappy.DecodedLen(src)
	if err != nil || size > 1<<20 {
		return
	}
	want, err := snappy.DecodeStrict(nil, src)
	eachLevel(func() {
		const guard = 2048
		got := make([]byte, size+2*guard)
		// Without kernels the library's S2 decoder runs, which accepts a little more than Snappy.
		if ok := unsnappy(got[guard:][:size:size], src); ok != (err == nil) && kernels != plainGo {
			t.Fatalf("level %d: got %v, but the library gives %v", kernels, ok, err)
		}
		if err == nil && !bytes.Equal(got[guard:][:size], want) || slices.Max(got[:guard])|slices.Max(got[guard+size:]) != 0 {
			t.Fatalf("level %d: the output is wrong", kernels)
		}
	})
}

func TestSnappyAgreesWithLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 150 {
		src := s2.EncodeSnappy(nil, columnLike(r, 1<<r.IntN(19)))
		for range 6 {
			checkSnappy(t, src)
			src[r.IntN(len(src))] = byte(r.Uint32())
		}
	}
}

func FuzzSnappy(f *testing.F) {
	for seed := range uint64(6) {
		f.Add(s2.EncodeSnappy(nil, columnLike(rand.New(rand.NewPCG(seed, 1)), 2000)))
	}
	f.Fuzz(checkSnappy)
}
