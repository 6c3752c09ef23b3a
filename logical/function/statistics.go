package function

import (
	"cmp"
	"errors"
	"math"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/agg"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// The degrees of freedom that an estimate uses up.
const (
	population = 0
	sample     = 1
)

func init() {
	one, two := takes(double), takes(double, double)
	quantiles := func(build builder, values ...param) (overloads []overload) {
		for _, p := range values {
			overloads = append(overloads, takes(p, double).builds(build), takes(p, anyList).builds(eachFraction(build)))
		}
		return overloads
	}
	registerAggregates("Statistics",
		row("var_samp variance", "Variance of a sample.", "var_samp(x)", "7.0", one.builds(variance(sample))),
		row("var_pop", "Variance of a population.", "var_pop(x * 3)", "42.0", one.builds(variance(population))),
		row("stddev_samp stddev std", "Standard deviation of a sample.", "round(stddev(x), 3)", "2.646", one.builds(then("sqrt", variance(sample)))),
		row("stddev_pop", "Standard deviation of a population.", "round(stddev_pop(x), 3)", "2.16", one.builds(then("sqrt", variance(population)))),
		row("covar_samp", "Covariance of a sample.", "covar_samp(x, y)", "9.5", two.builds(variance(sample))),
		row("covar_pop", "Covariance of a population.", "covar_pop(x * 3, y)", "19.0", two.builds(variance(population))),
		row("corr", "Pearson's correlation.", "round(corr(x, y), 3)", "0.996", two.builds(ofMoments(total3(fn.Correlation)))),
		row("regr_r2", "The share of the first variable's variance that a line on the second explains.", "round(regr_r2(y, x), 3)", "0.992",
			two.builds(ofMoments(checked3(fn.Determination, "").OrNull()))),
		row("regr_slope", "Slope of the least-squares line of the first variable on the second.", "round(regr_slope(y, x), 3)", "1.357", two.builds(slope)),
		row("regr_intercept", "Intercept of that line.", "round(regr_intercept(y, x), 3)", "0.929", two.builds(intercept)),
		row("product", "Product, as a DOUBLE.", "product(x)", "12.0", one.folds(double, rollingUp(logical.Agg1("product", (*agg.Product).Add), nil))),
		row("median", "The middle value, or for numbers and times the mean of the middle two.", "median(y)", "4.0",
			takes(anything).builds(func(c call) (*logical.Expr, error) {
				if t := c.args[0].Type; t.Kind() == vec.TextKind || t.ID == vec.Boolean || t.ID == vec.UUID {
					return discreteQuantile(c.with(c.args[0], doubleConst(0.5)))
				}
				return continuousQuantile(c.with(c.args[0], doubleConst(0.5)))
			})),
		row("quantile_cont percentile", "The value a fraction of the way through, interpolated. A list of fractions gives a list.",
			"quantile_cont(x, 0.75)", "4.0", quantiles(continuousQuantile, anyNumber, anyTimestamp, timeOfDay, interval)...),
		row("quantile_disc quantile approx_quantile approx_percentile percentile_approx", "The first value at which a fraction is reached. It is exact under every name.",
			"quantile_disc(x, [0.5, 0.75])", "[2, 6]", quantiles(discreteQuantile, anything)...),
		row("mode", "The most frequent value, and the least of those that tie.", "mode(s)", "b", takes(anything).builds(mode)),
		row("approx_count_distinct", "Number of distinct values, typically within 2%.", "approx_count_distinct(s)", "2",
			takes(anything).builds(func(c call) (*logical.Expr, error) {
				return c.withoutNulls().fold(approxDistinct, bigint.typ, hashBits(c.args[0])), nil
			})),
	)
}

var (
	spread         = logical.Agg1("squared_deviations", (*agg.Spread).Add)
	jointSpread    = logical.Agg2("deviation_products", (*agg.JointSpread).Add)
	mostFrequent   = weighing(logical.Agg1("mode", (*agg.Mode).Add), logical.Agg2("commonest", (*agg.Commonest).Add))
	approxDistinct = nullWhen(logical.ZeroIfEmpty, logical.Agg1("approx_count_distinct", (*agg.ApproxDistinct).Add))
	intAtRank      = logical.Agg2("quantile_disc", (*agg.DiscreteQuantile).Add)
	intQuantile    = logical.Agg2("quantile_cont", (*agg.IntQuantile).Add)
	floatQuantile  = logical.Agg2("quantile_cont", (*agg.FloatQuantile).Add)
)

// then applies a function of one argument to what build makes.
func then(name string, build builder) builder {
	return func(c call) (*logical.Expr, error) {
		e, err := build(c)
		if err != nil {
			return nil, err
		}
		return apply(name, e)
	}
}

// moment returns the variance of one argument or the covariance of two, over the rows where all the call's arguments are known.
func (c call) moment(used int64, args ...*logical.Expr) *logical.Expr {
	c, f := c.withoutNulls(), spread
	if len(args) == 2 {
		f = jointSpread
	}
	sum, n := c.fold(f, double.typ, args...), c.fold(rowCount, bigint.typ)
	if used == population {
		return c.with(sum, n).floating(named("/", total2(fn.DivideDouble)), double.typ)
	}
	return c.invoke(checked3(fn.PerDegree, "").OrNull(), double.typ, sum, n, logical.BigInt(used))
}

// variance is the covariance where there are two arguments.
func variance(used int64) builder {
	return func(c call) (*logical.Expr, error) { return c.moment(used, c.args...), nil }
}

// ofMoments calls f with the covariance of (y, x), and the variances of x and y.
func ofMoments(f *logical.Func) builder {
	return func(c call) (*logical.Expr, error) {
		y, x := c.args[0], c.args[1]
		return c.invoke(f, double.typ, c.moment(population, y, x), c.moment(population, x), c.moment(population, y)), nil
	}
}

func slope(c call) (*logical.Expr, error) {
	return apply("/", c.moment(population, c.args...), c.moment(population, c.args[1]))
}

func intercept(c call) (*logical.Expr, error) {
	c = c.withoutNulls()
	rise := c.invoke(checked2(fn.QuotientDouble, "").OrNull(), double.typ, c.moment(population, c.args...), c.moment(population, c.args[1]))
	explained := c.invoke(named("*", total2(fn.MultiplyDouble)), double.typ, rise, c.sum(c.args[1]))
	rest := c.invoke(named("-", total2(fn.SubtractDouble)), double.typ, c.sum(c.args[0]), explained)
	return apply("/", rest, c.fold(rowCount, bigint.typ))
}

func mode(c call) (*logical.Expr, error) {
	packed, unpack := c.asText(c.args[0])
	return unpack(c.withoutNulls().fold(mostFrequent, packed.Type, packed)), nil
}

// fraction returns a quantile's constant, which is negative if it counts from the greatest value.
func (c call) fraction() (*logical.Expr, error) {
	v, err := c.constant(1)
	if err != nil {
		return nil, err
	}
	if v.Null || !(math.Abs(v.Float()) <= 1) {
		return nil, errors.New("a quantile's fraction must be from 0 to 1, or from -1 to 0 to count from the top")
	}
	if order := c.written.Order; len(order) > 0 && order[0].Descending {
		return doubleConst(-v.Float()), nil
	}
	return doubleConst(v.Float()), nil
}

func eachFraction(build builder) builder {
	return func(c call) (*logical.Expr, error) {
		fractions, err := Cast(c.args[1], vec.ListOf(double.typ))
		if err != nil {
			return nil, err
		}
		list, err := c.with(c.args[0], fractions).constant(1)
		if err != nil || list.Str == "" {
			return nil, cmp.Or(err, errors.New("a quantile needs at least one fraction"))
		}
		var results []*logical.Expr
		for rest := list.Str; rest != ""; {
			var fraction vec.Element
			fraction, rest = vec.NextElement(rest)
			result, err := build(c.with(c.args[0], logical.Const(double.typ, fraction.Value())))
			if err != nil {
				return nil, err
			}
			results = append(results, result)
		}
		t := vec.ListOf(results[0].Type)
		return logical.Case(logical.IsNull(results[0]), logical.Null(t), c.joined(t, elements(results)...)), nil
	}
}

// sorted returns the sorted list of the first argument's values, for types too wide to select among.
func (c call) sorted() *logical.Expr {
	x := element(c.args[0])
	return c.withoutNulls().fold(sortedList, x.Type, x, x)
}

func discreteQuantile(c call) (*logical.Expr, error) {
	fraction, err := c.fraction()
	if err != nil {
		return nil, err
	}
	if key, restore := asInt(c.args[0]); key != nil {
		return restore(c.fold(intAtRank, key.Type, key, fraction)), nil
	}
	list := c.sorted()
	return c.elementAt(list, c.invoke(total2(fn.QuantilePosition), bigint.typ, list, fraction), c.args[0].Type), nil
}

func continuousQuantile(c call) (*logical.Expr, error) {
	fraction, err := c.fraction()
	if err != nil {
		return nil, err
	}
	switch x, t := c.args[0], c.args[0].Type; {
	case t.IsInteger() || isFloat(t) || t.ID == vec.Null:
		return roundedTo(t, c.fold(floatQuantile, double.typ, floatKey(convert(x, double.typ)), fraction)), nil
	case isWide(t):
		return c.invoke(total2(fn.WideQuantile), t, c.sorted(), fraction), nil
	case t.ID == vec.Interval:
		return c.invoke(total1(fn.PeriodOfLength), t, c.fold(intQuantile, bigint.typ, microsOf(x), fraction)), nil
	case t.ID == vec.Date:
		return c.fold(intQuantile, timestamp.typ, convert(x, timestamp.typ), fraction), nil
	default:
		return c.fold(intQuantile, t, x, fraction), nil
	}
}
