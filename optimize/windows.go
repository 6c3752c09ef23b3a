package optimize

import (
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
)

// windowToJoin computes aggregates of whole partitions by grouping, and joins them
// to the rows, which spares those a sort. NULL keys form a partition too, so they match.
//
//	sum(x) OVER (PARTITION BY k)  =>  t JOIN (SELECT k, sum(x) FROM t GROUP BY k) USING (k)
func windowToJoin(o *optimizer, w *logical.Window) logical.Node {
	const minRows, minPartitionRows = 20_000, 8
	if len(w.Order) > 0 || !all(w.Calls, isOfWholePartition) || !outerOf(w).Empty() {
		return w
	}
	in := o.estimator.of(w.Input)
	if in.rows < minRows || len(w.Partition) > 0 && minPartitionRows*in.combinations(w.Partition) > in.rows {
		return w
	}
	shared, rows := o.shareInPlace("partitioned", w.Input)
	again, twins := shared.read()
	twin := renamingOf(logical.PropsOf(w.Input).Columns, mapped(shared.def.Columns, twins.column))
	keys := distinct(w.Partition)
	totals := &logical.Aggregate{Input: again, Keys: mapped(keys, twin.column)}
	for _, c := range w.Calls {
		totals.Calls = append(totals.Calls, twin.call(c.AggCall))
	}
	join := &logical.Join{Kind: logical.InnerJoin, Left: rows, Right: totals, Conds: allSame(keys, totals.Keys)}
	return shared.around(passing(join, nil, logical.PropsOf(w).Columns...))
}

func isOfWholePartition(c logical.WindowCall) bool {
	// Without ORDER BY all rows are peers, so the current row's reach to both ends.
	reaches := func(edge exec.FrameEdge) bool {
		return edge == exec.Unbounded || edge == exec.CurrentRow && c.Unit != exec.Rows
	}
	return c.Kind == exec.Aggregated && reaches(c.Start) && reaches(c.End) && c.Exclude == exec.ExcludeNone && canRollUp(c.AggCall)
}
