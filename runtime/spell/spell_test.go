package spell

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/runtime/civil"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
	"github.com/sqlc-gen/sqlc-gen/runtime/wide"
)

const refused = "refused"

var (
	integer, text = vec.Integer.Type(), vec.Varchar.Type()

	// spellings gives, for each type, texts and how the values that they stand for are written.
	spellings = []struct {
		t     vec.Type
		cases map[string]string
	}{
		{vec.Boolean.Type(), map[string]string{"T": "true", "no": "false", "on": refused, "": refused}},
		{integer, map[string]string{
			" +1 ": "1", "-2.5": "-3", "1e2": "100", "1e-1": "0", "0x1F": "31", "0b11": "3", "1_000": "1000", "1.": "1", "007": "7", "0e999": "0",
			"-2147483648": "-2147483648", "2147483648": refused, "1_": refused, ".": refused, "-": refused, "1e": refused, "1 2": refused, "1.2.3": refused,
		}},
		{vec.BigInt.Type(), map[string]string{"-9223372036854775808": "-9223372036854775808", "9223372036854775808": refused}},
		{vec.UBigInt.Type(), map[string]string{"18446744073709551615": "18446744073709551615", "18446744073709551616": refused, "-1": refused}},
		{vec.HugeInt.Type(), map[string]string{
			"-170141183460469231731687303715884105728": "-170141183460469231731687303715884105728",
			"170141183460469231731687303715884105728":  refused, "1e39": refused,
		}},
		{vec.DecimalOf(4, 2), map[string]string{"1": "1.00", "-.005": "-0.01", "99.994": "99.99", "99.995": refused, "12e-1": "1.20"}},
		{vec.DecimalOf(3, 3), map[string]string{"-0.05": "-.050"}},
		{vec.Double.Type(), map[string]string{
			"1e15": "1000000000000000.0", "1e16": "1e+16", ".0001": "0.0001", ".00001": "1e-05", "-0": "-0.0",
			"NaN": "nan", "-Infinity": "-inf", "1e400": "inf", "1_0.5": "10.5", "0x1p2": refused, "1d": refused,
		}},
		{vec.Float.Type(), map[string]string{"0.1": "0.1", "123456789012": "123456790000.0", "0.0001": "0.0001"}},
		{vec.Blob.Type(), map[string]string{`a\x00\x41'`: `a\x00A\x27`, "é": refused, `\x0`: refused}},
		{vec.UUID.Type(), map[string]string{"{F0E1D2C3B4A5968778695A4B3C2D1E0F}": "f0e1d2c3-b4a5-9687-7869-5a4b3c2d1e0f", "f0e1": refused}},
		{vec.Date.Type(), map[string]string{
			"2020/1/2": "2020-01-02", "2020-01-02 10:00": "2020-01-02", "-0001-01-02": "0002-01-02 (BC)", "epoch": "1970-01-01",
			"-Infinity": "-infinity", "2021-02-29": refused, "2020-01-02x": refused, "20200102": refused,
		}},
		{vec.Time.Type(), map[string]string{"1:2": "01:02:00", "24:00:00": "24:00:00", "2020-01-02 10:00:00.50": "10:00:00.5", "10:00:60": refused}},
		{vec.Timestamp.Type(), map[string]string{
			"2020-01-02T10:00:00.1234567+02": "2020-01-02 10:00:00.123456", "2020-01-02 24:00:00": "2020-01-03 00:00:00",
			"2020-01-02 10": refused, "2020-01-02 10:00:00 PM": refused, "300000-01-01": refused,
		}},
		{vec.TimestampTZ.Type(), map[string]string{"2020-01-02 01:00:00+02:30": "2020-01-01 22:30:00+00", "2020-01-02T01:00:00Z": "2020-01-02 01:00:00+00"}},
		{vec.Interval.Type(), map[string]string{
			"1.5 years 2 mons 1.5 days 1:02:03.5": "1 year 8 months 1 day 13:02:03.5", "1.01 month": "1 month 07:12:00", "1d2h ago": "-1 day -02:00:00",
			"0 days": "00:00:00", "90": "00:01:30", "": refused, "1 fortnight": refused, "3000000000 days": refused,
		}},
		{vec.ListOf(text), map[string]string{`[a b, "b,c", NULL, 'NULL', '', 'it\'s']`: `[a b, 'b,c', NULL, 'NULL', '', 'it\'s']`, "[]": "[]", "[a": refused}},
		{vec.ListOf(vec.ListOf(integer)), map[string]string{"[[1,2],[],null]": "[[1, 2], [], NULL]", "[[x]]": refused}},
		{vec.StructOf(vec.Field{Name: "a", Type: integer}, vec.Field{Name: "b", Type: text}), map[string]string{"{B: x}": "{'a': NULL, 'b': x}", "{c: 1}": refused}},
		{vec.MapOf(text, integer), map[string]string{"{a=1,b=null}": "{a=1, b=NULL}", "{a=1,a=2}": refused, "{null=1}": refused}},
	}
)

func TestSpellings(t *testing.T) {
	for _, s := range spellings {
		for input, want := range s.cases {
			got := refused
			if v, err := Parse(s.t, input); err == nil {
				got = string(Append(nil, s.t, v))
			}
			if got != want {
				t.Errorf("%q as %s: got %s, want %s", input, s.t, got, want)
			}
		}
	}
}

func checkRoundTrip(t *testing.T, typ vec.Type, v vec.Value) {
	t.Helper()
	written := string(Append(nil, typ, v))
	if back, err := Parse(typ, written); err != nil || typ.Kind().Compare(back, v) != 0 {
		t.Fatalf("%s %v is written %q, which reads as %v, %v", typ, v, written, back, err)
	}
}

func TestRandomValuesReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		n := int64(random.Uint64()) >> random.IntN(64)
		long := vec.Product(n, random.Int64()>>random.IntN(64))
		checkRoundTrip(t, vec.BigInt.Type(), vec.IntValue(n))
		checkRoundTrip(t, vec.DecimalOf(18, random.IntN(19)), vec.IntValue(n%1e18))
		checkRoundTrip(t, vec.DecimalOf(38, random.IntN(39)), vec.WideValue(long))
		checkRoundTrip(t, vec.UUID.Type(), vec.WideValue(wide.Neg(long)))
		checkRoundTrip(t, vec.Double.Type(), vec.FloatValue(math.Float64frombits(random.Uint64())))
		checkRoundTrip(t, vec.Double.Type(), vec.FloatValue(float64(n)/1000))
		checkRoundTrip(t, vec.Date.Type(), vec.IntValue(n%civil.InfiniteDate))
		checkRoundTrip(t, vec.TimestampTZ.Type(), vec.IntValue(n/2))
		checkRoundTrip(t, vec.Interval.Type(), vec.PeriodValue(vec.Period{Months: int32(n), Days: int32(n >> 8), Micros: n / 2}))
	}
}

func FuzzParse(f *testing.F) {
	for i, s := range spellings {
		for input := range s.cases {
			f.Add(uint8(i), input)
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, input string) {
		typ := spellings[int(which)%len(spellings)].t
		if v, ok := TryParse(typ, input); ok {
			checkRoundTrip(t, typ, v)
		}
	})
}
