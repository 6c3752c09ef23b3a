package ast

import (
	"strconv"
	"strings"
)

// Format spells an expression on one line, as DuckDB does to name a result column:
// count_star(), sum(x), (a + 1).
func Format(e Expr) string {
	var f formatter
	f.expr(e)
	return f.String()
}

// String spells a type.
func (t *Type) String() string {
	var f formatter
	f.dataType(t)
	return f.String()
}

type formatter struct{ strings.Builder }

// print writes text, in which each %s stands for the next expression.
func (f *formatter) print(text string, exprs ...Expr) {
	for _, e := range exprs {
		before, after, _ := strings.Cut(text, "%s")
		f.WriteString(before)
		f.expr(e)
		text = after
	}
	f.WriteString(text)
}

// list writes items after a prefix, which an empty list leaves out.
func list[Item any](f *formatter, prefix string, items []Item, separator string, write func(Item)) {
	for i, item := range items {
		f.print(pick(i == 0, prefix, separator))
		write(item)
	}
}

func (f *formatter) expr(expr Expr) {
	switch e := expr.(type) {
	case *Literal:
		f.literal(e)
	case *Column:
		f.print(joinNames(e.Parts, "."))
	case *Param:
		f.print("$" + pick(e.Name != "", e.Name, strconv.Itoa(e.Position)))
	case *Unary:
		f.unary(e)
	case *Binary:
		f.print("(%s "+string(e.Op)+" %s)", e.Left, e.Right)
	case *Logical:
		list(f, "(", e.Args, " "+string(e.Op)+" ", f.expr)
		f.print(")")
	case *Between:
		f.print("(%s BETWEEN %s AND %s)", e.Arg, e.Low, e.High)
	case *InList:
		f.print("(%s IN (", e.Arg)
		list(f, "", e.List, ", ", f.expr)
		f.print("))")
	case *Case:
		f.caseExpr(e)
	case *Cast:
		f.print(pick(e.Try, "TRY_", "")+"CAST(%s AS ", e.Arg)
		f.dataType(e.Type)
		f.print(")")
	case *Field:
		f.print("(%s)."+e.Name.Name, e.Arg)
	case *Call:
		f.call(e)
	case *Lambda:
		f.print("(lambda " + joinNames(e.Params, ", ") + ": ")
		f.print("%s)", e.Body)
	case *Quantified:
		if f.print("(%s "+string(e.Op)+pick(e.All, " ALL(", " ANY("), e.Arg); e.List != nil {
			f.print("%s))", e.List)
		} else {
			f.print(oneLine(e.Query) + "))")
		}
	default:
		f.print(oneLine(e))
	}
}

// oneLine gives a node as it was written, with single spaces.
func oneLine(n Node) string { return strings.Join(strings.Fields(n.Pos().Text()), " ") }

func joinNames(names []Ident, separator string) string {
	return strings.Join(each(names, func(id Ident) string { return id.Name }), separator)
}

func (f *formatter) literal(e *Literal) {
	switch e.Kind {
	case Null:
		f.print("NULL")
	case String:
		f.print("'" + strings.ReplaceAll(e.Text, "'", "''") + "'")
	default:
		f.print(e.Text)
	}
}

func (f *formatter) unary(e *Unary) {
	switch e.Op {
	case IsNull, IsNotNull:
		f.print("(%s "+string(e.Op)+")", e.Arg)
	case Not:
		f.print("(NOT %s)", e.Arg)
	default:
		f.print("("+string(e.Op)+"(%s))", e.Arg)
	}
}

func (f *formatter) caseExpr(e *Case) {
	f.print("CASE ")
	if e.Operand != nil {
		f.expr(e.Operand)
	}
	for _, when := range e.Whens {
		f.print(" WHEN (%s) THEN (%s)", when.Cond, when.Then)
	}
	f.print(" ELSE %s END", pick[Expr](e.Else != nil, e.Else, &Literal{}))
}

func (f *formatter) call(e *Call) {
	f.print(e.Name.Name + pick(e.Distinct, "(DISTINCT ", "("))
	list(f, "", e.Args, ", ", f.expr)
	list(f, pick(len(e.Args) > 0, ", ", ""), e.Named, ", ", func(o Option) {
		f.print(o.Name.Name)
		f.print(" := %s", o.Value)
	})
	list(f, " ORDER BY ", e.OrderBy, ", ", f.orderItem)
	f.print(pick(e.IgnoreNulls, " IGNORE NULLS)", ")"))
	if e.Filter != nil {
		f.print(" FILTER (WHERE %s)", e.Filter)
	}
	if e.Over != nil {
		f.print(" OVER " + oneLine(e.Over))
	}
}

func (f *formatter) orderItem(item OrderItem) {
	f.print("%s"+pick(item.Descending, " DESC", "")+pick(item.NullsFirst, " NULLS FIRST", ""), item.Expr)
}

func (f *formatter) dataType(t *Type) {
	if t.Name == "list" && len(t.Fields) == 1 {
		f.dataType(t.Fields[0].Type)
		f.print("[]")
		return
	}
	f.print(strings.ToUpper(t.Name))
	list(f, "(", t.Params, ", ", func(n int) { f.print(strconv.Itoa(n)) })
	list(f, "(", t.Fields, ", ", func(field TypeField) {
		f.print(field.Name.Name + pick(field.Name.Name != "", " ", ""))
		f.dataType(field.Type)
	})
	f.print(pick(len(t.Params)+len(t.Fields) > 0, ")", ""))
}
