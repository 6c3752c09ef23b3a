package function

import (
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/agg"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
	"github.com/sqlc-gen/sqlc-gen/runtime/wide"
)

func init() {
	one, two := takes(anyInteger), takes(anyInteger, anyInteger)
	xor := bitwise(total2(fn.Xor), total2(fn.XorWide))
	register("Operators",
		row("&", "The bits that both integers have.", "6 & 3", "2", two.builds(bitwise(total2(fn.And), total2(fn.AndWide)))),
		row("|", "The bits that either integer has.", "6 | 3", "7", two.builds(bitwise(total2(fn.Or), total2(fn.OrWide)))),
		row("xor", "The bits that just one of two integers has.", "xor(6, 3)", "5", two.builds(xor)),
		row("~", "Inverts an integer's bits.", "~5", "-6", one.builds(func(c call) (*logical.Expr, error) {
			t := c.args[0].Type
			lo, hi := wide.Range(t)
			c.name = "xor"
			return xor(c.with(c.args[0], exactConst(t, fn.OrWide(lo, hi))))
		})),
		row("<< shiftleft", "Shifts bits left. Losing one is an error.", "1 << 4", "16", two.builds(shiftLeft)),
		row(">> shiftright", "Shifts bits right, keeping the sign.", "-16 >> 2", "-4", two.builds(shiftRight)),
	)
	register("Numbers", row("bit_count", "Number of bits that are set.", "bit_count(-1)", "32", one.builds(func(c call) (*logical.Expr, error) {
		result := tinyint.typ
		if c.args[0].Type.ID == vec.HugeInt {
			result = vec.SmallInt.Type()
		}
		return c.invoke(total2(fn.BitCount), result, convert(c.args[0], hugeint.typ), bitWidth(c.args[0].Type)), nil
	})))
	registerAggregates("Aggregates",
		row("bit_and", "The bits that every value has.", "bit_and(x + 1)", "2", one.builds(foldBits(idempotent(logical.Agg1("bit_and", (*agg.BitAnd).Add))))),
		row("bit_or", "The bits that any value has.", "bit_or(x)", "7", one.builds(foldBits(idempotent(logical.Agg1("bit_or", (*agg.BitOr).Add))))),
		row("bit_xor", "The bits that an odd number of values have.", "bit_xor(x)", "5", one.builds(foldBits(logical.Agg1("bit_xor", (*agg.BitXor).Add)))),
	)
}

func bitWidth(t vec.Type) *logical.Expr {
	if t.ID >= vec.UTinyInt {
		return logical.BigInt(8 << (t.ID - vec.UTinyInt))
	}
	return logical.BigInt(8 << (t.ID - vec.TinyInt))
}

func bitwise(short, long *logical.Func) builder {
	return func(c call) (*logical.Expr, error) {
		t := operandType(c.args)
		return c.invoke(funcs{int: short, wide: long}.of(t), t, convertAll(c.args, t)...), nil
	}
}

func shiftLeft(c call) (*logical.Expr, error) {
	t := operandType(c.args)
	failure := "overflow in left shift of " + t.String() + ", or a negative operand"
	f := funcs{int: checked3(fn.ShiftLeft, failure), wide: checked3(fn.ShiftLeftWide, failure)}.of(t)
	_, hi := wide.Range(t)
	return c.invoke(named("shiftleft", f), t, convert(c.args[0], t), convert(c.args[1], bigint.typ), exactConst(t, hi)), nil
}

func shiftRight(c call) (*logical.Expr, error) {
	t := operandType(c.args)
	f := funcs{int: total3(fn.ShiftRight), wide: total3(fn.ShiftRightWide)}.of(t)
	return c.invoke(named("shiftright", f), t, convert(c.args[0], t), convert(c.args[1], bigint.typ), bitWidth(t)), nil
}

func foldBits(f *logical.AggFunc) builder {
	return func(c call) (*logical.Expr, error) {
		return convert(c.fold(f, hugeint.typ, convert(c.args[0], hugeint.typ)), c.args[0].Type), nil
	}
}
