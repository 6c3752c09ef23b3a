package function

import (
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func init() {
	values := takes(anything, anything).repeated()
	register("General",
		row("greatest", "The greatest argument that is not NULL.", "greatest(1, NULL, 2.5)", "2.5", values.builds(extreme(funcs{
			chooser(fn.GreatestBool), chooser(fn.GreatestInt), chooser(fn.GreatestFloat),
			chooser(fn.GreatestWide), chooser(fn.GreatestPeriod), chooser(fn.GreatestText),
		}))),
		row("least", "The least argument that is not NULL.", "least('b', 'a')", "a", values.builds(extreme(funcs{
			chooser(fn.LeastBool), chooser(fn.LeastInt), chooser(fn.LeastFloat),
			chooser(fn.LeastWide), chooser(fn.LeastPeriod), chooser(fn.LeastText),
		}))),
		row("typeof", "The name of a value's type.", "typeof(1.5)", "DECIMAL(2,1)",
			takes(anything).builds(func(c call) (*logical.Expr, error) { return logical.Varchar(c.args[0].Type.String()), nil })),
		row("error raise_error", "Ends the query with a message.", "CASE WHEN 1 > 2 THEN error('impossible') ELSE 1 END", "1",
			takes(varchar).gives(exactly(vec.Null.Type()), volatile(fallible1(fn.Fail)))),
		row("hash", "A hash of the arguments. It is the same in every run, but not the same as other engines'.", "hash('a') = hash('a')", "true",
			values.builds(hash)),
		row("random rand", "A random number from 0 up to 1.", "random() < 1", "true", takes().gives(double, volatile(total0(fn.Random)))),
	)
}

func chooser[T any](f func(T, bool, T, bool) (T, error)) *logical.Func {
	return takingNull(fallible4(f), true, true).OrNull() // its only error is vec.ErrNull
}

// reduce combines expressions in pairs, so that many make a shallow tree.
func reduce(args []*logical.Expr, combine func(a, b *logical.Expr) *logical.Expr) *logical.Expr {
	if half := len(args) / 2; half > 0 {
		return combine(reduce(args[:half], combine), reduce(args[half:], combine))
	}
	return args[0]
}

func extreme(choosers funcs) builder {
	return func(c call) (*logical.Expr, error) {
		args, err := Unify(c.args...)
		if err != nil {
			return nil, err
		}
		t := args[0].Type
		chosen := []*logical.Expr{reduce(args, func(a, b *logical.Expr) *logical.Expr { return c.invoke(choosers.of(t), t, a, b) })}
		// The fallbacks never matter as the query runs, but show that the result is not NULL where one of them is not.
		for _, arg := range args {
			if op := arg.Bare().Op; op == logical.OpConst || op == logical.OpColumn {
				chosen = append(chosen, arg)
			}
		}
		if len(chosen) == 1 {
			return chosen[0], nil
		}
		return logical.Coalesce(chosen...), nil
	}
}

// hashBits returns the hash of e as a BIGINT, or NULL.
func hashBits(e *logical.Expr) *logical.Expr {
	switch kind := e.Type.Kind(); {
	case kind == vec.FloatKind:
		return hashBits(floatKey(e))
	case kind == vec.IntKind && e.Type.ID != vec.Boolean:
		return logical.Call(logical.Total1("mix", fn.HashInt), bigint.typ, e)
	case kind != vec.TextKind:
		e = element(e)
	}
	return logical.Call(logical.Total1("mix", fn.HashText), bigint.typ, e)
}

// floatKey returns a BIGINT that compares as the floating-point e does.
func floatKey(e *logical.Expr) *logical.Expr {
	return logical.Call(logical.Total1("float_key", vec.FloatKey), bigint.typ, e)
}

func hash(c call) (*logical.Expr, error) {
	const ofNull = 0x3f58476d1ce4e5b9
	for i, arg := range c.args {
		c.args[i] = logical.Coalesce(hashBits(arg), logical.BigInt(ofNull))
	}
	bits := reduce(c.args, func(a, b *logical.Expr) *logical.Expr {
		return logical.Call(logical.Total2("mix", fn.CombineHashes), bigint.typ, a, b)
	})
	return c.invoke(total1(fn.Unsigned), ubigint.typ, bits), nil
}
