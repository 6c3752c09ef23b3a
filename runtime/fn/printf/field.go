package printf

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
	"github.com/sqlc-gen/sqlc-gen/runtime/wide"
)

// field says how to write one argument.
type field struct {
	argument         int
	flags, fill      string
	align            byte // '<', '>', '^', or 0 for the type's habit
	width, precision int  // the precision is -1 if none is given
	verb             byte // 0 for the type's own spelling
	// asInC writes a negative integer as its bits, in bases other than 10.
	asInC bool
}

func (f *field) has(flag byte) bool { return strings.IndexByte(f.flags, flag) >= 0 }

// render writes a BOOLEAN, integer, DOUBLE or VARCHAR.
func (f *field) render(t vec.Type, v vec.Value) (string, error) {
	isWhole, wantsFloat := t.IsInteger() || t.ID == vec.Boolean, strings.IndexByte("efg", f.verb|0x20) >= 0
	switch {
	case f.verb == 's' || f.verb == 0 && !t.IsNumeric():
		text := string(spell.Append(nil, t, v))
		if f.precision >= 0 {
			text = fn.Left(text, int64(f.precision))
		}
		return f.pad(text, '<'), nil
	case t.ID == vec.Double && (wantsFloat || f.verb == 0):
		return f.float(v.Float()), nil
	case isWhole && wantsFloat:
		return f.float(wide.Float(wide.Of(v, t))), nil
	case isWhole && f.verb == 'c':
		return f.pad(string(rune(v.Int)), '<'), nil
	case isWhole:
		return f.integer(wide.Of(v, t)), nil
	}
	return "", vec.Fault("the format's " + spell.Quote(string(f.verb)) + " cannot write a " + t.String())
}

func (f *field) integer(x vec.Int128) string {
	base, prefix := 10, ""
	switch f.verb {
	case 'x', 'X':
		base, prefix = 16, "0x"
	case 'o':
		base, prefix = 8, "0"
	case 'b':
		base, prefix = 2, "0b"
	}
	if f.asInC && x.Hi == -1 && (base != 10 || f.verb == 'u') {
		x.Hi = 0
	}
	size := wide.Abs(x)
	digits := strconv.FormatUint(size.Lo, base)
	if size.Hi != 0 {
		n := new(big.Int).SetUint64(uint64(size.Hi))
		digits = n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(size.Lo)).Text(base)
	}
	if !f.has('#') {
		prefix = ""
	}
	return f.number(x.Hi < 0, prefix, strings.Repeat("0", max(0, f.precision-len(digits)))+digits, "")
}

func (f *field) float(x float64) string {
	size := math.Abs(x)
	var text string
	switch {
	case !fn.IsFinite(x) || f.verb == 0 && f.precision < 0:
		text = string(spell.AppendFloat(nil, size))
	case f.verb == 0:
		text = significant(size, max(f.precision, 1))
	case f.precision < 0:
		text = strconv.FormatFloat(size, f.verb|0x20, 6, 64)
	default:
		text = strconv.FormatFloat(size, f.verb|0x20, f.precision, 64)
	}
	fraction := strings.TrimLeft(text, "0123456789")
	return f.number(x < 0, "", text[:len(text)-len(fraction)], fraction)
}

// significant is the verb g that keeps the zeros at the end.
func significant(x float64, digits int) string {
	text := strconv.FormatFloat(x, 'e', digits-1, 64)
	if power, _ := strconv.Atoi(text[strings.IndexByte(text, 'e')+1:]); -4 <= power && power < digits {
		text = strconv.FormatFloat(x, 'f', digits-1-power, 64)
		if power == digits-1 {
			text += ".0"
		}
	}
	return text
}

// number puts a number together from its parts.
func (f *field) number(negative bool, prefix, whole, fraction string) string {
	switch {
	case negative:
		prefix = "-" + prefix
	case f.has('+'):
		prefix = "+" + prefix
	case f.has(' '):
		prefix = " " + prefix
	}
	if at := strings.IndexAny(f.flags, ",_'"); at >= 0 {
		whole = inThousands(whole, f.flags[at])
	}
	if f.has('0') && f.align != '<' && whole != "" {
		prefix += strings.Repeat("0", max(0, f.width-len(prefix)-len(whole)-len(fraction)))
	}
	text := prefix + whole + fraction
	if 'A' <= f.verb && f.verb <= 'Z' {
		text = strings.ToUpper(text)
	}
	return f.pad(text, '>')
}

func inThousands(digits string, separator byte) string {
	var grouped []byte
	for i := range len(digits) {
		if i > 0 && (len(digits)-i)%3 == 0 {
			grouped = append(grouped, separator)
		}
		grouped = append(grouped, digits[i])
	}
	return vec.AsString(grouped)
}

func (f *field) pad(text string, align byte) string {
	if f.align != 0 {
		align = f.align
	}
	room := max(0, f.width-int(fn.Length(text)))
	before := 0
	switch align {
	case '>':
		before = room
	case '^':
		before = room / 2
	}
	return strings.Repeat(f.fill, before) + text + strings.Repeat(f.fill, room-before)
}
