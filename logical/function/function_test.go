package function

import (
	"slices"
	"strings"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/eval"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func column(t vec.Type) *logical.Expr { return logical.Ref(&logical.Column{ID: 1, Name: "x", Type: t}) }

func literal(x int64) *logical.Expr { return integerLiteral(vec.Widen(x)) }

func must(e *logical.Expr, err error) *logical.Expr {
	if err != nil {
		panic(err)
	}
	return e
}

func TestCompareLeavesColumnsUncast(t *testing.T) {
	money, twoAndAHalf := vec.DecimalOf(15, 2), logical.Const(vec.DecimalOf(2, 1), vec.IntValue(25))
	for _, c := range []struct {
		t        vec.Type
		op       logical.Op
		constant *logical.Expr
		want     string
	}{
		{money, logical.OpLt, literal(24), "x#1 < 24.00"},
		{money, logical.OpEq, doubleConst(0.05), "x#1 = 0.05"},
		{bigint.typ, logical.OpLt, twoAndAHalf, "x#1 < 3"},
		{bigint.typ, logical.OpGt, twoAndAHalf, "x#1 >= 3"},
		{date.typ, logical.OpGe, logical.Varchar("2020-01-02"), "x#1 >= '2020-01-02'"},
		{date.typ, logical.OpLt, logical.Const(timestamp.typ, vec.IntValue(1)), "x#1 <= '1970-01-01'"},
		{bigint.typ, logical.OpEq, doubleConst(1), "cast(x#1 AS DOUBLE) = 1.0"},
	} {
		if got := must(Compare(c.op, column(c.t), c.constant)).String(); got != c.want {
			t.Errorf("%s: got %s, want %s", c.t, got, c.want)
		}
	}
}

func TestOnlyWhatCanOverflowIsChecked(t *testing.T) {
	money, small := column(vec.DecimalOf(15, 2)), must(Cast(column(integer.typ), bigint.typ))
	for _, c := range []struct {
		op      string
		a, b    *logical.Expr
		checked bool
	}{
		{"-", literal(1), money, false}, {"*", money, literal(100), false}, {"*", money, money, true},
		{"*", small, small, false}, {"+", column(integer.typ), literal(1), true},
		{"%", small, literal(7), false}, {"//", small, literal(-1), true}, {"%", small, small, true},
	} {
		if e := must(apply(c.op, c.a, c.b)); e.CanFail() != c.checked {
			t.Errorf("%s: CanFail is %v", e, e.CanFail())
		}
	}
}

func TestCastConstantKeepsItsType(t *testing.T) {
	if got := must(apply("*", column(tinyint.typ), must(Cast(literal(100), integer.typ)))).Type; got.ID != vec.Integer {
		t.Errorf("got %s", got)
	}
}

func TestParameterTakesItsNeighboursType(t *testing.T) {
	p := &logical.Param{Name: "p"}
	if must(Compare(logical.OpLt, column(date.typ), logical.ParamRef(p))); p.Type.ID != vec.Date {
		t.Errorf("got %s", p.Type)
	}
}

func TestRequiredText(t *testing.T) {
	x := column(varchar.typ)
	for want, e := range map[string]*logical.Expr{
		"longer": must(apply("like", x, logical.Varchar("a%longer_b%"))),
		"5%":     must(apply("like", x, logical.Varchar("%5!%%"), logical.Varchar("!"))),
		"part":   must(apply("contains", x, logical.Varchar("part"))),
		"":       must(apply("ilike", x, logical.Varchar("%part%"))),
	} {
		if got := RequiredText(e); got != want {
			t.Errorf("%s: got %q, want %q", e, got, want)
		}
	}
}

func TestErrors(t *testing.T) {
	failure := func(_ any, err error) error { return err }
	for want, err := range map[string]error{
		`unknown function "uper"; did you mean "upper"?`:      failure(apply("uper", literal(1))),
		"cannot apply upper to (INTEGER); it takes (VARCHAR)": failure(apply("upper", literal(1))),
		"cannot cast INTEGER to DATE":                         failure(Cast(literal(1), date.typ)),
		"cannot mix DATE and INTEGER without a cast":          failure(Unify(column(date.typ), literal(1))),
		"cannot compare VARCHAR with INTEGER without a cast":  failure(Compare(logical.OpLt, column(varchar.typ), literal(1))),
		`unknown date part "eon"`:                             failure(apply("date_part", logical.Varchar("eon"), column(date.typ))),
		`a time format has no specifier "%q"`:                 failure(apply("strftime", column(date.typ), logical.Varchar("%q"))),
		`unknown type "intger"; did you mean "integer"?`:      failure(LookupType("intger")),
		`unknown time zone "Local"`:                           failure(eval.Constant(must(apply("timezone", logical.Varchar("Local"), firstMonday)))),
	} {
		if err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// extremes holds the values at which functions go wrong, of many types.
func extremes() (values []*logical.Expr) {
	for _, c := range []struct {
		t     vec.Type
		texts string
	}{
		{boolean.typ, "true"}, {tinyint.typ, "-128"}, {bigint.typ, "0 -1 9223372036854775807 -9223372036854775808"},
		{hugeint.typ, "-170141183460469231731687303715884105728"}, {double.typ, "nan -inf 0.5"},
		{vec.DecimalOf(18, 18), "-.5"}, {vec.DecimalOf(38, 1), "9e36"}, {varchar.typ, "é% year hour"},
		{date.typ, "infinity -5000000-01-01"}, {timestamp.typ, "-infinity 294000-01-01"}, {timeOfDay.typ, "24:00"},
		{interval.typ, "0 -2147483648mon"}, {vec.ListOf(integer.typ), "[] [1,null]"},
	} {
		for text := range strings.FieldsSeq(c.texts) {
			values = append(values, convert(logical.Varchar(text), c.t))
		}
	}
	return append(values, logical.Null(vec.Type{}), logical.Varchar(""))
}

// Every call must be refused, or else name Go functions that generated code can call, and evaluate without a panic.
func TestEveryOverloadOnExtremes(t *testing.T) {
	values := extremes()
	add := func(c logical.AggCall, result vec.Type) *logical.Expr {
		c.Func.BindAdd(new(eval.Scope).Arguments(c.Args, nil).Slots)
		c.Func.BindResult(logical.SlotOf(new(vec.Value), result))
		return logical.Null(result)
	}
	var try func(e *Entry, o overload, args []*logical.Expr)
	try = func(e *Entry, o overload, args []*logical.Expr) {
		if len(args) < len(o.params) {
			for i, v := range values {
				if _, ok := o.params[len(args)].cost(v); ok && (len(args) < 2 || i == 2 || i%(len(args)*5) == 4) {
					try(e, o, append(slices.Clip(args), v))
				}
			}
			return
		}
		defer func() {
			if r := recover(); r != nil {
				t.Errorf("%s(%s): %v", e.Name, logical.List(args), r)
			}
		}()
		call, err := resolve(map[string][]*Entry{e.Name: {e}}, e.Name, args, &aggregation{add: add})
		if err != nil {
			return
		}
		_, _ = eval.Constant(call)
		if call.Any(func(e *logical.Expr) bool {
			return e.Func != nil && (strings.Contains(e.Func.Symbol.Name, ".func") || strings.Contains(e.Func.Symbol.Name, "["))
		}) {
			t.Errorf("%s calls a function that has no name", call)
		}
	}
	for _, e := range entries {
		for _, o := range e.overloads {
			try(e, o, nil)
		}
	}
}
