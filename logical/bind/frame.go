package bind

import (
	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/function"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

var (
	frameUnits = [...]exec.FrameUnit{ast.Rows: exec.Rows, ast.Range: exec.Range, ast.Groups: exec.Groups}
	frameEdges = [...]exec.FrameEdge{
		ast.UnboundedPreceding: exec.Unbounded, ast.Preceding: exec.Preceding, ast.CurrentRow: exec.CurrentRow,
		ast.Following: exec.Following, ast.UnboundedFollowing: exec.Unbounded,
	}
	frameExclusions = [...]exec.FrameExclusion{
		ast.ExcludeNothing: exec.ExcludeNone, ast.ExcludeCurrentRow: exec.ExcludeCurrentRow,
		ast.ExcludeGroup: exec.ExcludeGroup, ast.ExcludeTies: exec.ExcludeTies,
	}
)

// frame returns a call with just its frame filled in. For a RANGE with a distance it may widen the key in order.
func (s *scope) frame(f *ast.Frame, order []function.OrderArg) logical.WindowCall {
	if f == nil {
		return logical.WindowCall{Unit: exec.Range, Start: exec.Unbounded, End: exec.CurrentRow}
	}
	if f.Start.Kind > f.End.Kind || f.Start.Kind == ast.UnboundedFollowing || f.End.Kind == ast.UnboundedPreceding {
		fail(f, "the frame ends before it starts")
	}
	call := logical.WindowCall{
		Unit: frameUnits[f.Unit], Start: frameEdges[f.Start.Kind], End: frameEdges[f.End.Kind], Exclude: frameExclusions[f.Exclude],
	}
	switch {
	case f.Unit != ast.Range:
		call.StartOffset, call.EndOffset = s.frameCount(f.Start), s.frameCount(f.End)
	case f.Start.Offset == nil && f.End.Offset == nil:
	case len(order) != 1:
		fail(f, "a RANGE with a distance needs exactly one ORDER BY key")
	default:
		call.StartOffset, call.EndOffset = s.rangeBounds(f, &order[0])
	}
	return call
}

func (s *scope) frameCount(b ast.Bound) *logical.Expr {
	if b.Offset == nil {
		return nil
	}
	return cast(b.Offset, s.distance(b.Offset), vec.BigInt.Type())
}

func (s *scope) distance(e ast.Expr) *logical.Expr {
	distance := s.expr(e)
	if v, ok := valueOf(distance); ok && (v.Null || distance.Type.Kind().Compare(v, vec.Value{}) < 0) {
		fail(e, "a frame's distance cannot be negative or NULL")
	}
	return distance
}

// rangeBounds moves the key by each distance, and gives it and the results one type.
func (s *scope) rangeBounds(f *ast.Frame, key *function.OrderArg) (start, end *logical.Expr) {
	if key.Expr.IsVolatile() {
		key.Expr = s.postpone(key.Expr.Type, &deferred{value: key.Expr})
	}
	wide := key.Expr
	if wide.Type.IsInteger() && wide.Type.Kind() == vec.IntKind {
		wide = cast(f, wide, vec.BigInt.Type()) // a bound may lie outside the key's own range
	}
	moved := func(b ast.Bound) *logical.Expr {
		if b.Offset == nil {
			return wide
		}
		operator := "+"
		if (b.Kind == ast.Preceding) != key.Descending {
			operator = "-"
		}
		return scalar(b.Offset, operator, wide, s.distance(b.Offset))
	}
	unified := unify(f, wide, moved(f.Start), moved(f.End))
	key.Expr = unified[0]
	if f.Start.Offset != nil {
		start = unified[1]
	}
	if f.End.Offset != nil {
		end = unified[2]
	}
	return start, end
}
