package function

import (
	"fmt"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn/nested"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func init() {
	one := takes(anyList)
	register("Lists",
		row("list_sum", "The sum of the elements.", "list_sum([1, NULL, 2])", "3", one.builds(ofNumbers(sumList))),
		row("list_avg", "The mean of the elements.", "list_avg([1, 2])", "1.5", one.builds(ofNumbers(func(c call) *logical.Expr {
			return c.invoke(partial1(nested.Mean), double.typ, convert(c.args[0], vec.ListOf(double.typ)))
		}))),
		row("list_min array_min", "The least element.", "list_min([2, NULL, 1])", "1", one.builds(extremeElement(false))),
		row("list_max array_max", "The greatest element.", "list_max(['a', NULL, 'b'])", "b", one.builds(extremeElement(true))),
		row("list_count", "Number of elements that are not NULL.", "list_count([1, NULL])", "1", one.gives(bigint, total1(nested.Count))),
		row("list_first", "The first element.", "list_first([4, 5])", "4", one.builds(alias("list_extract", logical.BigInt(1)))),
		row("list_last", "The last element.", "list_last([4, 5])", "5", one.builds(alias("list_extract", logical.BigInt(-1)))),
		row("list_aggregate list_aggr array_aggregate array_aggr", "Applies sum, avg, min, max, count, first, last or string_agg to the elements.",
			"list_aggregate([1, 2], 'max')", "2", takes(anyList, varchar, anything).repeated().builds(aggregateList)),
	)
}

// alias calls another function with the arguments, and then any constants.
func alias(name string, constants ...*logical.Expr) builder {
	return func(c call) (*logical.Expr, error) { return apply(name, append(c.args, constants...)...) }
}

func ofNumbers(build func(call) *logical.Expr) builder {
	return func(c call) (*logical.Expr, error) {
		if t := c.args[0].Type; !operand.accepts(t.Elem()) {
			return nil, fmt.Errorf("%s takes a list of numbers, not %s", c.name, t)
		}
		return build(c), nil
	}
}

func sumList(c call) *logical.Expr {
	t, result := c.args[0].Type.Elem(), hugeint.typ
	if isFloat(t) {
		return c.invoke(partial1(nested.SumFloats), double.typ, c.args...)
	}
	if t.ID == vec.Decimal {
		result = vec.DecimalOf(vec.MaxDecimalDigits, int(t.Scale))
	}
	return c.invoke(fallible2(nested.Sum).WithNull(), result, c.args[0], logical.TypeArg(t))
}

func extremeElement(greatest bool) builder {
	return func(c call) (*logical.Expr, error) {
		return c.onlyElement(c.invoke(total2(nested.Extreme), c.args[0].Type, c.args[0], boolConst(greatest))), nil
	}
}

func aggregateList(c call) (*logical.Expr, error) {
	name, err := c.constant(1)
	if err != nil {
		return nil, err
	}
	own := "list_" + strings.ToLower(name.Str)
	if !IsAggregate(name.Str) || scalars[own] == nil {
		return nil, fmt.Errorf("%s with %q is not supported", c.name, name.Str)
	}
	return apply(own, append(c.args[:1], c.args[2:]...)...)
}
