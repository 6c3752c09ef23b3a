package logical

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

var opNames = map[Op]string{
	OpEq: "=", OpNe: "<>", OpLt: "<", OpLe: "<=", OpGt: ">", OpGe: ">=",
	OpSame: "IS NOT DISTINCT FROM", OpAnd: "AND", OpOr: "OR",
}

// shownValues bounds the part of an IN list that a plan prints.
const shownValues = 10

// String prints the expression on one line, much as SQL would spell it.
func (e *Expr) String() string {
	if operator := e.infix(); operator != "" {
		operands := make([]string, len(e.Args))
		for i, a := range e.Args {
			operands[i] = e.operand(a)
		}
		return strings.Join(operands, " "+operator+" ")
	}
	switch e.Op {
	case OpColumn:
		return e.Column.String()
	case OpConst:
		return literal(e.Type, e.Value)
	case OpParam:
		return ":" + Printable(e.Param.Name)
	case OpNot:
		if arg := e.Args[0]; arg.Op == OpIsNull {
			return e.operand(arg.Args[0]) + " IS NOT NULL"
		}
		return "NOT " + e.operand(e.Args[0])
	case OpIsNull:
		return e.operand(e.Args[0]) + " IS NULL"
	case OpIn:
		return e.operand(e.Args[0]) + " IN (" + e.members() + ")"
	case OpCase:
		text := "CASE"
		for i := 0; i+1 < len(e.Args); i += 2 {
			text += " WHEN " + e.Args[i].String() + " THEN " + e.Args[i+1].String()
		}
		return text + " ELSE " + e.Args[len(e.Args)-1].String() + " END"
	case OpCoalesce:
		return "coalesce(" + List(e.Args) + ")"
	case OpRetype, OpPrepared:
		return List(e.Args)
	case OpType:
		return Printable(e.Type.String())
	}
	if e.Func.Name == "cast" {
		return when(e.Func.FailsToNull, "try_") + "cast(" + e.castOperand().String() + " AS " + Printable(e.Type.String()) + ")"
	}
	return Printable(e.Func.Name) + "(" + List(e.Args) + ")"
}

// castOperand passes over the arguments that only describe the cast.
func (e *Expr) castOperand() *Expr {
	for _, a := range e.Args {
		if a.Op != OpPrepared && a.Op != OpType {
			return a
		}
	}
	return e.Args[0]
}

func (e *Expr) infix() string {
	if e.Op == OpCall && len(e.Args) == 2 && !strings.ContainsFunc(e.Func.Name, unicode.IsLetter) {
		return e.Func.Name
	}
	return opNames[e.Op]
}

func (e *Expr) operand(a *Expr) string {
	a = a.Bare()
	connects := func(e *Expr) bool { return e.Op == OpAnd || e.Op == OpOr }
	bindsTighter := connects(e) && !connects(a) || e.Op != OpCall && a.Op == OpCall
	if a.infix() == "" || bindsTighter {
		return a.String()
	}
	return "(" + a.String() + ")"
}

func (e *Expr) members() string {
	var shown []string
	for _, v := range e.Set[:min(len(e.Set), shownValues)] {
		shown = append(shown, literal(e.Args[0].Type, v))
	}
	return strings.Join(shown, ", ") + when(len(e.Set) > shownValues, fmt.Sprintf(" and %d more", len(e.Set)-shownValues))
}

func literal(t vec.Type, v vec.Value) string {
	if v.Null {
		return "NULL"
	}
	text := string(spell.Append(nil, t, v))
	if t.IsNumeric() || t.ID == vec.Boolean {
		return text
	}
	return "'" + Printable(strings.ReplaceAll(text, "'", "''")) + "'"
}

// Printable escapes what could end a line or steer a terminal.
func Printable(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}
