package function

import (
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/agg"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// AggregateCall is an aggregate as the query writes it.
type AggregateCall struct {
	Name     string
	Args     []*logical.Expr
	Distinct bool
	Filter   *logical.Expr
	Order    []OrderArg
}

// OrderArg is a key of an aggregate's ORDER BY.
type OrderArg struct {
	Expr                   *logical.Expr
	Descending, NullsFirst bool
}

// Aggregate lowers a call to an expression over primitive aggregates, as avg is sum / count.
// It passes each of those to add, which gives it a column of the type and returns the reference.
func Aggregate(written AggregateCall, add func(logical.AggCall, vec.Type) *logical.Expr) (*logical.Expr, error) {
	return resolve(aggregates, written.Name, written.Args, &aggregation{written, add})
}

type aggregation struct {
	written AggregateCall
	add     func(logical.AggCall, vec.Type) *logical.Expr
}

// fold returns the result of a primitive aggregate over the call's rows.
func (c call) fold(f *logical.AggFunc, result vec.Type, args ...*logical.Expr) *logical.Expr {
	primitive := logical.AggCall{Func: f, Args: args, Filter: c.written.Filter}
	if c.written.Distinct && !f.IgnoresDuplicates {
		primitive.Distinct = settled(c.written.Args)
	}
	return c.add(primitive, result)
}

// where returns the call over those of its rows that pass a condition.
func (c call) where(cond *logical.Expr) call {
	narrower := *c.aggregation
	if c.written.Filter != nil {
		cond = logical.And(c.written.Filter, cond)
	}
	narrower.written.Filter = cond
	c.aggregation = &narrower
	return c
}

// withoutNulls returns the call over the rows where no argument is NULL.
func (c call) withoutNulls() call {
	for _, arg := range c.args {
		if arg.Op != logical.OpConst || arg.Value.Null {
			c = c.where(logical.Not(logical.IsNull(arg)))
		}
	}
	return c
}

// folds makes the overload one primitive aggregate of the arguments.
func (o overload) folds(result param, f *logical.AggFunc) overload {
	return o.builds(func(c call) (*logical.Expr, error) { return c.fold(f, result.typ, c.args...), nil })
}

// rollingUp marks a new AggFunc as computable from its parts by another, or by itself if that is nil.
func rollingUp(f, by *logical.AggFunc) *logical.AggFunc {
	if f.Rollup = by; by == nil {
		f.Rollup = f
	}
	return f
}

// idempotent marks a new AggFunc to which it is all one whether a row comes twice, or as part of a result.
func idempotent(f *logical.AggFunc) *logical.AggFunc {
	f.IgnoresDuplicates = true
	return rollingUp(f, nil)
}

func nullWhen(null logical.AggNull, f *logical.AggFunc) *logical.AggFunc {
	f.Null = null
	return f
}

func weighing(f, weighted *logical.AggFunc) *logical.AggFunc {
	f.Weighted = weighted
	return f
}

func totalling(f *logical.AggFunc) *logical.AggFunc {
	f.Totals = true
	return f
}

type aggFuncs = forms[*logical.AggFunc]

var (
	sumOfCounts = rollingUp(nullWhen(logical.ZeroIfEmpty, logical.Agg1("sum_counts", (*agg.SumOfCounts).Add)), nil)
	rowCount    = rollingUp(nullWhen(logical.ZeroIfEmpty, totalling(logical.Agg0("count", (*agg.Count).Add))), sumOfCounts)

	wideSum = rollingUp(logical.Agg1("sum", (*agg.SumWide).Add), nil)
	sums    = aggFuncs{
		int:    rollingUp(totalling(logical.Agg1("sum", (*agg.SumInt).Add)), wideSum),
		float:  rollingUp(totalling(logical.Agg1("sum", (*agg.SumFloat).Add)), nil),
		wide:   wideSum,
		period: rollingUp(logical.Agg1("sum", (*agg.SumPeriod).Add), nil),
	}
	minima = aggFuncs{
		idempotent(logical.Agg1("min", (*agg.MinBool).Add)), idempotent(logical.Agg1("min", (*agg.MinInt).Add)),
		idempotent(logical.Agg1("min", (*agg.MinFloat).Add)), idempotent(logical.Agg1("min", (*agg.MinWide).Add)),
		idempotent(logical.Agg1("min", (*agg.MinPeriod).Add)), idempotent(logical.Agg1("min", (*agg.MinText).Add)),
	}
	maxima = aggFuncs{
		idempotent(logical.Agg1("max", (*agg.MaxBool).Add)), idempotent(logical.Agg1("max", (*agg.MaxInt).Add)),
		idempotent(logical.Agg1("max", (*agg.MaxFloat).Add)), idempotent(logical.Agg1("max", (*agg.MaxWide).Add)),
		idempotent(logical.Agg1("max", (*agg.MaxPeriod).Add)), idempotent(logical.Agg1("max", (*agg.MaxText).Add)),
	}
	anyValues = aggFuncs{
		idempotent(logical.Agg1("any_value", (*agg.AnyBool).Add)), idempotent(logical.Agg1("any_value", (*agg.AnyInt).Add)),
		idempotent(logical.Agg1("any_value", (*agg.AnyFloat).Add)), idempotent(logical.Agg1("any_value", (*agg.AnyWide).Add)),
		idempotent(logical.Agg1("any_value", (*agg.AnyPeriod).Add)), idempotent(logical.Agg1("any_value", (*agg.AnyText).Add)),
	}
)

// Count returns count(*).
func Count() *logical.AggFunc { return rowCount }

// Min returns min for arguments of type t.
func Min(t vec.Type) *logical.AggFunc { return minima.of(t) }

// Max returns max for arguments of type t.
func Max(t vec.Type) *logical.AggFunc { return maxima.of(t) }

// AnyValue returns any_value for arguments of type t.
func AnyValue(t vec.Type) *logical.AggFunc { return anyValues.of(t) }

func init() {
	registerAggregates("Aggregates",
		row("count count_star", "Number of rows, or of values that are not NULL.", "count(DISTINCT s)", "2",
			takes().builds(count), takes(anything).builds(count)),
		row("count_if countif", "Number of rows where a condition holds.", "count_if(x > 1)", "2",
			takes(boolean).builds(sum)),
		row("sum", "Sum. That of integers is a HUGEINT.", "sum(x)", "9",
			takes(anyExact).builds(sum), takes(anyNumber).builds(sum), takes(boolean).builds(sum), takes(interval).builds(sum)),
		row("avg mean", "Arithmetic mean.", "avg(x)", "3.0",
			takes(anyNumber).builds(average), takes(interval).builds(average),
			takes(anyTimestamp).builds(average), takes(timeOfDay).builds(average)),
		row("min", "Least value.", "min(s)", "a", takes(anything).builds(picking(minima))),
		row("max", "Greatest value.", "max(x)", "6", takes(anything).builds(picking(maxima))),
		row("bool_and every", "Whether all values are true.", "bool_and(x > 1)", "false", takes(boolean).builds(picking(minima))),
		row("bool_or", "Whether any value is true.", "bool_or(x > 1)", "true", takes(boolean).builds(picking(maxima))),
	)
}

func count(c call) (*logical.Expr, error) { return c.withoutNulls().fold(rowCount, bigint.typ), nil }

func picking(variants aggFuncs) builder {
	return func(c call) (*logical.Expr, error) {
		t := c.args[0].Type
		return c.fold(variants.of(t), t, c.args[0]), nil
	}
}

func sum(c call) (*logical.Expr, error) { return c.sum(c.args[0]), nil }

func (c call) sum(x *logical.Expr) *logical.Expr {
	result := hugeint.typ
	switch t := x.Type; {
	case t.ID == vec.Boolean:
		x = convert(x, tinyint.typ)
	case t.ID == vec.Decimal:
		result = vec.DecimalOf(vec.MaxDecimalDigits, int(t.Scale))
	case isFloat(t):
		result = double.typ
	case t.ID == vec.Interval:
		result = t
	}
	return c.fold(sums.of(x.Type), result, x)
}

func average(c call) (*logical.Expr, error) {
	t := c.args[0].Type
	parts := []*logical.Expr{c.sum(c.args[0]), c.withoutNulls().fold(rowCount, bigint.typ)}
	switch {
	case isExact(t):
		return c.invoke(total3(fn.Average), double.typ, append(parts, logical.BigInt(int64(t.Scale)))...), nil
	case isFloat(t):
		return apply("/", parts...)
	case t.ID == vec.Interval:
		return c.invoke(total2(fn.AveragePeriod), t, parts...), nil
	}
	return c.invoke(total2(fn.AverageInt), t, parts...), nil
}
