package codegen

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"
)

// code is a Go expression. Jennifer's statements change as they are chained, so
// this builds a new one for each use; that also tells a variable that it is used.
type code struct {
	// key is equal for equal expressions.
	key        string
	precedence int
	jen        func() *jen.Statement

	// operator and operands take apart a negation, a comparison, or a chain of && or ||.
	operator string
	operands []code
}

// Go's levels of precedence.
const (
	orLevel = iota + 1
	andLevel
	compareLevel
	addLevel
	multiplyLevel
	unaryLevel
	primaryLevel
)

var (
	levels = map[string]int{"||": orLevel, "&&": andLevel, "|": addLevel, "+": addLevel, "-": addLevel, "*": multiplyLevel, "&": multiplyLevel}
	// opposites holds for operands that are not floats.
	opposites = map[string]string{"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}

	yes, no = ident("true"), ident("false")
)

func primary(key string, build func() *jen.Statement) code {
	return code{key: key, precedence: primaryLevel, jen: build}
}

func ident(name string) code { return primary(name, func() *jen.Statement { return jen.Id(name) }) }

func intCode(x int64) code {
	c := ident(strconv.FormatInt(x, 10))
	if x < 0 {
		c.precedence = unaryLevel
	}
	return c
}

func stringCode(s string) code { return ident(strconv.Quote(s)) }

// floatCode spells any float exactly. Go's constants have no infinity, NaN or negative zero.
func floatCode(x float64) code {
	if math.IsInf(x, 0) || math.IsNaN(x) || x == 0 && math.Signbit(x) {
		fromBits := primary("math.Float64frombits", func() *jen.Statement { return jen.Qual("math", "Float64frombits") })
		return fromBits.call(ident("0x" + strconv.FormatUint(math.Float64bits(x), 16)))
	}
	c := ident(strconv.FormatFloat(x, 'g', -1, 64))
	if x < 0 {
		c.precedence = unaryLevel
	}
	return c
}

func (c code) is(d code) bool { return c.key == d.key }

// within puts c in parentheses if it binds less tightly than level.
func (c code) within(level int) code {
	if c.precedence >= level {
		return c
	}
	return primary("("+c.key+")", func() *jen.Statement { return jen.Parens(c.jen()) })
}

func (c code) dot(name string) code {
	c = c.within(primaryLevel)
	return primary(c.key+"."+name, func() *jen.Statement { return c.jen().Dot(name) })
}

func (c code) index(i code) code {
	return primary(c.key+"["+i.key+"]", func() *jen.Statement { return c.jen().Index(i.jen()) })
}

func (c code) upTo(n code) code {
	return primary(c.key+"[:"+n.key+"]", func() *jen.Statement { return c.jen().Index(jen.Empty(), n.jen()) })
}

func (c code) address() code {
	return code{key: "&" + c.key, precedence: unaryLevel, jen: func() *jen.Statement { return jen.Op("&").Add(c.jen()) }}
}

func (c code) call(args ...code) code {
	return primary(c.key+"("+joinKeys(args, ",")+")", func() *jen.Statement { return c.jen().Call(jens(args)...) })
}

func joinKeys(codes []code, separator string) string {
	keys := make([]string, len(codes))
	for i, c := range codes {
		keys[i] = c.key
	}
	return strings.Join(keys, separator)
}

func jens(codes []code) []jen.Code {
	out := make([]jen.Code, len(codes))
	for i, c := range codes {
		out[i] = c.jen()
	}
	return out
}

// infix joins operands with a binary operator, from the left.
func infix(operator string, operands ...code) code {
	level, known := levels[operator]
	if !known {
		level = compareLevel
	}
	parts := make([]code, len(operands))
	for i, o := range operands {
		if parts[i] = o.within(level + 1); i == 0 && known {
			parts[i] = o.within(level)
		}
	}
	return code{joinKeys(parts, operator), level, func() *jen.Statement {
		s := parts[0].jen()
		for _, part := range parts[1:] {
			s.Op(operator).Add(part.jen())
		}
		return s
	}, operator, operands}
}

// opaque keeps not from looking inside c, as it must not for a comparison of floats.
func (c code) opaque() code {
	c.operator, c.operands = "", nil
	return c
}

func not(c code) code {
	switch {
	case c.is(yes):
		return no
	case c.is(no):
		return yes
	case c.operator == "!":
		return c.operands[0]
	case opposites[c.operator] != "":
		return infix(opposites[c.operator], c.operands...)
	case c.operator == "&&" || c.operator == "||":
		negated := make([]code, len(c.operands))
		for i, o := range c.operands {
			negated[i] = not(o)
		}
		return connect(c.operator == "||", negated)
	}
	operand := c.within(primaryLevel)
	return code{"!" + operand.key, unaryLevel, func() *jen.Statement { return jen.Op("!").Add(operand.jen()) }, "!", []code{c}}
}

func and(terms ...code) code { return connect(true, terms) }
func or(terms ...code) code  { return connect(false, terms) }

// connect joins terms with && if all must hold, and otherwise with ||. It drops those that add nothing.
func connect(all bool, terms []code) code {
	operator, neutral := "||", no
	if all {
		operator, neutral = "&&", yes
	}
	var kept []code
	seen := map[string]bool{neutral.key: true}
	for _, term := range terms {
		parts := []code{term}
		if term.operator == operator {
			parts = term.operands
		}
		for _, part := range parts {
			if !seen[part.key] {
				seen[part.key], kept = true, append(kept, part)
			}
		}
	}
	switch {
	case slices.ContainsFunc(kept, not(neutral).is):
		return not(neutral)
	case len(kept) == 0:
		return neutral
	case len(kept) == 1:
		return kept[0]
	}
	return infix(operator, kept...)
}
