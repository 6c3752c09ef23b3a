package bind

import (
	"fmt"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// query binds q inside s.
func (s *scope) query(q *ast.Query) relation {
	return s.with(q, func(s *scope) relation {
		if sel, ok := unwrapped(q.Body).(*ast.Select); ok {
			return s.limited(q, s.selectBlock(sel, q.OrderBy))
		}
		r := s.body(q.Body)
		if len(q.OrderBy) > 0 {
			r = s.sorted(q, r)
		}
		return s.limited(q, r)
	})
}

// unwrapped removes parentheses that add no clause.
func unwrapped(body ast.QueryBody) ast.QueryBody {
	if q, ok := body.(*ast.Query); ok && len(q.With) == 0 && !isOrdered(q) {
		return unwrapped(q.Body)
	}
	return body
}

func isOrdered(q *ast.Query) bool { return len(q.OrderBy) > 0 || q.Limit != nil || q.Offset != nil }

func (s *scope) body(body ast.QueryBody) relation {
	switch body := body.(type) {
	case *ast.Query:
		return s.query(body)
	case *ast.Select:
		return s.selectBlock(body, nil)
	case *ast.SetOp:
		return s.combine(body, mapped(body.Inputs, s.body))
	case *ast.Values:
		return s.values(body, nil)
	}
	panic(fmt.Sprintf("no binding for %T", body))
}

func (s *scope) limited(q *ast.Query, r relation) relation {
	if q.Limit != nil || q.Offset != nil {
		r.plan = &logical.Limit{Input: r.plan, Count: s.rowCount(q.Limit, "LIMIT"), Offset: s.rowCount(q.Offset, "OFFSET")}
	}
	return r
}

// rowCount binds a number of rows, which may be missing, to a constant or a parameter.
func (s *scope) rowCount(e ast.Expr, what string) *logical.Expr {
	if e == nil {
		return nil
	}
	count := fold(e, s.rowless(e, vec.BigInt.Type(), what)).Bare()
	if !isOperand(count) {
		fail(e, "anything but a constant or an integer parameter in %s is not supported", what)
	}
	if count.Value.Int < 0 {
		fail(e, "%s cannot be negative", what)
	}
	return count
}

// isOperand reports whether e is a constant or a parameter.
func isOperand(e *logical.Expr) bool { return e.Op == logical.OpConst || e.Op == logical.OpParam }
