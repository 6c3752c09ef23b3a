package cell

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func parseAll(p Parser, texts []string) string {
	out := &vec.Vector{Kind: p.Type.Kind()}
	if bad := p.Column(texts, out); bad >= 0 {
		return p.Misfit(texts[bad]).Error()
	}
	spelled := make([]string, len(texts))
	for i := range texts {
		if spelled[i] = "∅"; !out.IsNull(i) {
			spelled[i] = string(spell.Append(nil, p.Type, out.Get(i)))
		}
	}
	return strings.Join(spelled, "|")
}

func TestGuess(t *testing.T) {
	for column, want := range map[string]string{
		"1|-2| 3 |+4|−5|NA|null|":                "BIGINT 1|-2|3|4|-5|∅|∅|∅",
		"-9223372036854775808":                   "BIGINT -9223372036854775808",
		"9223372036854775808":                    "HUGEINT 9223372036854775808",
		"1|.5|1.234|1e3|NaN|0.30000000000000004": "DOUBLE 1.0|0.5|1.234|1000.0|nan|0.30000000000000004",
		"0.100000000000000005551":                "DOUBLE 0.1",
		"12345678901234567890.25|1":              "DECIMAL(38,2) 12345678901234567890.25|1.00",
		"1,5|1,234|1.234,5|1 234,5":              "DOUBLE 1.5|1.234|1234.5|1234.5",
		"1,234|1,234,567":                        "BIGINT 1234|1234567",
		"1,234.5|1,234":                          "DOUBLE 1234.5|1234.0",
		"TRUE|false":                             "BOOLEAN true|false",
		"2026/3/4|4.3.2026|4 Mar 2026|March 4, 2026|04-MAR-2026": "DATE 2026-03-04|2026-03-04|2026-03-04|2026-03-04|2026-03-04",
		"3/14/2026 12:05 AM|3/4/2026 1:05:06 pm|2026-03-04":      "TIMESTAMP 2026-03-14 00:05:00|2026-03-04 13:05:06|2026-03-04 00:00:00",
		"2026-03-04T05:06:07.5Z|2026-03-04 05:06+0530":           "TIMESTAMP WITH TIME ZONE 2026-03-04 05:06:07.5+00|2026-03-03 23:36:00+00",
		"05:06:07": "TIME 05:06:07",
		"NA|":      "NULL",

		"007": "VARCHAR", "+441632960000": "VARCHAR", "1_000": "VARCHAR", "0x1F": "VARCHAR", "12E999": "VARCHAR", "5.": "VARCHAR",
		"192.168.100.200": "VARCHAR", "555 123 456": "VARCHAR", "1,234": "VARCHAR", "1,2,3": "VARCHAR", "yes|no": "VARCHAR", "-": "VARCHAR",
		"2026-02-30": "VARCHAR", "03/04/2026": "VARCHAR", "1.2.3": "VARCHAR", "12:30": "VARCHAR", "2026-03-04 x": "VARCHAR",
		"9007199254740993|1e3": "VARCHAR", strings.Repeat("1", 39): "VARCHAR",
	} {
		texts, g := strings.Split(column, "|"), make([]Guess, 1)
		for _, s := range texts {
			g[0].Add(s, Notation{})
		}
		p := Parser{Notation: Notation{}.Learn(g), Guessed: true}
		p.Type = g[0].Type(p.Notation)
		got := p.Type.String()
		if p.Type.ID != vec.Varchar && p.Type.ID != vec.Null {
			got += " " + parseAll(p, texts)
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", column, got, want)
		}
	}
}

func TestDeclaredTypesNeverRound(t *testing.T) {
	for _, c := range []struct {
		t          vec.Type
		text, want string
	}{
		{vec.TinyInt.Type(), "007|1.0|1e2", "7|1|100"},
		{vec.TinyInt.Type(), "128", `"128" does not fit TINYINT`},
		{vec.Integer.Type(), "15e-1", `"15e-1" does not fit INTEGER`},
		{vec.DecimalOf(4, 2), "1.5|-99.99|1.230", "1.50|-99.99|1.23"},
		{vec.DecimalOf(4, 2), "1.234", `"1.234" does not fit DECIMAL(4,2)`},
		{vec.DecimalOf(4, 2), "100", `"100" does not fit DECIMAL(4,2)`},
		{vec.Boolean.Type(), "1|no", "true|false"},
		{vec.Date.Type(), "2026-03-04 00:00|infinity", "2026-03-04|infinity"},
		{vec.Date.Type(), "2026-03-04 05:06", `"2026-03-04 05:06" does not fit DATE`},
		{vec.Date.Type(), "03/04/26", `"03/04/26" does not fit DATE`},
		{vec.Date.Type(), "03/04/2026", `"03/04/2026" can be read in two ways; set the option date_order to 'dmy' or 'mdy'`},
		{vec.Timestamp.Type(), "2026-03-04 05:06+01", "2026-03-04 04:06:00"},
		{vec.ListOf(vec.Integer.Type()), "[1, 2]", "[1, 2]"},
	} {
		if got := parseAll(Parser{Type: c.t}, strings.Split(c.text, "|")); got != c.want {
			t.Errorf("%s as %s: got %s, want %s", c.text, c.t, got, c.want)
		}
	}
}

// TestMutatedValues checks that a value fits the type guessed for it, and that the quick loops agree with Value.
func TestMutatedValues(t *testing.T) {
	const alphabet = "0123456789012.,-:/ eTZ+;"
	r := rand.New(rand.NewPCG(1, 2))
	seeds := []string{"0", "-12.50", "0.30000000000000004", "1,234.5", "9223372036854775807", "2026-03-04", "13/04/2026 1:02", "2026-03-04 23:59:59.123456Z", "01:02:03"}
	for range 100_000 {
		text := []byte(seeds[r.IntN(len(seeds))])
		for range r.IntN(3) {
			text[r.IntN(len(text))] = alphabet[r.IntN(len(alphabet))]
		}
		s, n := string(text[:len(text)-r.IntN(2)*r.IntN(len(text))]), Notation{[]class{0, pointMark | dayFirst, commaMark}[r.IntN(3)]}
		var g Guess
		g.Add(s, n)
		guessed := Parser{Type: g.Type(n), Notation: n, Guessed: true}
		if _, ok := guessed.Value(s); !ok && guessed.Type.ID != vec.Varchar && guessed.Type.ID != vec.Null {
			t.Fatalf("%q does not fit its guess, %s", s, guessed.Type)
		}
		for _, typ := range []vec.Type{vec.BigInt.Type(), vec.Double.Type(), vec.DecimalOf(6, 2), vec.Date.Type(), vec.TimestampTZ.Type()} {
			p, out := Parser{Type: typ, Notation: n, Guessed: typ.ID != vec.Decimal}, []int64{0}
			if p.quickLoop()([]string{s}, out) == 0 {
				continue
			}
			if v, ok := p.Value(s); !ok || v.Int != out[0] {
				t.Fatalf("%q as %s in %v: quickly %d, otherwise %d, %v", s, typ, n, out[0], v.Int, ok)
			}
		}
	}
}
