package optimize

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
)

func anyGuarded(exprs []*logical.Expr) bool {
	return slices.ContainsFunc(exprs, (*logical.Expr).IsGuarded)
}
func anyVolatile(exprs []*logical.Expr) bool {
	return slices.ContainsFunc(exprs, (*logical.Expr).IsVolatile)
}

// isVolatile reports whether running a plan twice may give different rows.
func isVolatile(root logical.Node) bool {
	return contains(root, func(n logical.Node) bool { return anyVolatile(logical.Exprs(n)) })
}

// splitMovable divides conds into those that may be evaluated earlier, of
// those that fit there, and those that stay.
func splitMovable(conds []*logical.Expr, fits func(*logical.Expr) bool) (moved, kept []*logical.Expr) {
	for _, c := range conds {
		if fits(c) && !c.IsVolatile() && (len(kept) == 0 || !c.IsGuarded()) {
			moved = append(moved, c)
		} else {
			kept = append(kept, c)
		}
	}
	return moved, kept
}
