package fn

import (
	"math"
	"math/big"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sqlc-gen/sqlc-gen/runtime/civil"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func TestCheckedArithmeticAgreesWithBig(t *testing.T) {
	type checked = func(a, b int64) (int64, bool)
	exact := [...]func(z, x, y *big.Int) *big.Int{(*big.Int).Add, (*big.Int).Sub, (*big.Int).Mul}
	random := seeded()
	for _, c := range []struct {
		t   vec.Type
		ops [3]checked
	}{
		{vec.TinyInt.Type(), [...]checked{AddTinyInt, SubtractTinyInt, MultiplyTinyInt}},
		{vec.SmallInt.Type(), [...]checked{AddSmallInt, SubtractSmallInt, MultiplySmallInt}},
		{vec.Integer.Type(), [...]checked{AddInteger, SubtractInteger, MultiplyInteger}},
		{vec.BigInt.Type(), [...]checked{AddBigInt, SubtractBigInt, MultiplyBigInt}},
		{vec.UTinyInt.Type(), [...]checked{AddUTinyInt, SubtractUTinyInt, MultiplyUTinyInt}},
		{vec.USmallInt.Type(), [...]checked{AddUSmallInt, SubtractUSmallInt, MultiplyUSmallInt}},
		{vec.UInteger.Type(), [...]checked{AddUInteger, SubtractUInteger, MultiplyUInteger}},
		{vec.DecimalOf(18, 0), [...]checked{2: MultiplyDecimal}},
	} {
		lo, hi := c.t.Range()
		draw := func() int64 {
			return [...]int64{lo, hi, max(lo, -1), 1, random.Int64N(hi), lo / 3}[random.IntN(6)] >> (random.IntN(64) * random.IntN(2))
		}
		for range 20_000 {
			a, b := draw(), draw()
			for i, op := range c.ops {
				if op == nil {
					continue
				}
				want := exact[i](new(big.Int), big.NewInt(a), big.NewInt(b))
				fits := want.IsInt64() && lo <= want.Int64() && want.Int64() <= hi
				if got, ok := op(a, b); ok != fits || ok && got != want.Int64() {
					t.Fatalf("%s: %d %c %d = %d, %v; want %v", c.t, a, "+-*"[i], b, got, ok, want)
				}
			}
		}
	}
}

func TestAverageIsCorrectlyRounded(t *testing.T) {
	random := seeded()
	for range 20_000 {
		a, b, count := int64(random.Uint64())>>random.IntN(64), random.Int64()>>random.IntN(64), 1+random.Int64N(1e9)
		sum := new(big.Int).Mul(big.NewInt(a), big.NewInt(b))
		want, _ := new(big.Rat).SetFrac(sum, big.NewInt(count*1e8)).Float64()
		if got := Average(vec.Product(a, b), count, 8); got != want {
			t.Fatalf("%v / %de8 = %v, want %v", sum, count, got, want)
		}
	}
}

func TestRoundingOfShortAndWideAgree(t *testing.T) {
	round := [...]func(float64) float64{HalfAway: math.Round, HalfEven: math.RoundToEven, TowardZero: math.Trunc, Down: math.Floor, Up: math.Ceil}
	for mode, f := range round {
		for x := int64(-400); x <= 400; x++ {
			want := int64(f(float64(x) / 100))
			if short, long := RoundShort(x, 100, int64(mode)), RoundWide(vec.Widen(x), 2, int64(mode)); short != want || long != vec.Widen(want) {
				t.Fatalf("mode %d of %d: got %d and %v, want %d", mode, x, short, long, want)
			}
		}
	}
}

func randomText(random *rand.Rand, alphabet string, maxLength int) string {
	letters := []rune(alphabet)
	text := make([]rune, random.IntN(maxLength+1))
	for i := range text {
		text[i] = letters[random.IntN(len(letters))]
	}
	return string(text)
}

func TestLikeAgreesWithRegexp(t *testing.T) {
	random := seeded()
	translate := strings.NewReplacer("!!", "!", "!%", "%", "!_", "_", "!", "", "%", ".*", "_", ".")
	for range 3000 {
		pattern := randomText(random, "aaé%%__!", 6)
		p := NewLikePattern(pattern, "!")
		if dangling := (len(pattern)-len(strings.TrimRight(pattern, "!")))%2 == 1; dangling != (p.Err() != nil) {
			t.Fatalf("%q: error %v", pattern, p.Err())
		} else if dangling {
			continue
		}
		reference := regexp.MustCompile("^" + translate.Replace(pattern) + "$")
		literal, _ := p.Literal()
		for range 30 {
			s := randomText(random, "aaaéé%_!", 7)
			if got := Like(s, p); got != reference.MatchString(s) || got && !strings.Contains(s, literal) {
				t.Fatalf("%q LIKE %q = %v, with the literal %q", s, pattern, got, literal)
			}
		}
	}
}

func TestTextCountsCharacters(t *testing.T) {
	random := seeded()
	for i := range 20_000 {
		s := randomText(random, [...]string{"abc/.", "aaaaaaa/é€😀"}[i%2], 30)
		runes, parts := []rune(s), append(strings.Split(s, "/"), make([]string, 32)...)
		at := random.IntN(len(runes) + 1)
		n := random.IntN(len(runes) - at + 1)
		got := [...]string{Substring(s, int64(at+1), int64(n)), Substring(s, int64(at+n+1), int64(-n)), Left(s, int64(n)), Right(s, int64(n)), SplitPart(s, "/", int64(n+1))}
		want := [...]string{string(runes[at : at+n]), string(runes[at : at+n]), string(runes[:n]), string(runes[len(runes)-n:]), parts[n]}
		if got != want || Length(s) != int64(len(runes)) {
			t.Fatalf("%q at %d for %d: got %q and length %d, want %q", s, at, n, got, Length(s), want)
		}
	}
}

func TestTimeFormatsAgreeWithTime(t *testing.T) {
	const format, layout = "%a %d %B %Y %I:%M:%S.%f %p %j", "Mon 02 January 2006 03:04:05.000000 PM 002"
	random := seeded()
	for range 5000 {
		micros := random.Int64N(200*365*civil.Day) - 100*365*civil.Day
		got, err := FormatTime(nil, micros, format, "")
		if want := time.UnixMicro(micros).UTC().Format(layout); err != nil || got != want {
			t.Fatalf("got %q, %v; want %q", got, err, want)
		}
		for _, format := range []string{format, "%G %V %u %X.%f", "%Y %U %w %T.%n", "%Y %W %A %T.%f", "%Y %-j %T.%f"} {
			written, _ := FormatTime(nil, micros, format, "")
			if back, err := ParseTime(written, format); err != nil || back != micros {
				t.Fatalf("%q in %q reads as %d, %v; want %d", written, format, back, err, micros)
			}
		}
	}
}

func FuzzPatterns(f *testing.F) {
	f.Add("2024-02-09 1pm +02", "%Y-%m-%d %-I%p %z")
	f.Add("a%b", "_!%%")
	f.Fuzz(func(t *testing.T, s, pattern string) {
		if micros, err := ParseTime(s, pattern); err == nil {
			if _, err := FormatTime(nil, micros, pattern, ""); err != nil {
				t.Errorf("the format reads and does not write: %v", err)
			}
		}
		literal, _ := NewLikePattern(pattern, "!").Literal()
		if matches, _ := LikeAny(s, pattern, "!"); matches && !strings.Contains(s, literal) {
			t.Errorf("a match lacks %q", literal)
		}
	})
}

// A call that is not inlined costs a fused loop more than the arithmetic does.
func TestHotFunctionsInline(t *testing.T) {
	report, err := exec.Command("go", "build", "-gcflags=-m", ".", "../agg", "../civil").CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, report)
	}
	for name := range strings.FieldsSeq(`
		AddBigInt SubtractBigInt MultiplyBigInt AddInteger SubtractInteger MultiplyInteger MultiplyDecimal AddWidening
		QuotientChecked RemainderChecked ScaleUp ScaleDown DecimalToDouble DoubleToInt DoubleToDecimal
		TimestampToDate DateToTimestamp AddDays AddMicros Year Month MonthDay Truncate
		(*Count).Add (*SumInt).Add (*SumWide).Add (*SumFloat).Add (*MinInt).Add (*MaxInt).Add (*MinFloat).Add (*MaxFloat).Add (*Spread).Add`) {
		if !strings.Contains(string(report), "can inline "+name+"\n") {
			t.Errorf("%s is not inlined", name)
		}
	}
}

func BenchmarkText(b *testing.B) {
	const url = "https://shop.example.com/catalog/0123456789abcdef"
	pattern := NewUnescapedPattern("%/catalog/%ab%")
	for name, f := range map[string]func() bool{
		"length":     func() bool { return Length(url) > 0 },
		"like":       func() bool { return Like(url, pattern) },
		"split_part": func() bool { return SplitPart(url, "/", 4) != "" },
		"substring":  func() bool { return Substring(url, 1, 2) != "" },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				f()
			}
		})
	}
}

func TestLetterCase(t *testing.T) {
	random, alphabet := seeded(), []rune("@AMZ[`amz{0 \x7fÉéßİⱥ😀")
	for range 5000 {
		text := make([]rune, random.IntN(30))
		usable := []int{13, len(alphabet)}[random.IntN(2)] // often just ASCII
		for i := range text {
			text[i] = alphabet[random.IntN(usable)]
		}
		s := string(text)
		if Lower(nil, s) != strings.ToLower(s) || Upper(nil, s) != strings.ReplaceAll(strings.ToUpper(s), "ß", "ẞ") {
			t.Fatalf("%q gave %q and %q", s, Lower(nil, s), Upper(nil, s))
		}
	}
}

func TestTextsOnAPadStayAsWritten(t *testing.T) {
	random, pad := seeded(), new(vec.Pad)
	for range 20 {
		pad.Wipe()
		var got, want []string
		for range 300 {
			s, longer := strings.Repeat("ab", random.IntN(1<<random.IntN(12))), strings.Repeat("c", random.IntN(200))
			replaced, _ := Replace(pad, s, "b", longer)
			got, want = append(got, replaced, Concat2(pad, s, longer)), append(want, strings.ReplaceAll(s, "b", longer), s+longer)
		}
		if !slices.Equal(got, want) {
			t.Fatal("a text was overwritten")
		}
	}
}
