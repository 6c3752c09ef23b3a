package function

import (
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
)

func init() {
	patterns := takes(varchar, varchar, varchar).defaulting(logical.Varchar(""))
	register("Text",
		row("like like_escape", "Whether text matches a pattern, where % is any text and _ one character. The third argument is the escape.",
			`'50%' LIKE '_0!%' ESCAPE '!'`, "true", patterns.builds(like)),
		row("ilike ilike_escape", "LIKE that ignores case.", "'ÉTÉ' ILIKE 'é%'", "true", patterns.builds(ilike)),
	)
}

func like(c call) (*logical.Expr, error) {
	pattern, patternKnown := known(c.args[1])
	escape, escapeKnown := known(c.args[2])
	compiled := fn.NewLikePattern(pattern.Str, escape.Str)
	if !patternKnown || !escapeKnown || compiled.Err() != nil {
		if escapeKnown && escape.Str == "" {
			return c.invoke(total2(fn.LikeUnescaped), boolean.typ, c.args[:2]...), nil
		}
		return c.invoke(fallible3(fn.LikeAny), boolean.typ, c.args...), nil
	}
	if literal, whole := compiled.Literal(); whole {
		return logical.Compare(logical.OpEq, c.args[0], logical.Varchar(literal)), nil
	}
	prepared := logical.Prepared(total1(fn.NewUnescapedPattern), logical.Varchar(pattern.Str))
	if escape.Str != "" {
		prepared = logical.Prepared(total2(fn.NewLikePattern), logical.Varchar(pattern.Str), logical.Varchar(escape.Str))
	}
	return c.invoke(total2(fn.Like), boolean.typ, c.args[0], prepared), nil
}

func ilike(c call) (*logical.Expr, error) {
	for i, arg := range c.args {
		c.args[i] = logical.Call(named("lower", total2(fn.Lower)), varchar.typ, arg)
	}
	c.name = "like"
	return like(c)
}

// RequiredText returns the longest literal that a column must hold for e to be
// true, if e is a LIKE or contains of that column. Otherwise it returns "".
func RequiredText(e *logical.Expr) string {
	if e.Op != logical.OpCall || len(e.Args) != 2 || e.Args[0].Op != logical.OpColumn || e.Args[0].Type.ID != varchar.typ.ID {
		return ""
	}
	switch wanted := e.Args[1]; {
	case e.Func.Name == "contains" && wanted.Op == logical.OpConst:
		return wanted.Value.Str
	case e.Func.Name == "like" && wanted.Op == logical.OpPrepared:
		var escape string
		if len(wanted.Args) > 1 {
			escape = wanted.Args[1].Value.Str
		}
		literal, _ := fn.NewLikePattern(wanted.Args[0].Value.Str, escape).Literal()
		return literal
	}
	return ""
}
