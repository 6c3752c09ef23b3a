package cell

import (
	"errors"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Parser reads the values of a column that is not VARCHAR.
type Parser struct {
	Type     vec.Type
	Notation Notation
	// Guessed limits it to the values for which the type could have been guessed.
	// Otherwise it takes what a cast does, short of rounding.
	Guessed bool
}

// Column makes out hold the values of texts, and returns the position of the first that does not fit, or -1.
func (p *Parser) Column(texts []string, out *vec.Vector) int {
	out.Make(len(texts))
	quick := p.quickLoop()
	for i := 0; i < len(texts); i++ {
		if quick != nil {
			if i += quick(texts[i:], out.Ints[i:]); i == len(texts) {
				break
			}
		}
		v, ok := p.Value(texts[i])
		if !ok {
			return i
		}
		out.Set(i, v)
	}
	return -1
}

// Value reads one value. Empty text and words such as NA are NULL.
func (p *Parser) Value(s string) (vec.Value, bool) {
	if s = Trim(s); s == "" {
		return vec.NullValue, true
	}
	if p.Type.ID == vec.Blob {
		return spell.TryParse(p.Type, s)
	}
	plain, c := p.Notation.read(s)
	switch c = p.Notation.settle(c); {
	case c == missing:
		return vec.NullValue, true
	case c&doubts != 0 || p.Guessed && !p.holds(c):
		return vec.NullValue, false
	case c&text != 0 && (p.Notation.has(commaMark) && p.Type.IsNumeric() && strings.Contains(s, ".") || p.Type.ID == vec.Date || p.isTimestamp()) && !p.castsSafely(s):
		return vec.NullValue, false
	case c&text != 0:
		plain = s
	}
	return p.exactly(plain)
}

// castsSafely rules out what a cast would misread, such as 03/04/26 for a day in the year 3.
func (p *Parser) castsSafely(s string) bool {
	year, _ := cutDigits(strings.TrimPrefix(s, "-"))
	return !p.Type.IsNumeric() && (year == "" || len(year) >= 4)
}

func (p *Parser) isTimestamp() bool {
	return p.Type.ID == vec.Timestamp || p.Type.ID == vec.TimestampTZ
}

func (p *Parser) holds(c class) bool {
	for _, t := range guessable {
		if t.id == p.Type.ID {
			return c&^t.holds == 0
		}
	}
	return false
}

// exactly casts text, and fails where the cast would round it or drop its time of day.
func (p *Parser) exactly(plain string) (vec.Value, bool) {
	if p.isTimestamp() { // an offset is applied, and not ignored
		return spell.TryParse(vec.TimestampTZ.Type(), plain)
	}
	v, ok := spell.TryParse(p.Type, plain)
	switch {
	case ok && p.Type.ID == vec.Date:
		micros, timed := spell.ParseTime(plain)
		ok = !timed || micros == 0
	case !ok || !p.Type.IsNumeric() || p.Type.Kind() == vec.FloatKind:
	case strings.ContainsAny(plain, "eE"):
		written, _ := spell.ParseFloat(plain)
		held, _ := spell.ParseFloat(vec.AsString(spell.Append(nil, p.Type, v)))
		ok = written == held
	default:
		_, decimals, _ := strings.Cut(plain, ".")
		ok = len(strings.TrimRight(decimals, "0")) <= int(p.Type.Scale)
	}
	return v, ok
}

// Misfit explains why Value fails for s.
func (p *Parser) Misfit(s string) error {
	if trimmed := Trim(s); trimmed != "" {
		_, c := p.Notation.read(trimmed)
		if doubt := explainDoubt(s, p.Notation.settle(c)); doubt != "" {
			return errors.New(doubt)
		}
	}
	if p.Type.ID == vec.Null {
		return errors.New(spell.Quote(s) + " is the first value, and came after the types were inferred")
	}
	return errors.New(spell.Quote(s) + " does not fit " + p.Type.String())
}
