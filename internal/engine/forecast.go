package engine

import (
	"time"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/optimize"
)

// forecast guesses how long one thread would take to interpret a plan's loops. It leaves
// out filters on scans, which mostly need no loop, and the rows that a limit may spare.
func forecast(root logical.Node) time.Duration {
	const rowNanos, operationNanos, longest = 30, 8, float64(time.Hour)
	estimator, nanos := optimize.NewEstimator(root), 0.0
	var visit func(n logical.Node, limited bool)
	visit = func(n logical.Node, limited bool) {
		operations := 0
		switch n := n.(type) {
		case *logical.Limit:
			limited = limited || n.Count != nil
		case *logical.Sort, *logical.Window:
			limited = false
		case *logical.Aggregate:
			limited, operations = false, len(n.Calls)+operationsIn(n)
		case *logical.Project:
			if !n.Tabulated {
				operations = operationsIn(n)
			}
		case *logical.Filter:
			if _, overScan := n.Input.(*logical.Scan); !overScan {
				operations = operationsIn(n)
			}
		}
		for _, input := range n.Inputs() {
			if visit(input, limited); operations > 0 && !limited {
				nanos += estimator.Rows(input) * float64(rowNanos+operationNanos*operations)
			}
		}
	}
	visit(root, false)
	return time.Duration(min(nanos, longest))
}

func operationsIn(n logical.Node) (count int) {
	for _, e := range logical.Exprs(n) {
		if e.Bare().Op != logical.OpColumn {
			e.Any(func(*logical.Expr) bool { count++; return false })
		}
	}
	return count
}
