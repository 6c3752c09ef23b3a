package engine

import (
	"testing"
	"time"

	"github.com/sqlc-gen/sqlc-gen/logical"
)

func TestForecast(t *testing.T) {
	ids := new(logical.IDs)
	work := func(rows int64) logical.Node {
		n := ids.NewColumn("n", logical.BigInt(0).Type)
		series := &logical.Series{Column: n, Start: logical.BigInt(0), Stop: logical.BigInt(rows), Step: logical.BigInt(1)}
		return &logical.Filter{Input: series, Conds: []*logical.Expr{logical.Compare(logical.OpNe, logical.Ref(n), logical.BigInt(7))}}
	}
	first := func(input logical.Node) logical.Node { return &logical.Limit{Input: input, Count: logical.BigInt(5)} }
	for name, c := range map[string]struct {
		plan logical.Node
		long bool
	}{
		"few rows":       {work(1e5), false},
		"many rows":      {work(1e9), true},
		"the first rows": {first(work(1e9)), false},
		"the top rows":   {first(&logical.Sort{Input: work(1e9)}), true},
	} {
		if got := forecast(c.plan); got > time.Second != c.long {
			t.Errorf("%s would take %v", name, got)
		}
	}
}
